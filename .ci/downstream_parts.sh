# shellcheck shell=bash
# The parts of .ci/full for modules that depend on this one.

# check_downstream_tests TEST_REGEX [FLAG...]
check_downstream_tests() {
  check_each '^ *--- PASS' '^ *--- FAIL' \
    tools/bazel run --noshow_progress --test_timeout=86400 //tests/integration:downstream_test -- \
    -test.v -test.timeout=0 -test.run="$1" "${@:2}"
}

part_release() { check_downstream_tests 'TestRelease|TestKNNWheel'; }
part_own_toolchains() { check_downstream_tests TestOwnToolchains; }
part_old_bazel() { check_downstream_tests TestExamples -bazel="$PWD/.ci/old_bazel.sh"; }

part_gazelle() {
  check "Gazelle's scaling" tools/bazel run --noshow_progress //tools/gazelle:gazelle_test -- \
    -test.run='^$' -test.bench=Scaling -test.benchtime=3x
}
