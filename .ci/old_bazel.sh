#!/usr/bin/env bash
# Runs Bazel 7.7, as the launcher's BAZEL_REAL.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=tools/launcher/setup.sh
source "$root/tools/launcher/setup.sh"

set_up_once old_bazel "$root/.ci/old_bazel.tsv"
install_base=("$installed"/share/bazel/install/*/)
exec "$installed/bin/bazel-real" "--install_base=${install_base[0]%/}" "--server_javabase=$installed/lib/jvm" \
  "--bazelrc=$root/.ci/old_bazel.bazelrc" "$@"
