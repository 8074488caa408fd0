"""Declares the compiles of every kernel batch, once for all libraries, or for each score modifier.

Libraries pick from the outputs: what none asks for never runs, and what two ask for runs once.
"""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE", "find_hip_toolchain")
load("//rules/private/attention:keys.bzl", "ARCHS", "GPUS_OF", "GPU_FAMILIES", "has_score_mod", "seed_key")
load("//rules/private/attention/score_mod:modifier.bzl", "ScoreModInfo")
load(":compile.bzl", "CK_HEADERS", "ck_flags", "compile_optimised")
load(":scheduling.bzl", "tuned_scheduling", "upstream_scheduling")
load(":sources.bzl", "BatchSourcesInfo", "FMHA_TOOL")

visibility("//...")

BatchesInfo = provider(
    doc = "The compiled forms of all kernel batches.",
    fields = {
        "code_objects": "dict from (batch key, architecture) to File.",
        "host_objects": "dict from (batch key, family of GPUs) to the File that serves all of its architectures.",
        "upstream_code_objects": "dict: those of `code_objects` that upstream's flags would schedule otherwise, compiled with those.",
    },
)

_StartsInfo = provider(
    doc = "What the batches of score modifiers start from.",
    fields = {"headers": "dict from (direction, architecture or \"host\") to a precompiled header, with all of its compile's arguments."},
)

BATCHES = attr.label(default = "//kernels/private:batches", providers = [BatchesInfo])

# For each side, the extension of its outputs and the arguments of its compiles.
_SIDES = {"host": ("o", {"mode": "host"})} | {arch: ("hsaco", {"archs": [arch], "memory_gb": 2, "mode": "device"}) for arch in ARCHS}

# For each direction, the headers that its patch for score modifiers changes.
_SCORE_MOD_HEADERS = {
    "bwd": ["ck_tile/ops/fmha/pipeline/block_fmha_bwd_dq_dk_dv_pipeline_kr_ktr_vr_iglp.hpp"],
    "fwd": ["ck_tile/ops/fmha/pipeline/block_fmha_pipeline_qr_ks_vs" + suffix for suffix in [".hpp", "_async.hpp"]],
}

def _precompile(ctx, side, name, src, headers, copts):
    """Returns the arguments and the inputs of a compile that starts from `src`, precompiled."""
    output = ctx.actions.declare_file("{}/{}/{}.pch".format(ctx.label.name, side, name))
    compile_optimised(ctx, src = src, output = output, inputs = headers, cuid = "precompiled", copts = copts, **_SIDES[side][1])
    return struct(
        copts = copts,
        inputs = depset([output, src], transitive = [headers]),
        include = ["-Xclang", "-include-pch", "-Xclang", output],
    )

def _direction(key):
    return "bwd" if key.startswith("bwd") else "fwd"

def _compile_all(ctx, keys, header_of, inputs_of, copts = []):
    """Declares the compiles of some batches, for each architecture and for the host of each family."""

    def compile_one(key, gpus, side, name, flags):
        extension, arguments = _SIDES[side]
        header = header_of(key, side)

        # CK asks for an occupancy of -1 there, and clang would warn of each kernel that it is missed.
        quiet = ["-Wno-pass-failed"] if side.startswith("gfx1") and _direction(key) == "bwd" else []
        output = ctx.actions.declare_file("{}/{}/{}.{}".format(ctx.label.name, name, key, extension))
        compile_optimised(
            ctx,
            src = ctx.attr.sources[BatchSourcesInfo].sources[key, gpus],
            output = output,
            cuid = key + "_" + gpus,
            copts = header.copts + flags + quiet + header.include + copts,
            inputs = depset(inputs_of(key), transitive = [header.inputs]),
            **arguments
        )
        return output

    toolchain = find_hip_toolchain(ctx)
    upstream = upstream_scheduling(toolchain)
    tuned = {(key, arch): tuned_scheduling(toolchain, key, arch) for key in keys for arch in ARCHS}
    return BatchesInfo(
        code_objects = {(key, arch): compile_one(key, GPUS_OF[arch], arch, arch, flags) for (key, arch), flags in tuned.items()},
        upstream_code_objects = {
            (key, arch): compile_one(key, GPUS_OF[arch], arch, arch + "_upstream", upstream)
            for (key, arch), flags in tuned.items()
            if flags != upstream
        },
        host_objects = {(key, gpus): compile_one(key, gpus, "host", gpus, []) for key in keys for gpus in GPU_FAMILIES},
    )

def _keys(ctx):
    return {key: None for key, _ in ctx.attr.sources[BatchSourcesInfo].sources}.keys()

def _patch_for_score_mod(ctx, direction, patch):
    """These patches are no part of the pin, so that they are in no other kernel's cache key or package."""
    names, patched = _SCORE_MOD_HEADERS[direction], []
    for name in names:
        original = [file for file in ctx.files._patched_ck_headers + ctx.files._ck_headers if file.path.endswith("/" + name)][:1]
        patched.append(ctx.actions.declare_file("{}/score_mod/{}".format(ctx.label.name, name)))
        ctx.actions.run(
            executable = ctx.executable._fmha,
            arguments = [ctx.actions.args().add_all(["patch", patch] + original + patched[-1:])],
            inputs = [patch] + original,
            outputs = patched[-1:],
            mnemonic = "FmhaPatch",
            toolchain = None,
        )
    return struct(files = patched, include = "-isystem" + patched[0].path.removesuffix(names[0]))

