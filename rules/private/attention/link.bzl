"""Links a kernel set's batches and the C ABI into a shared library."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rules_cc//cc:find_cc_toolchain.bzl", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//rocm_toolchain/private:clang_flags.bzl", "CLANG_ENV", "LINK_FLAGS")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE", "find_hip_toolchain")
load("//rules/private/attention/ck:batches.bzl", "BATCHES", "BatchesInfo")
load("//rules/private/attention/ck:compile.bzl", "compile_optimised")
load("//rules/private/attention/ck:sources.bzl", "FMHA_TOOL")
load("//rules/private/attention/prebuilt:import.bzl", "attention_cc_info")
load("//rules/private/hip:bundle.bzl", "hip_bundle")
load("//rules/private/hip:compile.bzl", "clang_args", "run_clang")
load(":instances.bzl", "KernelSetInfo")
load(":keys.bzl", "GPUS_OF", "gpu_families")
load(":spills.bzl", "SPILLS_TOOL", "spill_report")

visibility("//...")

_PORTABLE_LINK_FLAGS = [
    "-shared",
    "-static-libgcc",
    "-static-libstdc++",
    "-Wl,--no-undefined,--gc-sections",
    "-ldl",
    "-pthread",
]

def _intermediate(ctx, name):
    return ctx.actions.declare_file("_attention/{}/{}".format(ctx.label.name, name))

def _compile_no_kernels(ctx, arch):
    output = _intermediate(ctx, arch + "/no_kernels.hsaco")
    compile_optimised(ctx, src = ctx.file._no_kernels, output = output, cuid = "no_kernels", mode = "device", archs = [arch])
    return output

def _bundle(ctx, batches, key, gpus, empty):
    """Returns one batch's code objects as the offload bundle that the HIP runtime reads.

    The runtime gives a bundle to no device after one that it has no code for. So an architecture of
    another family gets its entry of `empty`.
    """
    bundle = _intermediate(ctx, "{}/{}.hipfb".format(gpus, key))
    hip_bundle(ctx, {arch: batches.code_objects[key, arch] if GPUS_OF[arch] == gpus else empty[arch] for arch in empty}, bundle)
    return bundle

def _run_fmha(ctx, command, files, output, mnemonic):
    ctx.actions.run(
        executable = ctx.executable._fmha,
        arguments = [ctx.actions.args().add(command).add(output).add_all(files)],
        inputs = [file for file in files if file.extension != "hipfb"],  # Bundles are only named.
        outputs = [output],
        mnemonic = mnemonic,
        toolchain = None,
    )
    return output

def _own_objects(ctx, kernel_set):
    """Compiles what depends on the set: its table, and the C ABI's small kernels."""
    objects = [_intermediate(ctx, "table.o")]
    compile_optimised(ctx, src = kernel_set.table, output = objects[0], mode = "c++", inputs = depset(ctx.files._dispatch_hdrs))
    for src in ctx.files._device_srcs:
        objects.append(_intermediate(ctx, src.basename + ".o"))
        compile_optimised(ctx, src = src, output = objects[-1], archs = kernel_set.archs, cuid = src.basename, inputs = depset(ctx.files._device_hdrs))
    return objects

def _link(ctx, batches, kernel_set):
    toolchain = find_hip_toolchain(ctx)
    units = [(key, gpus) for key in kernel_set.batches for gpus in gpu_families(kernel_set.archs)]
    host_objects = [batches.host_objects[unit] for unit in units]
    empty = {arch: _compile_no_kernels(ctx, arch) for arch in kernel_set.archs}
    bundles = [_bundle(ctx, batches, key, gpus, empty) for key, gpus in units]
    pairs = [file for pair in zip(host_objects, bundles) for file in pair]
    embedded = _run_fmha(ctx, "embed", pairs, _intermediate(ctx, "bundles.s"), "FmhaEmbed")
    linked = ctx.files._host_objects + _own_objects(ctx, kernel_set) + host_objects + [embedded, toolchain.builtins]

    folder, slash, name = ctx.label.name.rpartition("/")
    library = ctx.actions.declare_file("{}{}lib{}.so".format(folder, slash, name))
    flags = LINK_FLAGS + _PORTABLE_LINK_FLAGS + [
        "-Xlinker",
        "--soname=" + library.basename,
        "-Wl,--version-script=" + ctx.file._exports.path,
    ]
    run_clang(
        ctx,
        toolchain,
        clang_args(ctx, toolchain, linked + flags + ["-o", library]),
        driver = "clang++",
        inputs = depset(linked + bundles + [ctx.file._exports], transitive = [toolchain.linker_files]),
        outputs = [library],
        mnemonic = "FmhaLink",
        progress_message = "Linking %{output}",
    )
    return library

