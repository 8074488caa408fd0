"""How the compiler orders the instructions of each batch."""

load("//rocm_toolchain/private:providers.bzl", "supported_flags")

visibility("//...")

# The compilers and architectures on which the spill report's model has compared the choices.
_MODELLED_CLANGS = [21]
_MODELLED_ARCHS = ["gfx90a", "gfx942", "gfx950"]

def upstream_scheduling(toolchain):
    """Returns the arguments of flash-attention's setup.py, which turn off the pass after register allocation."""
    return supported_flags(toolchain, ["-mllvm -enable-post-misched=0"])

def tuned_scheduling(toolchain, key, arch):
    """Chooses how the compiler schedules a batch.

    Args:
      toolchain: The HipToolchainInfo.
      key: The batch's key.
      arch: The architecture.

    Returns:
      The arguments with which every main loop of the batch is modelled as shorter, or else upstream's.
    """
    words = key.split("_")
    if toolchain.clang_version not in _MODELLED_CLANGS or arch not in _MODELLED_ARCHS or words[0] != "fwd" or words[2] != "d128":
        return upstream_scheduling(toolchain)

    # The pass after allocation helps all of these. Keeping few values alive ends the spills of the
    # plain kernels, but lengthens the loop of a soft cap.
    if words[3:] not in [[], ["scoremod"]]:
        return []
    flags = ["-mllvm", "-amdgpu-sched-strategy=iterative-minreg", "-mllvm", "-disable-machine-licm"]

    # In the usual order of allocation, this batch's unmasked kernel spills inside its loop.
    if (arch, key) == ("gfx90a", "fwd_bf16_d128"):
        flags += ["-mllvm", "-greedy-reverse-local-assignment"]
    return flags
