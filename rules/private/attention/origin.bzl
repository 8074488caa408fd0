"""What wheels and packages say about the library that they hold."""

load("@flash_attention_pin//:pin.bzl", "CK_PATCHES", "CK_SHA256", "CK_VERSION")
load(":instances.bzl", "KernelSetInfo")

visibility("//...")

OriginInfo = provider(
    doc = "How an attention library was built. A prebuilt one brings its own.",
    fields = {
        "kernels": "dict: its archs, dtypes, features and head_dims.",
        "label": "str: the flash_attention_library that was built.",
        "library": "File: the shared library.",
        "lock": "File: the lock of the SDK that compiled it.",
        "min_runtime": "str: the oldest ROCm that loads it.",
        "rocm": "str: the SDK's ROCm version.",
        "score_mod": "ScoreModInfo, or None.",
    },
)

LIBRARY_ATTRS = {
    "library": attr.label(mandatory = True, doc = "A flash_attention_library or flash_attention_kernels."),
    "_licenses": attr.label_keyed_string_dict(allow_files = True, default = {
        Label("//:LICENSE"): "rules_rocm/LICENSE",
        Label("//third_party/composable_kernel:LICENSE"): "composable_kernel/LICENSE",
        Label("@flash_attention//:AUTHORS"): "flash-attention/AUTHORS",
        Label("@flash_attention//:LICENSE"): "flash-attention/LICENSE",
    }),
    "_lock": attr.label(default = "@rocm//private:lock", allow_single_file = True),
}

PREBUILT_TOOL_ATTRS = {
    "_patches": attr.label_list(allow_files = True, default = [Label("//third_party/composable_kernel:" + patch) for patch in CK_PATCHES]),
    "_prebuilt": attr.label(default = "//tools/programs:prebuilt", executable = True, cfg = "exec"),
}

def short_label(label):
    """Returns "//package:name", which is the same in every module that depends on the target's."""
    return "//{}:{}".format(label.package, label.name)

def kernels_of(source):
    """Returns OriginInfo's `kernels`, from anything with fields of those names."""
    return {name: getattr(source, name) for name in ["archs", "dtypes", "features", "head_dims"]}

def find_origin(ctx, min_runtime):
    """Says how `library` was built, by this build or by the one that packed it.

    Args:
      ctx: the context of a rule with LIBRARY_ATTRS.
      min_runtime: the oldest ROCm that loads what this configuration compiles.

    Returns:
      An OriginInfo.
    """
    library = ctx.attr.library
    if OriginInfo in library:
        return library[OriginInfo]
    if KernelSetInfo not in library:
        fail(("library of {} has no kernels. Give a flash_attention_library or a flash_attention_kernels. To skip this target " +
              "while kernels are switched off, select() its target_compatible_with on @rules_rocm//rocm_toolchain:kernels_off.").format(short_label(ctx.label)))
    return OriginInfo(
        kernels = kernels_of(library[KernelSetInfo]),
        label = short_label(library.label),
        library = library[DefaultInfo].files.to_list()[0],
        lock = ctx.file._lock,
        min_runtime = min_runtime,
        rocm = ctx.file._lock.basename.removesuffix(".json"),
        score_mod = library[KernelSetInfo].score_mod,
    )

def license_files(ctx):
    """Returns (path, File) for each licence of a library, in a rule with LIBRARY_ATTRS."""
    return [(path, target[DefaultInfo].files.to_list()[0]) for target, path in ctx.attr._licenses.items()]

def run_prebuilt(ctx, command, spec, *, inputs, output, **kwargs):
    """Runs //tools/attention/prebuilt.

    Args:
      ctx: the context of a rule with PREBUILT_TOOL_ATTRS.
      command: "pack" or "accept".
      spec: the command's spec, less the pin of CK.
      inputs: the files that the spec names.
      output: the file to write.
      **kwargs: for `ctx.actions.run`.
    """
    source = {"patch_files": [patch.path for patch in ctx.files._patches], "sha256": CK_SHA256, "version": CK_VERSION}
    spec_file = ctx.actions.declare_file("_package/{}/spec.json".format(ctx.label.name))
    ctx.actions.write(spec_file, json.encode(spec | {"source": source}))
    ctx.actions.run(
        executable = ctx.executable._prebuilt,
        arguments = [ctx.actions.args().add_all([command, spec_file, output])],
        inputs = [spec_file] + ctx.files._patches + inputs,
        outputs = [output],
        toolchain = None,
        **kwargs
    )
