#!/usr/bin/env bash
# usage: check_package.sh BUILD_DIR [CMAKE_OPTION...]
# Packs the archive, unpacks it elsewhere, and runs programs in each language against it.
set -euo pipefail
build=$1
shift
tests=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cpack -G TGZ --config "$build/CPackConfig.cmake" -B "$work/packed" >/dev/null
cd "$work"
mkdir dyad
tar -xzf packed/dyad-*.tar.gz -C dyad --strip-components=1
cp -r dyad/share/doc/dyad/examples .

check() { "$tests/check_example.sh" "examples/$1" "${@:2}"; }

test -s dyad/share/doc/dyad/CHANGELOG.md
test -s dyad/share/doc/dyad/LICENSE
test -s dyad/share/doc/dyad/NOTICE
test "$(dyad/bin/dyad run Pow 2 10)" = 1024
grep -q "libdyad.* => $work/dyad" <<<"$(ldd dyad/bin/dyad)"

cmake -S examples -B built -DCMAKE_PREFIX_PATH="$work/dyad" "$@"
cmake --build built
check c_example.c built/c_example
for example in inside_libnd4j legacy_example legacy_quickstart quickstart; do check $example.cpp built/$example; done
if [[ -x built/cuda_example ]]; then check cuda_example.cu built/cuda_example || (($? == 77)); fi

library_dir=$(dirname "$(find "$work/dyad" -name libdyad.so)")
read -ra flags <<<"$(PKG_CONFIG_PATH=$library_dir/pkgconfig pkg-config --cflags --libs dyad)"
cc examples/c_example.c "${flags[@]}" -Wl,-rpath,"$library_dir" -o by_pkg_config
check c_example.c ./by_pkg_config

if [[ -f $build/dyad.jar ]]; then
  check java/Quickstart.java java -cp dyad/share/java/dyad.jar examples/java/Quickstart.java
fi
