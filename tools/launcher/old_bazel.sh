# shellcheck shell=bash
# Installs the oldest Bazel that is supported, for .ci/old_bazel.sh.

: "${root:?}"
# shellcheck source=tools/launcher/conda.sh
source "$root/tools/launcher/conda.sh"

install_old_bazel() {
  need micromamba "Install it (mamba.readthedocs.io)."
  install_conda_packages "$root/.ci/old_bazel.tsv" "$1"
}
