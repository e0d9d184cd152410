#!/usr/bin/env bash
# usage: tools/tidy.sh [FILE...]
# Runs clang-tidy on the given sources, or on all of them, and so on every header.
set -euo pipefail
cd "$(dirname "$0")/.."

# The sources of one group are read as one file, since most of the time goes on the headers that they share.
group_of() {
  case $1 in
  *.c | *.cu | *_avx2.h | *absent.cpp | tests/support/*main.cpp | tests/accuracy_sweep.cpp | tests/ptx_test.cpp) echo "$1" ;;
  src/cpu/kernels/*) echo kernels ;;
  src/cli/*) echo command ;;
  src/array/* | src/npy/*) echo array ;;
  src/*) echo engine ;;
  java/*) echo java ;;
  python/*) echo python ;;
  tests/gpu/*) echo gpu_tests ;;
  tests/unit/*) echo unit_tests ;;
  tests/*/*) echo test_support ;;
  tests/*) echo tests ;;
  *) echo "$1" ;;
  esac
}

tidy_group() {
  local flags=(-std=c++20 -I. -Iinclude -Isrc -Itests -Wall -Wextra -DDYAD_HAS_X86_KERNELS -DDYAD_FUZZ_TARGET=npy)
  flags+=('-DDYAD_VERSION=""' '-DDYAD_COMMAND=""' '-DDYAD_SOURCE_DIR=""' '-DDYAD_WHOLE_OPS_PTX=""' '-DDYAD_PTXAS=""')
  if nvcc=$(command -v nvcc); then
    flags+=(-DDYAD_HAS_CUDA=1 -isystem "$(dirname "$(realpath "$nvcc")")/../include")
  fi
  case $1 in
  *.c) flags=(-std=c11 -Iinclude -Wall -Wextra) ;;
  *.cu)
    flags+=(-xc++ -include tools/cuda_for_tidy/device.h -isystem tools/cuda_for_tidy)
    flags+=(-DDYAD_KERNEL_TYPE=Float32)
    ;;
  *_avx2.h)
    flags+=(-xc++ -march=haswell -DDYAD_TARGET=avx2 -DDYAD_HAS_VECTORS=1 -DHWY_COMPILE_ONLY_STATIC)
    flags+=(-DHWY_DISABLE_PCLMUL_AES -Wno-pragma-once-outside-header)
    ;;
  src/cpu/kernels/*)
    flags+=(-march=skylake-avx512 -DDYAD_TARGET=avx512 -DDYAD_HAS_VECTORS=1 -DHWY_COMPILE_ONLY_STATIC)
    ;;
  java/*)
    jdk=$(dirname "$(realpath "$(command -v javac)")")/..
    flags+=(-isystem "$jdk/include" -isystem "$jdk/include/linux")
    ;;
  python/*)
    flags+=(-isystem "$(build/python/bin/python -m nanobind --include_dir)")
    flags+=(-isystem "$(build/python/bin/python -m tvm_ffi.config --dlpack-includedir)")
    flags+=(-isystem "$(build/python/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')")
    ;;
  esac
  for other in "${@:2}"; do flags+=(-include "$other"); done
  clang-tidy --quiet "$1" -- "${flags[@]}" 2>&1 | { grep -v 'warnings\? generated' || true; }
  return "${PIPESTATUS[0]}"
}

if [[ ${1:-} == --group ]]; then
  tidy_group "${@:2}"
  exit
fi

files=("$@")
(($# > 0)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.c' '*.cpp' '*.cu' '*_avx2.h')
declare -A groups
for file in "${files[@]}"; do
  if ! command -v nvcc >/dev/null && [[ $file == *.cu || $file == tests/gpu/* || $file == tests/ptx_test.cpp || $file == src/cuda/* ]]; then
    echo "not checked without the CUDA Toolkit: $file"
  else
    groups[$(group_of "$file")]+=" $file"
  fi
done
# The longest groups start first.
printf '%s\n' "${groups[@]}" | awk '{ print NF, $0 }' | sort -rn | cut -d ' ' -f 2- |
  xargs -L 1 -P "$(nproc)" tools/tidy.sh --group
