"""The flash_attention_library macro."""

load("//rules/private/attention/ck:batches.bzl", "score_mod_batches")
load("//rules/private/attention/score_mod:modifier.bzl", "encode_params", "flash_attention_score_mod")
load(":instances.bzl", "flash_attention_instances")
load(":link.bzl", "flash_attention_link")
load(":request.bzl", "REQUEST_SUFFIX", "flash_attention_request")

visibility("//...")

def score_modifier(name, *, score_mod, score_mod_grad = None, params = {}, **kwargs):
    """Declares `<name>.score_mod`, the checked modifier.

    Args:
      name: The library's name.
      score_mod: An expression, or one of `score_mods`.
      score_mod_grad: An expression, or None.
      params: The library's `score_mod_params`.
      **kwargs: For the rule.
    """
    library = "//{}:{}".format(native.package_name(), name)
    if type(score_mod) == "struct":
        score_mod, score_mod_grad, params = score_mod.value, score_mod_grad or score_mod.grad, score_mod.params | params
    flash_attention_score_mod(
        name = name + ".score_mod",
        library = library,
        params = encode_params(params, library),
        score_mod = score_mod,
        score_mod_grad = score_mod_grad,
        **kwargs
    )

def flash_attention_library(
        name,
        *,
        dtypes,
        head_dims,
        archs = [],
        features = [],
        models = [],
        score_mod = None,
        score_mod_grad = None,
        score_mod_hdrs = [],
        score_mod_params = {},
        pre_softmax = None,
        pre_softmax_grad = None,
        **kwargs):
    """Builds `lib<name>.so`: the attention C ABI with the kernels that these calls need.

    The target returns CcInfo. `<name>_instances` writes the names of the library's kernel
    instances to `<name>_instances.txt`, and compiles none of them.

    Args:
      name: The library's name.
      dtypes: Any of "fp16" and "bf16".
      head_dims: The model's head sizes: multiples of 8 up to 256.
      archs: Any of "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100" to "gfx1103", "gfx1150", "gfx1151",
        "gfx1200" and "gfx1201". By default those of the `:archs` flag.
      features: What to add to the dense forward pass: any of "backward", "varlen", "kvcache",
        "alibi", "dropout", "softcap" and "deterministic". "alibi@64", "dropout@64" and "softcap@64" add
        theirs for that one of `head_dims`.
      models: The `config.json` files of models. The build fails unless the library serves each, and with
        "backward" also trains it.
      score_mod: A C++ expression of `score`, `batch_idx`, `head_idx`, `q_idx` and `v_idx` that
        replaces each score; or one that gives a functor of those five; or one of `score_mods`.
      score_mod_grad: Its derivative by `score`, in the same form. "backward" needs it, unless
        `score_mod` only adds to the score or masks it.
      score_mod_hdrs: Headers that the expressions may use.
      score_mod_params: Up to 16 names that the expressions may use and that a call may set, each
        with its default: an int or a float.
      pre_softmax: A second expression, whose `score` is the result of `score_mod`.
      pre_softmax_grad: Its derivative, as `score_mod_grad` is that of `score_mod`.
      **kwargs: Attributes common to all rules, such as `visibility` and `tags`.
    """
    kernel_set = {"archs": archs, "dtypes": dtypes, "head_dims": head_dims, "kernel_features": features}
    modifier, batches = None, None
    if score_mod != None or any([score_mod_grad, score_mod_hdrs, score_mod_params, pre_softmax, pre_softmax_grad]):
        modifier, batches = name + ".score_mod", name + ".batches"
        score_modifier(
            name,
            hdrs = score_mod_hdrs,
            kernel_features = features,
            params = score_mod_params,
            pre_softmax = pre_softmax,
            pre_softmax_grad = pre_softmax_grad,
            score_mod = score_mod,
            score_mod_grad = score_mod_grad,
            **kwargs
        )
        score_mod_batches(name = batches, score_mod = modifier, **kwargs)

    # A target of its own, because depending on the library in any way runs its audit, and so
    # compiles it.
    flash_attention_instances(name = name + "_instances", library = name, models = models, score_mod = modifier, **(kernel_set | kwargs))
    flash_attention_link(name = name, instances = name + "_instances", score_mod_batches = batches, **kwargs)
    flash_attention_request(name = name + REQUEST_SUFFIX, has_score_mod = modifier != None, **(kernel_set | kwargs))
