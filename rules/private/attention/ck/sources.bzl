"""Runs CK's generator and groups its instances into the source of every batch."""

load("//rules/private/attention:keys.bzl", "GPU_FAMILIES", "batch_keys", "score_mod_keys", "seed_key")

visibility("//...")

BatchSourcesInfo = provider(
    doc = "The sources of all kernel batches.",
    fields = {
        "index": "File: the instances in each batch.",
        "seeds": "dict from (a result of seed_key, family of GPUs) to the header File that instantiates their templates.",
        "sources": "dict from (batch key, family of GPUs) to HIP source File.",
    },
)

def _generate(ctx, outputs):
    ctx.actions.run(
        executable = ctx.executable._python,
        arguments = [ctx.file._lister.path, ctx.file._generator.path] + [output.path for output in outputs],
        inputs = [ctx.file._lister, ctx.file._generator] + ctx.files._generator_modules,
        outputs = outputs,
        mnemonic = "FmhaGenerate",
        progress_message = "Generating CK's attention instances",
    )

def _flash_attention_sources_impl(ctx):
    # Only tests and the benchmark need CK's thousands of files.
    generated = ctx.actions.declare_directory(ctx.label.name + "/ck")
    _generate(ctx, [ctx.actions.declare_file(ctx.label.name + "/ck.json"), generated])

    instances = ctx.actions.declare_file(ctx.label.name + "/instances.json")
    _generate(ctx, [instances])
    index = ctx.actions.declare_file(ctx.label.name + "/index.json")
    keys = depset(batch_keys() + score_mod_keys()).to_list()
    sources = {
        (key, gpus): ctx.actions.declare_file("%s/%s/%s.hip" % (ctx.label.name, gpus, key))
        for key in keys
        for gpus in GPU_FAMILIES
    }
    seeds = {
        (key, gpus): ctx.actions.declare_file("%s/%s/%s.hpp" % (ctx.label.name, gpus, key))
        for key in {seed_key(key): None for key in keys}
        for gpus in GPU_FAMILIES
        if key
    }
    written = [index] + sources.values() + seeds.values()
    ctx.actions.run(
        executable = ctx.executable._fmha,
        arguments = [ctx.actions.args().add("group").add(instances).add_all(written)],
        inputs = [instances],
        outputs = written,
        mnemonic = "FmhaGroup",
        progress_message = "Grouping CK's attention instances into batches",
    )
    return [
        BatchSourcesInfo(index = index, seeds = seeds, sources = sources),
        DefaultInfo(files = depset([generated])),
    ]

FMHA_TOOL = attr.label(default = "//tools/programs:fmha", executable = True, cfg = "exec")

flash_attention_sources = rule(
    doc = "Declares the source of every batch. Its default output is CK's own directory of files.",
    implementation = _flash_attention_sources_impl,
    attrs = {
        "_fmha": FMHA_TOOL,
        "_generator": attr.label(default = "@composable_kernel//:generator", allow_single_file = True),
        "_generator_modules": attr.label(default = "@composable_kernel//:generator_modules"),
        "_lister": attr.label(default = "//tools/attention/ck_instances:ck_instances.py", allow_single_file = True),
        "_python": attr.label(
            default = "//rocm_toolchain/private:python",
            executable = True,
            cfg = "exec",
        ),
    },
)
