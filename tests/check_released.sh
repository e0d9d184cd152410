#!/usr/bin/env bash
# usage: check_released.sh BUILD_DIR CXX
# The examples of each release must still compile and print what they did. Built with that release's own headers,
# a C program must run on today's library, and a C++ program must run right or fail to link.
set -euo pipefail
releases=(6131e66)
build=$1
cxx=$2
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

link=(-L"$build" -ldyad "-Wl,-rpath,$build" -o program)
check() { "$root/tests/check_example.sh" "examples/$1" "${@:2}"; }
compile() { "$cxx" -std=c++20 -DFMT_HEADER_ONLY -I"$1" -c "examples/$2" -o program.o; }

for release in "${releases[@]}"; do
  git -C "$root" cat-file -e "$release" || { echo "skipped: this checkout lacks the history" && exit 77; }
  rm -rf examples include
  git -C "$root" archive "$release" examples include | tar -x

  for headers in "$root/include" include; do
    cc -I"$headers" examples/c_example.c "${link[@]}"
    check c_example.c ./program
  done
  for example in legacy_example.cpp quickstart.cpp tour.cpp; do
    compile "$root/include" $example
    "$cxx" program.o "${link[@]}"
    check $example ./program
    compile include $example
    if "$cxx" program.o "${link[@]}" 2>link.log; then check $example ./program; else grep -qm 1 undefined link.log; fi
  done
  if command -v nvcc >/dev/null; then nvcc -std=c++20 -I"$root/include" -c examples/cuda_example.cu; fi
  if [[ -f $build/dyad.jar ]]; then
    for example in java/Quickstart.java java/Tour.java; do check $example java -cp "$build/dyad.jar" examples/$example; done
  fi
done
