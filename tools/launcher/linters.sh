# shellcheck shell=bash
# Installs what .ci/lint runs.

: "${root:?}"
# shellcheck source=tools/launcher/conda.sh
source "$root/tools/launcher/conda.sh"

install_linters() {
  need micromamba "Install it (mamba.readthedocs.io)."
  install_conda_packages "$root/.ci/linters.tsv" "$1"
}
