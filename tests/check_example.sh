#!/usr/bin/env bash
# usage: check_example.sh SOURCE COMMAND...
# The command must print what the source's "prints:" comments say, apart from line breaks. Status 77, for no GPU,
# is passed on.
set -euo pipefail
promised=$(grep -oP 'prints: \K.*?(?= \*/$|$)' "$1")
printed=$("${@:2}")
one_line() { tr -s ' \n' ' ' <<<"$1"; }
[[ $(one_line "$promised") == "$(one_line "$printed")" ]] || diff <(echo "$promised") <(echo "$printed")
