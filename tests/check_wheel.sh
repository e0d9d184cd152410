#!/usr/bin/env bash
# usage: check_wheel.sh PYTHON BUILD_FOLDER
# Runs the Python package's tests against its wheel, in a fresh environment.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
"$root/tools/install_wheel.sh" "$1" "$2"
cd "$2/environment"
bin/python -m pytest --quiet -p no:cacheprovider -rs "$root/python/tests"
