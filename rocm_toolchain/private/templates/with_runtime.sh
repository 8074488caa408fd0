#!/bin/sh
# Runs a program with the pinned HIP runtime, under the loader and libc that this runtime needs.
if [ $# -eq 0 ]; then
  echo "usage: with_runtime PROGRAM [ARG...]" >&2
  exit 2
fi
sdk=$(cd "${0%/*}/.." && pwd)
cd "${BUILD_WORKING_DIRECTORY:-.}" || exit
RULES_ROCM_HIP_RUNTIME="$sdk/%{library_dir}/%{soname}" exec "$sdk/%{loader}" \
  --library-path "$sdk/%{library_dir}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"
