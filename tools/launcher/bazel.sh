# shellcheck shell=bash
# Installs Bazel and its Java runtime from conda-forge.

: "${root:?}" "${pins:?}"
# shellcheck source=tools/launcher/conda.sh
source "$root/tools/launcher/conda.sh"

install_bazel() {
  need micromamba "Install it (mamba.readthedocs.io), or start this launcher through Bazelisk."
  install_conda_packages "$pins/bazel.tsv" "$1"
}
