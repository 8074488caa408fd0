"""The aspect that tells the benchmark which commands Bazel runs for an attention library.

Its `bench_plan` output group holds the plan, which internal/plan reads, and the generated files
that the commands need but do not make. Building it compiles no kernel.
"""

load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE", "find_hip_toolchain")
load("//rules/private/attention:instances.bzl", "KernelSetInfo")
load("//rules/private/attention:keys.bzl", "gpu_families")
load("//rules/private/attention/ck:batches.bzl", "BatchesInfo")
load("//rules/private/attention/ck:compile.bzl", "CK_HEADERS")
load("//rules/private/attention/ck:sources.bzl", "BatchSourcesInfo")
load(":upstream.bzl", "upstream_command")

visibility("private")

_FORMAT_VERSION = 1

_ProducersInfo = provider(doc = "The actions of targets that use the HIP toolchain, or depend on one that does.", fields = ["by_output"])

def _is_hip(action):
    return action.mnemonic.startswith("Hip")

def _producers_impl(target, ctx):
    by_output = {}
    for name in dir(ctx.rule.attr):
        value = getattr(ctx.rule.attr, name, None)
        for dep in value if type(value) == "list" else [value]:
            if type(dep) == "Target" and _ProducersInfo in dep:
                by_output.update(dep[_ProducersInfo].by_output)
    if by_output or any([_is_hip(action) for action in target.actions]):
        by_output.update({output: action for action in target.actions for output in action.outputs.to_list()})
    return [_ProducersInfo(by_output = by_output)]

_producers = aspect(implementation = _producers_impl, attr_aspects = ["*"], provides = [_ProducersInfo])

def _step(action):
    inputs = action.inputs.to_list()
    return struct(
        action = action,
        # Runfiles have no file of their own, and none of our programs reads any.
        generated = [file for file in inputs if not file.is_source and "/_middlemen/" not in file.path and file.extension != "runfiles"],
        outputs = action.outputs.to_list(),
        sources = tuple([file.path for file in inputs if file.is_source]),
    )

def _steps(roots, producers):
    """Returns the Hip actions that the roots need, and the actions that come after one."""
    files, steps = list(roots), {}
    for i in range(1 << 30):  # Until `files` stops growing.
        if i == len(files):
            break
        action = producers.get(files[i])
        if action and action not in steps:
            steps[action] = _step(action)
            files += steps[action].generated

    replayed, made = {}, {}
    for _ in steps:
        ready = [
            step
            for action, step in steps.items()
            if action not in replayed and (_is_hip(action) or any([file in made for file in step.generated]))
        ]
        if not ready:
            break
        replayed.update({step.action: step for step in ready})
        made.update({file: None for step in ready for file in step.outputs})
    return replayed.values(), made

def _paths(files):
    return [file.path for file in files]

def _plan_impl(target, ctx):
    libraries = [file for file in target[DefaultInfo].files.to_list() if file.extension == "so"]
    producers = target[_ProducersInfo].by_output
    if KernelSetInfo not in target or len(libraries) != 1 or libraries[0] not in producers:
        fail("{} is not a flash_attention_library that is built from source. Name one, such as //kernels:fa2_gfx90a.".format(target.label))
    kernel_set, compiled = target[KernelSetInfo], target[BatchesInfo]
    families = gpu_families(kernel_set.archs)
    if len(families) > 1:
        fail("{} is for both Instinct and Radeon GPUs, whose instances differ. Name a library for one kind.".format(target.label))
    steps, made = _steps(libraries, producers)
    index = ctx.attr._sources[BatchSourcesInfo].index
    instances = ctx.file._sources
    upstream = upstream_command(find_hip_toolchain(ctx), ctx.attr._ck_headers)

    # Hundreds of commands read the same thousands of headers: each set is written once.
    source_sets = {}

    def source_set(paths):
        return source_sets.setdefault(paths, len(source_sets))

    content = {
        "actions": [
            {
                "argv": step.action.argv,
                "env": step.action.env,
                "generated": _paths(step.generated),
                "mnemonic": step.action.mnemonic,
                "outputs": _paths(step.outputs),
                "source_set": source_set(step.sources),
            }
            for step in steps
        ],
        "archs": kernel_set.archs,
        "batches": {
            key: {
                "code_objects": [compiled.code_objects[key, arch].path for arch in kernel_set.archs],
                "host_object": compiled.host_objects[key, families[0]].path,
            }
            for key in kernel_set.batches
        },
        "gpus": families[0],
        "index": index.path,
        "instance_dir": instances.path,
        "label": str(target.label) if target.label.repo_name else str(target.label).lstrip("@"),
        "library": libraries[0].path,
        "upstream": {"argv": upstream.argv, "env": upstream.env, "source_set": source_set(tuple(_paths(upstream.inputs)))},
        "version": _FORMAT_VERSION,
    }
    output = ctx.actions.declare_file(ctx.label.name + ".bench_plan.json")
    ctx.actions.write(output, json.encode(content | {"source_sets": source_sets.keys()}))
    given = [file for step in steps for file in step.generated if file not in made]
    return [OutputGroupInfo(bench_plan = depset([output, index, instances] + given))]

plan = aspect(
    implementation = _plan_impl,
    attrs = {
        "_ck_headers": CK_HEADERS,
        "_sources": attr.label(default = "//kernels/private:batch_sources", allow_single_file = True),
    },
    requires = [_producers],
    toolchains = [HIP_TOOLCHAIN_TYPE],
)
