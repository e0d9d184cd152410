#!/usr/bin/env bash
# usage: build_wheel.sh PYTHON BUILD_FOLDER [PIP_OPTION...]
# Writes the wheel for that Python into BUILD_FOLDER/wheel. It links the engine that the folder has already built, and so
# compiles only the extension.
set -euo pipefail
build=$(realpath "$2")
rm -rf "$build/wheel"
"$1" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir "$build/wheel" "$(realpath "$(dirname "$0")/..")" \
  --config-settings cmake.source-dir=python --config-settings "cmake.define.DYAD_BUILD=$build" \
  --config-settings "build-dir=$build/extension/{wheel_tag}" "${@:3}"
