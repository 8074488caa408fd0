#!/bin/sh
# Prints the base URLs of AMD's apt repository: the folder that holds one for each ROCm release.
# shellcheck disable=SC2016 # $(REPO_URI) is apt's syntax.
set -eu

if [ -n "${RULES_ROCM_AMD_MIRROR:-}" ]; then
  echo "${RULES_ROCM_AMD_MIRROR%/}"
  exit
fi

if command -v apt-get >/dev/null; then
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null |
    sed -n -E 's,^((https?|file):.*/rocm/apt)/[^/]+/*$,\1,p' | sed -n 1p
fi
echo https://repo.radeon.com/rocm/apt
