#!/usr/bin/env bash
# usage: check_released.sh BUILD_DIR c++|cuda|java|python TOOL
# The last release's examples in that language must compile against today's Dyad and print what they say. Those that
# use only the C interface must also run when they are built with the release's own headers.
set -euo pipefail
release=c9c6aae
build=$1
tool=$3
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() { echo "$1" >&2 && exit 1; }
git -C "$root" cat-file -e "$release" || fail "This test needs commit $release. In a shallow clone, run git fetch --unshallow."
git -C "$root" archive "$release" examples include | tar -x
cp -r examples unchanged

# usage: migrate NAME OLD NEW
# Replaces one exact statement, as CHANGELOG.md tells users to. The changelog must name the break, and the promised
# output still comes from the unchanged example, so no other break can hide behind this one.
migrate() {
  grep -qF "$1" "$root/CHANGELOG.md" || fail "CHANGELOG.md does not list $1"
  local files file text
  files=$(grep -rlF "$2" examples) || fail "No example has $2"
  for file in $files; do
    text=$(<"$file")
    printf '%s\n' "${text//"$2"/"$3"}" >"$file"
  done
}
migrate set_strict 'dyad::set_strict(true);' ''
migrate setStrict 'Dyad.setStrict(true);' ''

check() { "$root/tests/check_example.sh" "unchanged/$1" "${@:2}"; }

# usage: build_and_check EXAMPLE COMPILER [FLAG...]
build_and_check() {
  "${@:2}" "examples/$1" -L"$build" -ldyad "-Wl,-rpath,$build" -o program
  check "$1" ./program
}

case $2 in
c++)
  for headers in "$root/include" include; do
    build_and_check c_example.c cc -I"$headers"
    build_and_check inside_libnd4j.cpp "$tool" -std=c++11 -I"$headers"
  done
  flags=(-std=c++20 -DFMT_HEADER_ONLY -I"$root/include")
  for example in formulas legacy_example quickstart tour; do build_and_check $example.cpp "$tool" "${flags[@]}"; done
  "$tool" "${flags[@]}" -fsyntax-only examples/demo.cpp # It prints times.
  ;;
cuda) "$tool" -std=c++20 -I"$root/include" -c examples/cuda_example.cu ;;
java)
  "${tool}c" -cp "$build/dyad.jar" -d classes examples/java/*.java
  for example in AdamW Quickstart Tour; do check java/$example.java "$tool" -cp "$build/dyad.jar:classes" $example; done
  ;;
python) check python/tour.py "$tool" examples/python/tour.py ;;
*) fail "There are no examples in $2" ;;
esac
