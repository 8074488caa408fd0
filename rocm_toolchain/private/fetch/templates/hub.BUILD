package(default_visibility = ["//visibility:public"])

LIBRARIES = {"%{libraries}": []}

[
    alias(
        name = name,
        actual = actual,
        target_compatible_with = select({
            "@rules_rocm//rocm_toolchain:rocm_on": [],
            "//conditions:default": ["@platforms//:incompatible"],
        }),
    )
    for name, actual in ({library: "//private:library_" + library for library in LIBRARIES} | {
        library + "_headers": "//private:headers_" + library
        for library in LIBRARIES
    } | {
        "ck_tile": "@rules_rocm//third_party/composable_kernel:ck_tile",
        # The HIP runtime API for plain C and C++: its headers, and the stub that binds to a runtime.
        "hip_runtime": "@rules_rocm//rocm_toolchain/stub",
        # Runs a program with the pinned HIP runtime: bazel run @rocm//:with_runtime -- PROGRAM ARG...
        "with_runtime": "@rules_rocm//rocm_toolchain/private/runtime:with_runtime",
    }).items()
]
