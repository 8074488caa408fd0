"""Builds the selection probe for a kernel set, without compiling its kernels."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

def selection_probe(name, instances):
    """Declares `name`, the probe, and `name.txt`, the set's instance list.

    Args:
      name: The probe's name.
      instances: The `_instances` target of a flash_attention_library.
    """
    native.filegroup(
        name = name + "_table",
        testonly = True,
        srcs = [instances],
        output_group = "table",
    )
    native.genrule(
        name = name + "_launchers",
        testonly = True,
        srcs = [instances],
        outs = [name + "_launchers.c", name + ".txt"],
        cmd = """while read -r instance; do
  echo "int launch_$${instance//-/_}(const void* args, void* stream) { return 1; }"
  echo "$$instance" >&3
done < $< > $(location {0}_launchers.c) 3> $(location {0}.txt)""".replace("{0}", name),
    )
    cc_binary(
        name = name,
        testonly = True,
        srcs = ["probe.cc", name + "_launchers.c", name + "_table"],
        deps = ["//kernels/private:dispatch"],
    )