def _check_hazards(ctx, batches, kernel_set):
    """Returns the stamp of a search of every kernel for missing wait states, which RDNA has no need of."""
    toolchain = find_hip_toolchain(ctx)
    stamp = _intermediate(ctx, "hazards_checked")
    pairs = [[arch, batches.code_objects[key, arch]] for key in kernel_set.batches for arch in kernel_set.archs if GPUS_OF[arch] == "cdna"]
    ctx.actions.run(
        executable = ctx.executable._fmha,
        arguments = [ctx.actions.args().add_all(["hazards", stamp, toolchain.tools["llvm-objdump"]] + [word for pair in pairs for word in pair])],
        inputs = depset([file for _, file in pairs], transitive = [toolchain.binary_tool_files]),
        outputs = [stamp],
        env = CLANG_ENV,
        mnemonic = "FmhaHazards",
        progress_message = "Checking the wait states of %{label}",
        toolchain = HIP_TOOLCHAIN_TYPE,
    )
    return stamp

def _chosen_batches(ctx):
    shared, modified = ctx.attr._batches[BatchesInfo], ctx.attr.score_mod_batches[BatchesInfo]
    code_objects = shared.code_objects | modified.code_objects
    if (ctx.attr.scheduling or ctx.attr._scheduling[BuildSettingInfo].value) == "upstream":
        code_objects |= shared.upstream_code_objects | modified.upstream_code_objects
    return BatchesInfo(code_objects = code_objects, host_objects = shared.host_objects | modified.host_objects)

def _flash_attention_link_impl(ctx):
    batches = _chosen_batches(ctx)
    library = _link(ctx, batches, ctx.attr.instances[KernelSetInfo])
    audited = _run_fmha(ctx, "audit", [library], _intermediate(ctx, "audited"), "FmhaAudit")
    spills = spill_report(ctx, batches, ctx.attr.instances[KernelSetInfo])
    hazards = _check_hazards(ctx, batches, ctx.attr.instances[KernelSetInfo])
    return [
        DefaultInfo(files = depset([library]), runfiles = ctx.runfiles([library])),
        OutputGroupInfo(_validation = depset([audited, hazards, spills]), spills = depset([spills])),
        attention_cc_info(ctx, library),
        ctx.attr.instances[KernelSetInfo],
        batches,
    ]

flash_attention_link = rule(
    doc = "The second half of flash_attention_library.",
    implementation = _flash_attention_link_impl,
    attrs = {
        "instances": attr.label(providers = [KernelSetInfo]),
        "scheduling": attr.string(doc = "In place of the :attention_scheduling flag, to compare its values in one build."),
        "score_mod_batches": attr.label(default = "//kernels/private:soft_cap_batches", providers = [BatchesInfo]),
        "_batches": BATCHES,
        "_cc_toolchain": attr.label(default = "@rules_cc//cc:current_cc_toolchain"),
        "_device_hdrs": attr.label_list(default = ["//kernels/abi:hdrs", "//kernels/include:hdrs", "//kernels/private:dispatch_hdrs"]),
        "_device_srcs": attr.label(default = "//kernels/abi:device_srcs"),
        "_dispatch_hdrs": attr.label(default = "//kernels/private:dispatch_hdrs"),
        "_exports": attr.label(default = "//kernels/private:exports.map", allow_single_file = True),
        "_fmha": FMHA_TOOL,
        "_host_objects": attr.label(default = "//kernels/private:host_objects"),
        "_no_kernels": attr.label(default = "//kernels/private/ck:no_kernels.hip", allow_single_file = True),
        "_public_headers": attr.label(default = "//kernels/include"),
        "_scheduling": attr.label(default = "//rocm_toolchain:attention_scheduling"),
        "_spills": SPILLS_TOOL,
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = use_cc_toolchain() + [HIP_TOOLCHAIN_TYPE],
)
