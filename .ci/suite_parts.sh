# shellcheck shell=bash
# The parts of .ci/full that run other projects' code on the emulator. Each downloads its packages.

# check_suites NAME...: targets of //tests/emulator/suites.
check_suites() {
  local name logs
  check_bazel_tests "${@/#///tests/emulator/suites:}"
  logs=$(tools/bazel info bazel-testlogs)/tests/emulator/suites
  # The figures are for docs/status.md.
  for name in "$@"; do
    grep -s "^$name: " "$logs/$name/test.log" || true
  done
}

part_rocprim() { check_suites rocprim_block rocprim_device; }
part_rocrand() { check_suites rocrand; }
part_rocblas() { check_suites rocblas_products_gfx90a rocblas_products_gfx942 rocblas_tests; }
part_hipblaslt() { check_suites hipblaslt_products; }
part_ggml() { check_suites ggml llama; }
part_triton() { check_suites triton_gfx{90a,942,950,1100,1201}; }

# The other GPUs that Debian builds the suites for.
part_rocprim_others() { check_suites rocprim_{block,device}_gfx{908,942,1100,1101,1102,1151,1200,1201}; }
part_rocblas_others() {
  check_suites rocblas_{products,tests}_gfx{908,1100,1101,1102} rocblas_products_gfx{1151,1200,1201}
}

# Ported from CUDA by the rules, and compiled here.
part_faiss() { check_bazel_tests //tests/hip/cuda/faiss:flat_index_test; }