def _flash_attention_batches_impl(ctx):
    sources = ctx.attr.sources[BatchSourcesInfo]
    ck_headers = [ctx.attr._ck_headers[DefaultInfo].files, ctx.attr._patched_ck_headers[DefaultInfo].files]
    launchers = {"bwd": ctx.file.backward_launcher, "fwd": ctx.file.forward_launcher}
    headers = {name: depset([launcher] + ctx.files.hdrs, transitive = ck_headers) for name, launcher in launchers.items()}
    for_score_mod = {
        "bwd": _patch_for_score_mod(ctx, "bwd", ctx.file._backward_patch),
        "fwd": _patch_for_score_mod(ctx, "fwd", ctx.file._forward_patch),
    }
    precompiled, starts = {}, {}
    for side, (_, arguments) in _SIDES.items():
        copts = ["-isystem{}/patched".format(ctx.attr._patched_ck_headers.label.workspace_root)] + ck_flags(ctx, arguments["mode"])
        if side != "host" and ctx.attr._line_tables[BuildSettingInfo].value:
            copts.append("-gline-tables-only")

        # The host never instantiates a kernel's body, so it has no use for seeds or those patches.
        seeds = {key: seed for (key, gpus), seed in sources.seeds.items() if gpus == GPUS_OF.get(side)}
        for name, src in (launchers | seeds).items():
            precompiled[name, side] = _precompile(ctx, side, name, src, headers[_direction(name)], copts)
        for name, patched in for_score_mod.items():
            inputs = depset(patched.files, transitive = [headers[name]])
            starts[name, side] = precompiled[name, side] if side == "host" else _precompile(ctx, side, name + "_score_mod", launchers[name], inputs, [patched.include] + copts)
    keys = [key for key in _keys(ctx) if not has_score_mod(key)]
    return [
        _compile_all(
            ctx,
            keys,
            lambda key, side: precompiled.get((seed_key(key), side)) or precompiled[_direction(key), side],
            lambda key: ctx.files.split_kv_hdrs if key.startswith("fwd_splitkv") else [],
        ),
        _StartsInfo(headers = starts),
    ]

def _score_mod_batches_impl(ctx):
    modifier, starts = ctx.attr.score_mod[ScoreModInfo], ctx.attr._batches[_StartsInfo].headers
    headers = ctx.files._hdrs + modifier.headers.to_list()
    return [_compile_all(
        ctx,
        [key for key in _keys(ctx) if has_score_mod(key)],
        lambda key, side: starts[_direction(key), side],
        lambda _key: headers,
        copts = ["-iquote" + folder for folder in modifier.quote_includes],
    )]

# The kernels are the same in every compilation mode, so all modes share one output folder.
_default_mode = transition(
    implementation = lambda _settings, _attr: {"//command_line_option:compilation_mode": "fastbuild"},
    inputs = [],
    outputs = ["//command_line_option:compilation_mode"],
)

flash_attention_batches = rule(
    doc = "Declares every batch's compiles. It has no default output.",
    implementation = _flash_attention_batches_impl,
    attrs = {
        "backward_launcher": attr.label(allow_single_file = True, doc = "The header that backward batches include."),
        "forward_launcher": attr.label(allow_single_file = True, doc = "The header that all other batches include."),
        "hdrs": attr.label_list(allow_files = True, doc = "What those two include, besides CK."),
        "sources": attr.label(providers = [BatchSourcesInfo]),
        "split_kv_hdrs": attr.label_list(allow_files = True, doc = "What split-KV batches include too."),
        "_backward_patch": attr.label(default = "//third_party/composable_kernel:score_mod/backward_slope.patch", allow_single_file = True),
        "_ck_headers": CK_HEADERS,
        "_fmha": FMHA_TOOL,
        "_forward_patch": attr.label(default = "//third_party/composable_kernel:score_mod/forward_pairs.patch", allow_single_file = True),
        "_line_tables": attr.label(default = "//rocm_toolchain:attention_line_tables"),
        "_patched_ck_headers": attr.label(default = "@composable_kernel//:patched_headers"),
    },
    cfg = _default_mode,
    toolchains = [HIP_TOOLCHAIN_TYPE],
)

score_mod_batches = rule(
    doc = "Declares the compiles of every batch with one score modifier. It has no default output.",
    implementation = _score_mod_batches_impl,
    attrs = {
        "score_mod": attr.label(providers = [ScoreModInfo]),
        "sources": attr.label(default = "//kernels/private:batch_sources"),
        "_batches": BATCHES,
        "_hdrs": attr.label_list(default = ["//kernels/private/ck:launch_score_mod.h", "//kernels/private/ck:score_mod_forward.h"], allow_files = True),
    },
    cfg = _default_mode,
    toolchains = [HIP_TOOLCHAIN_TYPE],
)

def _flash_attention_sample_impl(ctx):
    batches = ctx.attr._batches[BatchesInfo]
    return [DefaultInfo(files = depset(
        [batches.host_objects[key, GPUS_OF[ctx.attr.arch]] for key in ctx.attr.batches] +
        [batches.code_objects[key, ctx.attr.arch] for key in ctx.attr.batches],
    ))]

flash_attention_sample = rule(
    doc = "Compiles the named batches, and links nothing.",
    implementation = _flash_attention_sample_impl,
    attrs = {
        "arch": attr.string(mandatory = True, values = ARCHS),
        "batches": attr.string_list(mandatory = True, doc = "Batch keys."),
        "_batches": BATCHES,
    },
)
