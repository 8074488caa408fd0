"""Gives an unpacked package's library in place of a flash_attention_library, once it is checked."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rules/private/attention:origin.bzl", "OriginInfo", "PREBUILT_TOOL_ATTRS", "kernels_of", "run_prebuilt", "short_label")
load("//rules/private/attention:request.bzl", "REQUEST_SUFFIX", "RequestInfo")
load(":manifest.bzl", "MANIFEST_PATH", "SDK_LOCK_PATH")
load(":unpacked.bzl", "UnpackedPackagesInfo")

visibility("//...")

def attention_cc_info(ctx, library):
    """Lets cc rules and cgo use an attention library.

    Args:
      ctx: the context of a rule with the C++ toolchain and fragment, and `_public_headers`.
      library: the shared library.

    Returns:
      A CcInfo with the library and the header.
    """
    cc_toolchain = find_cc_toolchain(ctx)
    library_to_link = cc_common.create_library_to_link(
        actions = ctx.actions,
        cc_toolchain = cc_toolchain,
        feature_configuration = cc_common.configure_features(ctx = ctx, cc_toolchain = cc_toolchain),
        dynamic_library = library,
    )
    linker_input = cc_common.create_linker_input(owner = ctx.label, libraries = depset([library_to_link]))
    return CcInfo(
        compilation_context = ctx.attr._public_headers[CcInfo].compilation_context,
        linking_context = cc_common.create_linking_context(linker_inputs = depset([linker_input])),
    )

def _choose_package(ctx, library):
    """Returns the first package that was made from `library`, or else the first."""
    if not ctx.attr.packages:
        fail("""No download is pinned for {0}. Add to MODULE.bazel:
  prebuilt = use_extension("@rules_rocm//kernels:extensions.bzl", "prebuilt")
  prebuilt.download(kernels = "{0}", base_url = "...", file = "...", sha256 = "...")""".format(ctx.attr.kernels))
    packages = ctx.attr.packages[UnpackedPackagesInfo].packages
    package = ([p for p in packages if p.manifest and p.manifest["label"] == library] or packages)[0]
    if package.problem:
        fail("{}: {}".format(ctx.attr.kernels, package.problem))
    return package

def _flash_attention_import_impl(ctx):
    label = short_label(ctx.attr.request.label).removesuffix(REQUEST_SUFFIX)
    if ctx.attr.request[RequestInfo].has_score_mod:
        fail("{} has a score_mod, which no package holds. Depend on it in place of {}.".format(label, ctx.attr.kernels))
    package = _choose_package(ctx, label)
    manifest = package.manifest

    # A copy that only the check writes, so that no flag lets a build go round it.
    library = ctx.actions.declare_file(paths.join(ctx.label.name, paths.basename(manifest["library"])))
    run_prebuilt(
        ctx,
        "accept",
        {
            "folder": package.files[MANIFEST_PATH].path.removesuffix(MANIFEST_PATH),
            "kernels": kernels_of(ctx.attr.request[RequestInfo]),
            "label": label,
            "location": package.location,
            "min_runtime": ctx.attr._min_runtime[BuildSettingInfo].value,
        },
        inputs = package.files.values(),
        output = library,
        mnemonic = "FmhaAccept",
        progress_message = "Checking the package of " + label,
    )
    return [
        DefaultInfo(files = depset([library]), runfiles = ctx.runfiles([library])),
        OriginInfo(
            kernels = kernels_of(struct(**manifest["kernels"])),
            label = manifest["label"],
            library = library,
            lock = package.files[SDK_LOCK_PATH],
            min_runtime = manifest["min_runtime"],
            rocm = manifest["rocm"],
            score_mod = None,
        ),
        attention_cc_info(ctx, library),
    ]

flash_attention_import = rule(
    implementation = _flash_attention_import_impl,
    attrs = PREBUILT_TOOL_ATTRS | {
        "kernels": attr.string(doc = "The flash_attention_kernels target's label, for messages."),
        "packages": attr.label(providers = [UnpackedPackagesInfo]),
        "request": attr.label(providers = [RequestInfo]),
        "_cc_toolchain": attr.label(default = "@rules_cc//cc:current_cc_toolchain"),
        "_min_runtime": attr.label(default = "//rocm_toolchain:min_runtime"),
        "_public_headers": attr.label(default = "//kernels/include"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = use_cc_toolchain(),
)
