package(default_visibility = ["//visibility:public"])

# The HIP runtime API for plain C and C++: its headers, and the stub that binds to a runtime.
alias(
    name = "hip_runtime",
    actual = "@rules_rocm//rocm_toolchain/runtime",
)

# Runs a program with the pinned HIP runtime: bazel run @rocm//:with_runtime -- PROGRAM ARG...
alias(
    name = "with_runtime",
    actual = "//private:with_runtime",
)
