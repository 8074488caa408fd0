"""The flash_attention_library macro."""

load(":flash_attention_instances.bzl", "flash_attention_instances")
load(":flash_attention_link.bzl", "flash_attention_link")
load(":flash_attention_request.bzl", "REQUEST_SUFFIX", "flash_attention_request")

visibility("//...")

def flash_attention_library(name, *, dtypes, head_dims, archs = [], features = [], **kwargs):
    """Builds `lib<name>.so`: the attention C ABI with the kernels that these calls need.

    The target returns CcInfo. `<name>_instances` writes the names of the library's kernel
    instances to `<name>_instances.txt`, and compiles none of them.

    Args:
      name: The library's name.
      dtypes: Any of "fp16" and "bf16".
      head_dims: The model's head sizes: multiples of 8 up to 256.
      archs: Any of "gfx90a", "gfx942" and "gfx950". By default those of the `:archs` flag.
      features: What to add to the dense forward pass: any of "backward", "varlen", "kvcache",
        "alibi", "dropout", "softcap" and "deterministic".
      **kwargs: Attributes common to all rules, such as `visibility` and `tags`.
    """
    kernel_set = {"archs": archs, "dtypes": dtypes, "head_dims": head_dims, "kernel_features": features}

    # A target of its own, because depending on the library in any way runs its audit, and so
    # compiles it.
    flash_attention_instances(name = name + "_instances", library = name, **(kernel_set | kwargs))
    flash_attention_link(name = name, instances = name + "_instances", **kwargs)
    flash_attention_request(name = name + REQUEST_SUFFIX, **(kernel_set | kwargs))
