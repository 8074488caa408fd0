"""flash_attention_wheel."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE")
load("//third_party/flash_attention:pin.bzl", "PATCHES", "PROJECT", "SHA256", "VERSION")
load(":flash_attention_instances.bzl", "KernelSetInfo")
load(":flash_attention_keys.bzl", "batch_keys")
load(":rocm_wheel.bzl", "WHEEL_ATTRS", "below_packages", "build_wheel", "min_runtime")

visibility("//...")

def _describe_build(ctx, kernel_set):
    """Writes what the Python code says about the build, in its reports and errors."""
    file = ctx.actions.declare_file("_wheel/{}/build.json".format(ctx.label.name))
    library = ctx.attr.library.label
    ctx.actions.write(file, json.encode_indent({
        "archs": kernel_set.archs,
        "dtypes": kernel_set.dtypes,
        "features": kernel_set.features,
        "flash_attention": VERSION,
        "format_version": 1,
        "head_dims": kernel_set.head_dims,
        "label": "//{}:{}".format(library.package, library.name),
        "min_runtime": min_runtime(ctx),
        "rocm": ctx.file._lock.basename.removesuffix(".json"),
    }) + "\n")
    return file

def _flash_attention_wheel_impl(ctx):
    kernel_set = ctx.attr.library[KernelSetInfo]
    return build_wheel(
        ctx,
        distribution = "flash_attn",
        files = below_packages(ctx.attr._python) + [
            ("flash_attn_rocm/build.json", _describe_build(ctx, kernel_set)),
            ("flash_attn_rocm/libflash_attn_rocm.so", ctx.file.library),
        ],
        license = "BSD-3-Clause AND MIT AND Apache-2.0",
        license_files = [(path, target[DefaultInfo].files.to_list()[0]) for target, path in ctx.attr._licenses.items()],
        requires = ["einops", "torch>=2.4"],
        requires_python = ">=3.9",
        sources = [{"patches": PATCHES.keys(), "project": PROJECT, "sha256": SHA256, "version": VERSION}],
        summary = "FlashAttention-2 on Composable Kernel, for PyTorch on ROCm",
        variant = "full" if kernel_set.batches == batch_keys() else "",
        version = VERSION,
    )

flash_attention_wheel = rule(
    implementation = _flash_attention_wheel_impl,
    doc = "A folder with one `flash_attn` wheel, which holds the kernels of a flash_attention_library.",
    attrs = WHEEL_ATTRS | {
        "library": attr.label(mandatory = True, allow_single_file = True, providers = [KernelSetInfo, CcInfo], doc = "A flash_attention_library."),
        "_licenses": attr.label_keyed_string_dict(allow_files = True, default = {
            Label("//:LICENSE"): "rules_rocm/LICENSE",
            Label("//third_party/flash_attention:LICENSE.composable_kernel"): "composable_kernel/LICENSE",
            Label("@flash_attention//:AUTHORS"): "flash-attention/AUTHORS",
            Label("@flash_attention//:LICENSE"): "flash-attention/LICENSE",
        }),
        "_python": attr.label_list(default = ["//kernels/python:srcs", "@flash_attention//:python_package"]),
    },
    toolchains = [HIP_TOOLCHAIN_TYPE],
)
