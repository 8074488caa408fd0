#!/bin/sh
# Prints the base URL of TheRock's tarballs.
mirror=${RULES_ROCM_THEROCK_MIRROR:-https://repo.amd.com/rocm}
echo "${mirror%/}"
