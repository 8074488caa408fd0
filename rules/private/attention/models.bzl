"""Checks that a kernel set serves the models that its library names."""

visibility("private")

MODEL_ATTRS = {
    "models": attr.label_list(allow_files = [".json"]),
    "_model_check": attr.label(default = "//tools/pip:check_models.py", allow_single_file = True),
    "_model_reader": attr.label(default = "//kernels/python:srcs"),
    "_python": attr.label(default = "//rocm_toolchain/private:python", executable = True, cfg = "exec"),
}

def check_models(ctx, library, **kernels):
    """Declares the check.

    Args:
      ctx: The context of a rule with MODEL_ATTRS.
      library: The library's label, for messages.
      **kernels: Its dtypes, features and head_dims.

    Returns:
      A depset for the output group `_validation`.
    """
    if not ctx.files.models:
        return depset()
    stamp = ctx.actions.declare_file(ctx.label.name + ".models_checked")
    ctx.actions.run(
        executable = ctx.executable._python,
        arguments = [ctx.actions.args().add_all(["-B", ctx.file._model_check, stamp, library, json.encode(kernels)] + ctx.files.models)],
        inputs = [ctx.file._model_check] + ctx.files._model_reader + ctx.files.models,
        outputs = [stamp],
        env = {"PYTHONPATH": (Label("//:BUILD.bazel").workspace_root or ".") + "/kernels/python"},
        mnemonic = "FmhaModels",
        progress_message = "Checking the models of " + library,
        toolchain = None,
    )
    return depset([stamp])
