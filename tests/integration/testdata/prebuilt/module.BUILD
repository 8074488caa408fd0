load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_go//go:def.bzl", "go_binary")
load("@rules_rocm//rules:defs.bzl", "flash_attention_kernels", "flash_attention_library", "flash_attention_wheel")

# Less than the package holds.
flash_attention_library(
    name = "serving",
    archs = ["gfx90a"],
    dtypes = ["bf16"],
    features = ["varlen"],
    head_dims = [128],
    tags = ["manual"],
)

flash_attention_kernels(
    name = "kernels",
    library = ":serving",
)

cc_binary(
    name = "main",
    srcs = ["main.c"],
    local_defines = select({
        "@rules_rocm//rocm_toolchain:kernels_off": ["NO_KERNELS"],
        "//conditions:default": [],
    }),
    deps = [":kernels"],
)

go_binary(
    name = "go_main",
    srcs = ["main.go"],
    cdeps = [":kernels"],
    cgo = True,
    deps = ["@rules_rocm//go/flashattn"],
)

flash_attention_wheel(
    name = "wheel",
    library = ":kernels",
)
