# shellcheck shell=bash
# The part of .ci/full for sanitizers, coverage and shared libraries, with both C toolchains.

# finds_overflow FLAG...
finds_overflow() {
  local test=(tools/bazel test "$@" --{copt,linkopt}'=-fsanitize=address' //tests/hip/flags:instrumented_test) output
  "${test[@]}" || return
  output=$("${test[@]}" --test_arg=overflow 2>&1) && return 1
  [[ $output == *"AddressSanitizer: heap-buffer-overflow"*" in main"* ]]
}

# covers_host_code FLAG...
covers_host_code() {
  local folder=tests/hip/flags test
  tools/bazel coverage "$@" --coverage_{output,report}_generator=//$folder:merge_coverage --combined_report=none \
    //$folder:{half,instrumented}_test || return
  for test in half instrumented; do
    grep -qx "instrumented:$folder/half.cu" "bazel-testlogs/$folder/${test}_test/coverage.dat" &&
      grep -qx "SF:$folder/half.cu" "bazel-testlogs/$folder/${test}_test/coverage.dat" &&
      grep -qE "^file:.*plain.cc|\"file\": \"$folder/plain.cc" "bazel-testlogs/$folder/${test}_test/coverage.dat" || return
  done
  # The kernel's one line.
  grep -A3 -x "SF:$folder/instrumented.hip" "bazel-testlogs/$folder/instrumented_test/coverage.dat" | grep -qx 'DA:8,1'
}

runs_on_emulator() {
  [[ $(tools/bazel run --noshow_progress --//rocm_toolchain:device=emulator //tests/hip/device:put) == *"value 7" ]]
}

# It needs the host's gcc, g++ and gcov.
part_host_flags() {
  local gcc=(--repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=0 '--extra_toolchains=@@rules_cc++cc_configure_extension+local_config_cc_toolchains//:all')
  check "a hip_binary on the emulator" runs_on_emulator
  check "AddressSanitizer, with the pinned toolchain" finds_overflow
  check "coverage, with the pinned toolchain" covers_host_code
  check "AddressSanitizer, with gcc" finds_overflow "${gcc[@]}"
  check "coverage, with gcc" covers_host_code "${gcc[@]}"
  check_bazel_tests "${gcc[@]}" //tests/hip/shared:all
}
