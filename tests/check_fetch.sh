#!/usr/bin/env bash
# usage: check_fetch.sh [CMAKE_OPTION...]
# Builds and runs a program outside the checkout that gets Dyad's latest commit through FetchContent.
# The project's own -ffast-math must not reach Dyad.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root/examples" "$work/examples"
cmake -S "$work/examples/fetched" -B "$work/built" -G Ninja -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CXX_FLAGS=-ffast-math -DDYAD_URL="file://$root" -DDYAD_TAG="$(git -C "$root" rev-parse HEAD)" "$@"
cmake --build "$work/built" --target app dyad_cli
"$root/tests/check_example.sh" "$work/examples/quickstart.cpp" "$work/built/app"
test "$("$(find "$work/built" -type f -name dyad)" run equal nan nan)" = false
