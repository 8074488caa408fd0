#!/bin/sh
# Prints the base URL of the Python package index.
set -eu

# With no index configured, only pip's help shows its default.
ask() {
  COLUMNS=1000 "$@" download --help 2>/dev/null |
    sed -n 's/.*--index-url.*(default \([^ )]*\)).*/\1/p'
}

index=${RULES_ROCM_PYPI_INDEX:-${PIP_INDEX_URL:-}}
for pip in "python3 -m pip" pip3 pip; do
  # shellcheck disable=SC2086 # A command with its arguments.
  [ -n "$index" ] || index=$($pip config get global.index-url 2>/dev/null || ask $pip)
done
if [ -z "$index" ]; then
  echo "cannot tell where the Python package index is: install pip, or set RULES_ROCM_PYPI_INDEX." >&2
  exit 1
fi
echo "${index%/}"
