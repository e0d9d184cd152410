#!/usr/bin/env bash
# usage: install_wheel.sh PYTHON BUILD_FOLDER
# Builds the wheel, and installs it with what its tests need into the fresh environment BUILD_FOLDER/environment.
set -euo pipefail
python=$2/environment/bin/python
"$1" -m venv --clear "$2/environment"
"$(dirname "$0")/build_wheel.sh" "$python" "$2"
wheel=("$2"/wheel/*.whl)
"$python" -m pip install --quiet --disable-pip-version-check "${wheel[0]}"

# PyTorch and CuPy are too large to install each time, so the environment borrows the packages of PYTHON.
own=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
"$1" -c 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\n")' >"$own/borrowed.pth"
"$python" -m pip install --quiet --disable-pip-version-check --no-compile "${wheel[0]}[test]"
