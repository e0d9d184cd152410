#!/usr/bin/env bash
# usage: conda_install.sh FOLDER PACKAGE...
# Installs packages of conda-forge into a folder of their own, unless that has been done.
set -euo pipefail
folder=$(realpath -m "$1")
shift
[[ $(cat "$folder/installed" 2>/dev/null) != "$*" ]] || exit 0
if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "This needs micromamba, mamba or conda, to install from conda-forge: $*" >&2
  exit 1
fi
"$installer" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
echo "$*" >"$folder/installed"
