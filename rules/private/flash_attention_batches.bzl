"""Declares the compiles of every kernel batch, once for all libraries.

Libraries pick from the outputs: what none asks for never runs, and what two ask for runs once.
"""

load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE")
load(":flash_attention_compile.bzl", "CK_HEADERS", "ck_flags", "compile_optimised")
load(":flash_attention_keys.bzl", "ARCHS")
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

# By default this family truncates its fp16 weights, which biases the output towards zero.
_ROUND_FP16_WEIGHTS = ["-DCK_TILE_FMHA_FLOAT_TO_FLOAT16_RTN=1"]

def _patched_headers(ctx, key):
    """Returns the patched copies of CK's headers that change a batch's device code."""
    combines = key.startswith("fwd_splitkv") and not key.endswith(("_alibi", "_softcap"))
    is_used = {
        "bfloat16.hpp": "_bf16_" in key,
        "block_fmha_bwd_dq_dk_dv_pipeline_kr_ktr_vr_iglp.hpp": key.startswith("bwd") and "_padded" not in key,
        "block_fmha_fwd_splitkv_combine_pipeline.hpp": combines,
        "block_fmha_fwd_splitkv_combine_pipeline_default_policy.hpp": combines,
    }
    return [header for header in ctx.files._patched_ck_headers if is_used[header.basename]]

def _flash_attention_batches_impl(ctx):
    ck_headers = ctx.attr._ck_headers[DefaultInfo].files
    forward_headers = depset(ctx.files.forward_hdrs, transitive = [ck_headers])
    backward_headers = depset(ctx.files.backward_hdrs, transitive = [ck_headers])
    host_flags, device_flags = ck_flags(ctx, "host"), ck_flags(ctx, "device")
    patched_flags = ["-isystem{}/patched".format(ctx.attr._patched_ck_headers.label.workspace_root)] + device_flags
    host_objects, code_objects = {}, {}
    for key, source in ctx.attr.sources[BatchSourcesInfo].sources.items():
        unit = {
            "cuid": key,
            "inputs": backward_headers if key.startswith("bwd") else forward_headers,
            "src": source,
        }
        output = ctx.actions.declare_file("{}/host/{}.o".format(ctx.label.name, key))
        compile_optimised(ctx, output = output, mode = "host", copts = host_flags, **unit)
        host_objects[key] = output
        patched = _patched_headers(ctx, key)
        unit["copts"] = (patched_flags if patched else device_flags) + (_ROUND_FP16_WEIGHTS if key.startswith("fwd_fp16") else [])
        unit["inputs"] = depset(patched, transitive = [unit["inputs"]])
        for arch in ARCHS:
            output = ctx.actions.declare_file("{}/{}/{}.hsaco".format(ctx.label.name, arch, key))
            compile_optimised(ctx, output = output, mode = "device", archs = [arch], memory_gb = 2, **unit)
            code_objects[key, arch] = output
    return [BatchesInfo(code_objects = code_objects, host_objects = host_objects)]

flash_attention_batches = rule(
    doc = "Declares every batch's compiles. It has no default output.",
    implementation = _flash_attention_batches_impl,
    attrs = {
        "backward_hdrs": attr.label_list(allow_files = True, doc = "What backward batches include, besides CK."),
        "forward_hdrs": attr.label_list(allow_files = True, doc = "What all other batches include, besides CK."),
        "sources": attr.label(providers = [BatchSourcesInfo]),
        "_ck_headers": CK_HEADERS,
        "_patched_ck_headers": attr.label(default = "@flash_attention//:patched_ck_headers"),
    },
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
