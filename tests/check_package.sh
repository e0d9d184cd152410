#!/usr/bin/env bash
# usage: check_package.sh BUILD_DIR CMAKE [CONFIGURE_OPTION...]
# Installs Dyad, moves the installation, then builds and runs examples/ against it.
set -euo pipefail
build=$1 cmake=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$cmake" --install "$build" --prefix "$work/installed" >/dev/null
mv "$work/installed" "$work/moved"
cp -r "$(dirname "$0")/../examples" "$work/examples"
"$cmake" -S "$work/examples" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/moved" "$@"
"$cmake" --build "$work/build"

test "$("$work/build/legacy_example")" = "8 0.5 3"
test "$("$work/build/c_example")" = "0.5 2 24 2 5 48"
test "$("$work/moved/bin/dyad" run Pow 2 10)" = 1024
