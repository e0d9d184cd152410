#!/usr/bin/env bash
# usage: check_exports.sh LIBRARY
# The library has a soname, and exports the functions of dyad.h, what the C++ headers and the command call, and nothing else.
set -euo pipefail
root=$(dirname "$0")/..
grep -q 'SONAME *libdyad\.so\.[0-9]' <<<"$(objdump -p "$1")"
exports=$(nm --dynamic --defined-only --demangle "$1" | cut -d ' ' -f 3-)

diff <(grep -oP 'DYAD_API [^(]*\Kdyad_\w+' "$root/include/dyad/dyad.h" | sort) <(grep '^dyad_' <<<"$exports" | sort)

marked=$(grep -rhoP '(class|struct) DYAD_EXPORT \K\w+|DYAD_EXPORT [^(]*?\K\w+(?=\()' "$root"/{include,src} | paste -sd '|')
! grep -vP "^dyad_|^([a-z ]+ for )?dyad::(\w+::)*($marked)\b" <<<"$exports"
