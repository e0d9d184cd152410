#!/usr/bin/env bash
# usage: check_instruction_sets.sh DYAD
# Runs the command on emulated CPUs, each of which lacks one extension that the AVX2 kernels may use.
set -euo pipefail
command -v qemu-x86_64 >/dev/null || exit 77
dyad=$1
chooses() { qemu-x86_64 -cpu "$1" "$dyad" info 2>/dev/null | grep -w "$2" >/dev/null; }

# An emulator before version 7.2 has no AVX2.
[[ $(qemu-x86_64 --version) =~ version\ ([0-9]+)\.([0-9]+) ]]
((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 702)) || exit 77

chooses Haswell avx2
for extension in avx2 fma f16c bmi2 abm movbe popcnt xsave; do
  chooses "Haswell,-$extension" baseline || {
    echo "a CPU without $extension did not get the baseline"
    exit 1
  }
done
