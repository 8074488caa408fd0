"""flash_attention_wheel."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@flash_attention_pin//:pin.bzl", "CK_PATCHES", "CK_SHA256", "CK_VERSION", "PATCHES", "PROJECT", "SHA256", "VERSION")
load("//rules/private/wheel:rocm_wheel.bzl", "WHEEL_ATTRS", "below_packages", "build_wheel")
load(":keys.bzl", "FEATURES", "HEAD_DIMS", "batch_keys")
load(":origin.bzl", "LIBRARY_ATTRS", "find_origin", "license_files")

visibility("//...")

def _describe_build(ctx, origin):
    """Writes what the Python code says about the build, in its reports and errors."""
    file = ctx.actions.declare_file("_wheel/{}/build.json".format(ctx.label.name))
    ctx.actions.write(file, json.encode_indent(origin.kernels | {
        "composable_kernel": CK_VERSION,
        "flash_attention": VERSION,
        "format_version": 1,
        "label": origin.label,
        "min_runtime": origin.min_runtime,
        "rocm": origin.rocm,
    } | ({"score_mod": origin.score_mod.expressions} if origin.score_mod else {})) + "\n")
    return file

def _is_full(kernels):
    head_dims = [size for size in kernels["head_dims"] if size in HEAD_DIMS]  # A manifest may name any.
    return kernels["features"] == FEATURES and batch_keys(kernels["dtypes"], head_dims, FEATURES) == batch_keys()

def _flash_attention_wheel_impl(ctx):
    # From the flag, not the toolchain, so that a wheel of prebuilt kernels fetches no compiler.
    origin = find_origin(ctx, ".".join(ctx.attr._min_runtime[BuildSettingInfo].value.split(".")[:2]))
    return build_wheel(
        ctx,
        distribution = "flash_attn",
        files = below_packages(ctx.attr._python) + [
            ("flash_attn_rocm/build.json", _describe_build(ctx, origin)),
            ("flash_attn_rocm/libflash_attn_rocm.so", origin.library),
        ],
        license = "BSD-3-Clause AND MIT AND Apache-2.0",
        license_files = license_files(ctx),
        lock = origin.lock,
        oldest_runtime = origin.min_runtime,
        # Not torch: pip would then install its default build, which is for CUDA.
        requires = ["einops"],
        requires_python = ">=3.9",
        sources = [
            {"patches": PATCHES, "project": PROJECT, "registry": "pypi", "sha256": SHA256, "version": VERSION},
            {"patches": CK_PATCHES, "project": "composable_kernel", "registry": "generic", "sha256": CK_SHA256, "version": CK_VERSION},
        ],
        summary = "FlashAttention-2 on Composable Kernel, for PyTorch on ROCm",
        variant = "scoremod" if origin.score_mod else "full" if _is_full(origin.kernels) else "",
        version = VERSION,
        version_has_digest = ctx.attr.digest_in_version or bool(origin.score_mod),
    )

flash_attention_wheel = rule(
    implementation = _flash_attention_wheel_impl,
    doc = "A folder with one `flash_attn` wheel, which holds the kernels of `library`.",
    attrs = WHEEL_ATTRS | LIBRARY_ATTRS | {
        "digest_in_version": attr.bool(doc = "Ends the version with a digest of the files, so that pip never takes one set's wheel for another's."),
        "_min_runtime": attr.label(default = "//rocm_toolchain:min_runtime"),
        "_python": attr.label_list(default = ["//kernels/python:srcs", "@flash_attention//:python_package"]),
    },
)
