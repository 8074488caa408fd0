#!/usr/bin/env bash
# Usage: expect.sh STATUS [+PATTERN | !PATTERN]... -- COMMAND...
set -uo pipefail
wanted=$1 patterns=()
shift
while [[ $1 != -- ]]; do
  patterns+=("$1")
  shift
done
shift

# The command may be a googletest that is meant to die.
unset TEST_PREMATURE_EXIT_FILE XML_OUTPUT_FILE TEST_WARNINGS_OUTPUT_FILE
output=$("$@" 2>&1)
status=$? failed=0
echo "$output"
if ((status != wanted)); then
  echo "FAILED: the status is $status, not $wanted"
  failed=1
fi
for pattern in "${patterns[@]}"; do
  found='!'
  if grep -qE -e "${pattern:1}" <<<"$output"; then found=+; fi
  if [[ $found != "${pattern:0:1}" ]]; then
    echo "FAILED: $pattern"
    failed=1
  fi
done
exit $failed
