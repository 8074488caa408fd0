"""Checks a kernel set's attributes, and lists its instances without compiling them."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("//rocm_toolchain/private:archs.bzl", "processor_of", "resolve_archs")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE", "find_hip_toolchain")
load("//rules/private/attention/ck:sources.bzl", "BatchSourcesInfo", "FMHA_TOOL")
load("//rules/private/attention/score_mod:modifier.bzl", "ScoreModInfo")
load(":keys.bzl", "ARCHS", "DTYPES", "FEATURES", "HEAD_DIMS", "SIZED_FEATURES", "batch_keys", "feature_names", "gpu_families", "score_mod_keys")
load(":models.bzl", "MODEL_ATTRS", "check_models")

visibility("//...")

KernelSetInfo = provider(
    doc = "What one attention library holds.",
    fields = {
        "archs": "list[str]: its architectures.",
        "batches": "list[str]: the keys of its batches.",
        "dtypes": "list[str]: its element types.",
        "features": "list[str]: its features.",
        "head_dims": "list[int]: its head sizes.",
        "score_mod": "ScoreModInfo, or None.",
        "table": "File: the C++ source of its instance table.",
    },
)

_WITHOUT_SCORE_MOD = {
    "alibi": "write it into the expression",
    "kvcache": "decode with the forward call",
    "softcap": "write it into the expression",
}

def _archs(ctx, library):
    where = "archs of " + library if ctx.attr.archs else "--@rules_rocm//rocm_toolchain:archs, which {} uses".format(library)
    archs = resolve_archs(ctx.attr.archs or ctx.attr._archs[BuildSettingInfo].value, find_hip_toolchain(ctx), where)
    for arch in archs:
        if processor_of(arch) not in ARCHS:
            fail("{}: {} is not supported. The attention kernels need the matrix instructions of CDNA, or of RDNA 3 or 4: use {}.".format(where, arch, ", ".join(ARCHS)))
        if arch not in ARCHS:
            fail("{}: write '{}' for '{}'. The attention kernels are built to run with any setting of the target features.".format(where, processor_of(arch), arch))
    return archs

def _checked(values, allowed, where, advice, may_be_empty = False):
    """Returns `values` sorted, each once."""
    if not values and not may_be_empty:
        fail("{} is empty. {}".format(where, advice))
    for value in values:
        if value not in allowed:
            fail("{}: {} is not supported. {}".format(where, repr(value), advice))
    return sorted({value: None for value in values})

def _flash_attention_instances_impl(ctx):
    library = "//{}:{}".format(ctx.label.package, ctx.attr.library)
    archs = _archs(ctx, library)
    dtypes = _checked(ctx.attr.dtypes, DTYPES, "dtypes of " + library, "Choose from {}.".format(DTYPES))
    head_dims = _checked(ctx.attr.head_dims, HEAD_DIMS, "head_dims of " + library, "A head size is a multiple of 8 from 8 to 256.")
    features = _checked(
        ctx.attr.kernel_features,
        FEATURES + ["{}@{}".format(feature, size) for feature in SIZED_FEATURES for size in head_dims],
        "features of " + library,
        'Choose from {}. Any of {} may end in one of head_dims, as "dropout@{}".'.format(FEATURES, SIZED_FEATURES, head_dims[0]),
        may_be_empty = True,
    )
    if "deterministic" in features and "backward" not in features:
        fail('features of {}: "deterministic" applies to the backward pass alone. Add "backward", or remove it.'.format(library))

    score_mod = ctx.attr.score_mod[ScoreModInfo] if ctx.attr.score_mod else None
    for feature, advice in _WITHOUT_SCORE_MOD.items():
        if score_mod and feature in feature_names(features):
            fail('features of {}: no kernel has both "{}" and a score_mod. Remove the feature, and {}.'.format(library, feature, advice))

    batches = ctx.attr.batches or (score_mod_keys if score_mod else batch_keys)(dtypes, head_dims, features)
    index = ctx.attr._sources[BatchSourcesInfo].index
    table = ctx.actions.declare_file(ctx.label.name + ".cc")
    names = ctx.actions.declare_file(ctx.label.name + ".txt")
    args = ctx.actions.args().add_all(["table", index, table, names])
    for values in [archs, ARCHS, gpu_families(archs), dtypes, head_dims, features, score_mod.params if score_mod else []]:
        args.add_joined(values, join_with = " ", omit_if_empty = False)
    ctx.actions.run(
        executable = ctx.executable._fmha,
        arguments = [args.add_all(batches)],
        inputs = [index],
        outputs = [table, names],
        mnemonic = "FmhaTable",
        progress_message = "Listing the instances of " + library,
        toolchain = None,
    )
    return [
        DefaultInfo(files = depset([names])),
        KernelSetInfo(archs = archs, batches = batches, dtypes = dtypes, features = features, head_dims = head_dims, score_mod = score_mod, table = table),
        OutputGroupInfo(table = depset([table]), _validation = check_models(ctx, library, dtypes = dtypes, features = features, head_dims = head_dims)),
    ]

flash_attention_instances = rule(
    doc = "The first half of flash_attention_library, which documents the attributes.",
    implementation = _flash_attention_instances_impl,
    attrs = MODEL_ATTRS | {
        "archs": attr.string_list(),
        "batches": attr.string_list(doc = "For our tests: only these batch keys, not all that the other attributes ask for."),
        "dtypes": attr.string_list(),
        "head_dims": attr.int_list(),
        "kernel_features": attr.string_list(doc = "The macro's `features`, a name that Bazel reserves."),
        "library": attr.string(doc = "The library's name, for messages."),
        "score_mod": attr.label(providers = [ScoreModInfo]),
        "_archs": attr.label(default = "//rocm_toolchain:archs"),
        "_fmha": FMHA_TOOL,
        "_sources": attr.label(default = "//kernels/private:batch_sources"),
    },
    toolchains = [HIP_TOOLCHAIN_TYPE],
)
