#!/bin/sh
# Prints the base URL of the conda-forge channel.
set -eu

channel=${RULES_ROCM_CONDA_CHANNEL:-}
if [ -z "$channel" ] && command -v micromamba >/dev/null; then
  channel=$(micromamba config list --all | sed -n 's,^channel_alias: *\([^ ]*[^ /]\).*,\1/conda-forge,p')
fi
if [ -z "$channel" ]; then
  echo "cannot tell where conda-forge is: install micromamba, or set RULES_ROCM_CONDA_CHANNEL." >&2
  exit 1
fi
echo "${channel%/}"
