package(default_visibility = ["//visibility:public"])

LIBRARIES = {"%{libraries}": []}

[
    alias(
        name = library,
        actual = "//private:library_" + library,
    )
    for library in LIBRARIES
]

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
