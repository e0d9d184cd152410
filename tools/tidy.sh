#!/usr/bin/env bash
# usage: tools/tidy.sh [FILE...]
# Runs clang-tidy on the given sources, or on all of them, and so on every header.
set -euo pipefail
cd "$(dirname "$0")/.."

tidy_one() {
  local flags=(-std=c++20 -Iinclude -Isrc -Itests -Wall -Wextra '-DDYAD_VERSION=""' '-DDYAD_COMMAND=""')
  if nvcc=$(command -v nvcc); then
    flags+=(-DDYAD_HAS_CUDA=1 -isystem "$(dirname "$(realpath "$nvcc")")/../include")
  elif [[ $1 == *.cu || $1 == tests/gpu/* || $1 == src/cuda/* ]]; then
    echo "not checked without the CUDA Toolkit: $1"
    return
  fi
  case $1 in
  *.c) flags=(-std=c11 -Iinclude -Wall -Wextra) ;;
  *.cu) flags+=(-xc++ -include tools/cuda_for_tidy/device.h -isystem tools/cuda_for_tidy -DDYAD_KERNEL_TYPE=Float32) ;;
  src/cpu/kernels/*)
    flags+=(-march=skylake-avx512 -DDYAD_TARGET=avx512 -DDYAD_HAS_VECTORS=1 -DHWY_COMPILE_ONLY_STATIC)
    ;;
  esac
  clang-tidy --quiet "$1" -- "${flags[@]}" 2>&1 | { grep -v 'warnings\? generated' || true; }
  return "${PIPESTATUS[0]}"
}

if (($# == 1)); then
  tidy_one "$1"
elif (($# > 1)); then
  printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" "$0"
else
  git ls-files --cached --others --exclude-standard '*.c' '*.cpp' '*.cu' | xargs tools/tidy.sh
fi
