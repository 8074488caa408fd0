#!/usr/bin/env bash
# Usage: run_pytest.sh PYTHON FILE...
set -euo pipefail
export PYTHONPATH=$PWD/tools/pip:$PWD/kernels/python HOME=$TEST_TMPDIR
exec "$(readlink -f "$1")" -B -m pytest -q -p no:cacheprovider --rootdir=. "${@:2}"
