#!/usr/bin/env bash
# usage: check_symbols.sh TARGET OBJECT...
# Fails if an instruction set's objects define code outside its namespace. The linker could give that code
# to a CPU that cannot run it.
set -euo pipefail
target=$1
shift
code=$(nm --defined-only --extern-only --demangle "$@" | grep -E ' [TW] ')
grep -q "cpu::$target::find_kernel" <<<"$code"
! grep -v "cpu::$target::" <<<"$code"
