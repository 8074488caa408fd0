"""Analysis tests of flash_attention_library."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts", "unittest")
load("//rules:defs.bzl", "flash_attention_library")
load("//rules/private/attention:keys.bzl", "FEATURES", "batch_keys", "seed_key")
load("//tests/hip/analysis:asserts.bzl", "failure_test", "make_command_test")

debug_command_test = make_command_test({"//command_line_option:compilation_mode": "dbg"})

def refusal_test(name, attributes, message):
    """Tests that a valid library fails with `message` once `attributes` replace its own."""
    valid = {"archs": ["gfx90a"], "dtypes": ["bf16"], "head_dims": [128]}
    flash_attention_library(name = name + "_set", tags = ["manual"], **(valid | attributes))
    failure_test(name = name, message = message, size = "small", target_under_test = name + "_set_instances")

def _keys_impl(ctx):
    env = unittest.begin(ctx)
    asserts.equals(env, ["fwd_bf16_d128"], batch_keys(["bf16"], [72, 128], []))
    asserts.equals(
        env,
        ["bwd_fp16_d64_padded", "fwd_fp16_d64", "fwd_splitkv_fp16_d64"],
        batch_keys(["fp16"], [40], ["backward", "kvcache"]),
    )

    asserts.equals(env, batch_keys(["bf16"], [64], ["kvcache"]), batch_keys(["bf16"], [64], ["kvcache", "varlen"]))
    asserts.true(env, "bwd_fp16_d64_alibi_dropout" in batch_keys(["fp16"], [40], ["alibi", "backward", "dropout"]))
    asserts.equals(env, batch_keys(["bf16"], [64], ["backward"]), batch_keys(["bf16"], [64], ["backward", "deterministic"]))
    asserts.equals(
        env,
        ["fwd_bf16_d256", "fwd_bf16_d256_softcap", "fwd_bf16_d64", "fwd_bf16_d64_dropout"],
        batch_keys(["bf16"], [64, 256], ["dropout@64", "softcap@256"]),
    )
    asserts.equals(env, "bwd_fp16_d64_padded", seed_key("bwd_fp16_d64_dropout"))
    asserts.equals(env, "fwd_fp16_d64", seed_key("fwd_fp16_d64_alibi_dropout"))
    asserts.equals(env, None, seed_key("bwd_fp16_d64"))

    # Asking for more keeps every batch that was there, so nothing is compiled again.
    for count in range(len(FEATURES)):
        before = batch_keys(["bf16"], [128], FEATURES[:count])
        after = batch_keys(["bf16", "fp16"], [96, 128], FEATURES[:count + 1])
        asserts.equals(env, [], [key for key in before if key not in after])
    return unittest.end(env)

keys_test = unittest.make(_keys_impl)

def _batch_inputs_impl(ctx):
    env = analysistest.begin(ctx)
    own_sources = {}
    for action in analysistest.target_actions(env):
        if action.outputs.to_list()[0].basename.partition(".")[0] == "fwd_bf16_d128":
            own_sources |= {file.path: None for file in action.inputs.to_list() if file.is_source and file.owner.workspace_name == ctx.label.workspace_name}
    asserts.equals(env, ["kernels/private/" + name for name in ["ck/fp16_range.h", "ck/launch.h", "ck/launch_forward.h", "ck/rdna3_wmma.h", "value_norms.h"]], sorted(own_sources))
    return analysistest.end(env)

# No file of the C ABI or of selection is an input of a kernel compile.
batch_inputs_test = analysistest.make(_batch_inputs_impl)

def _batch_commands_impl(ctx):
    env = analysistest.begin(ctx)
    commands = {action.outputs.to_list()[0].short_path.partition("/batches/")[2]: " ".join(action.argv or []) for action in analysistest.target_actions(env)}
    for output, header in {
        "gfx90a/bwd_bf16_d64.hsaco": "gfx90a/bwd.pch",
        "gfx942/bwd_bf16_d64_dropout.hsaco": "gfx942/bwd_bf16_d64_padded.pch",
        "gfx942/fwd_splitkv_fp16_d32.hsaco": "gfx942/fwd.pch",
        "rdna/fwd_fp16_d32_alibi.o": "host/fwd.pch",
    }.items():
        asserts.true(env, "/batches/" + header in commands[output], "{} does not start from {}".format(output, header))
    for output, expected in {
        "gfx1201/fwd_bf16_d128": [True, False],
        "gfx90a/bwd_bf16_d128": [True, False],
        "gfx90a/fwd_bf16_d128": [False, True],
        "gfx90a/fwd_bf16_d128_softcap": [False, False],
        "gfx90a/fwd_bf16_d64": [True, False],
        "gfx90a_upstream/fwd_bf16_d128": [True, False],
    }.items():
        command = commands[output + ".hsaco"]
        asserts.equals(env, expected, ["-enable-post-misched=0" in command, "iterative-minreg" in command], output)
    return analysistest.end(env)

# Each batch gets its own precompiled header and its own scheduling.
batch_commands_test = analysistest.make(_batch_commands_impl)
