"""Declares the compiles of every kernel batch, once for all libraries.

Libraries pick from the outputs: what none asks for never runs, and what two ask for runs once.
"""

load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE")
load(":flash_attention_compile.bzl", "CK_HEADERS", "ck_flags", "compile_optimised", "spill_flags")
load(":flash_attention_keys.bzl", "ARCHS", "seed_key")
load(":flash_attention_sources.bzl", "BatchSourcesInfo")

visibility("//...")

BatchesInfo = provider(
    doc = "The compiled forms of all kernel batches.",
    fields = {
        "code_objects": "dict from (batch key, architecture) to File.",
        "host_objects": "dict from batch key to the File that serves every architecture.",
    },
)

BATCHES = attr.label(default = "//kernels/private:batches", providers = [BatchesInfo])

def _precompile(ctx, path, src, headers, **kwargs):
    """Returns the arguments and the inputs of a compile that starts from `src`, precompiled."""
    output = ctx.actions.declare_file("{}/{}.pch".format(ctx.label.name, path))
    compile_optimised(ctx, src = src, output = output, inputs = headers, cuid = "precompiled", **kwargs)
    return struct(
        copts = ["-Xclang", "-include-pch", "-Xclang", output],
        inputs = depset([output, src], transitive = [headers]),
    )

def _direction(key):
    return "bwd" if key.startswith("bwd") else "fwd"

def _compile_all(ctx, folder, extension, *, seeds, copts, copts_of = lambda key: [], **kwargs):
    """Declares every batch's compile for the host or one architecture, and returns them by key."""
    ck_headers = [ctx.attr._ck_headers[DefaultInfo].files, ctx.attr._patched_ck_headers[DefaultInfo].files]
    launchers = {"bwd": ctx.file.backward_launcher, "fwd": ctx.file.forward_launcher}
    headers = {name: depset([launcher] + ctx.files.hdrs, transitive = ck_headers) for name, launcher in launchers.items()}
    precompiled = {
        name: _precompile(ctx, folder + "/" + name, src, headers[_direction(name)], copts = copts, **kwargs)
        for name, src in (launchers | seeds).items()
    }
    outputs = {}
    for key, src in ctx.attr.sources[BatchSourcesInfo].sources.items():
        header = precompiled.get(seed_key(key)) or precompiled[_direction(key)]
        outputs[key] = ctx.actions.declare_file("{}/{}/{}.{}".format(ctx.label.name, folder, key, extension))
        compile_optimised(ctx, src = src, output = outputs[key], cuid = key, copts = copts + copts_of(key) + header.copts, inputs = header.inputs, **kwargs)
    return outputs

def _flash_attention_batches_impl(ctx):
    patched = ["-isystem{}/patched".format(ctx.attr._patched_ck_headers.label.workspace_root)]
    code_objects = {}
    for arch in ARCHS:
        compiled = _compile_all(
            ctx,
            arch,
            "hsaco",
            archs = [arch],
            copts = patched + ck_flags(ctx, "device"),
            copts_of = lambda key: spill_flags(ctx, key),
            memory_gb = 2,
            mode = "device",
            seeds = ctx.attr.sources[BatchSourcesInfo].seeds,
        )
        code_objects.update({(key, arch): file for key, file in compiled.items()})

    # The host never instantiates a kernel's body, so it has no use for seeds.
    host_objects = _compile_all(ctx, "host", "o", copts = patched + ck_flags(ctx, "host"), mode = "host", seeds = {})
    return [BatchesInfo(code_objects = code_objects, host_objects = host_objects)]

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
        "_ck_headers": CK_HEADERS,
        "_patched_ck_headers": attr.label(default = "@flash_attention//:patched_ck_headers"),
    },
    cfg = _default_mode,
    toolchains = [HIP_TOOLCHAIN_TYPE],
)

def _flash_attention_sample_impl(ctx):
    batches = ctx.attr._batches[BatchesInfo]
    return [DefaultInfo(files = depset(
        [batches.host_objects[key] for key in ctx.attr.batches] +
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
