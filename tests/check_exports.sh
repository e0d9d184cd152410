#!/usr/bin/env bash
# usage: check_exports.sh LIBRARY
# The library has a soname, and exports exactly what released/exports.txt lists. A new function adds its line there.
# A line may change or go only with a new DYAD_ABI, and a C function's never does.
set -euo pipefail
grep -q 'SONAME *libdyad\.so\.[0-9]' <<<"$(objdump -p "$1")"
# Whether a compiler also emits an inline function or a template is its own choice, so weak functions are left out.
nm --dynamic --defined-only --demangle "$1" | grep -v '^[0-9a-f]* W ' | cut -d ' ' -f 3- | LC_ALL=C sort -u |
  diff "$(dirname "$0")/released/exports.txt" -
