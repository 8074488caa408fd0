"""Reports the registers, spills and main loops of an attention library's kernels."""

load("//rocm_toolchain/private:clang_flags.bzl", "CLANG_ENV")
load("//rocm_toolchain/private:providers.bzl", "HIP_TOOLCHAIN_TYPE", "find_hip_toolchain")

visibility("//...")

SPILLS_TOOL = attr.label(default = "//tools/programs:spills", executable = True, cfg = "exec")

def spill_report(ctx, batches, kernel_set):
    """Writes `<name>_spills.txt`.

    Args:
      ctx: The context of a rule whose `_spills` is SPILLS_TOOL.
      batches: The BatchesInfo.
      kernel_set: The library's KernelSetInfo.

    Returns:
      The File.
    """
    code_objects = [batches.code_objects[key, arch] for key in kernel_set.batches for arch in kernel_set.archs]
    toolchain = find_hip_toolchain(ctx)
    report = ctx.actions.declare_file(ctx.label.name + "_spills.txt")
    ctx.actions.run(
        executable = ctx.executable._spills,
        arguments = [ctx.actions.args().add_all([report, toolchain.tools["llvm-objdump"], toolchain.tools["llvm-mca"]] + code_objects)],
        inputs = depset(code_objects, transitive = [toolchain.binary_tool_files]),
        env = CLANG_ENV,
        outputs = [report],
        mnemonic = "FmhaSpills",
        progress_message = "Reporting the spills of %{label}",
        toolchain = HIP_TOOLCHAIN_TYPE,
    )
    return report
