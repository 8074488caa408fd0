"""Configurations in the shapes that publishers save them in."""

import json

import pytest
from flash_attn_rocm import _models

LLAMA = {"hidden_size": 4096, "num_attention_heads": 32, "torch_dtype": "bfloat16"}
SERVING = "kvcache, varlen"

READ = {
    "null head_dim": (LLAMA | {"head_dim": None, "sliding_window": 4096}, [f"128, {SERVING}"]),
    "stated head_dim": (LLAMA | {"head_dim": 64}, [f"64, {SERVING}"]),
    "no multiple of 8": (LLAMA | {"hidden_size": 3200}, [f"104, {SERVING}"]),
    "latent": (
        LLAMA
        | {"head_dim": 64, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128},
        [f"192, {SERVING}"],
    ),
    "Gemma 2's defaults": (LLAMA | {"model_type": "gemma2"}, ["256, kvcache, softcap, varlen"]),
    "no soft cap": (
        LLAMA | {"model_type": "gemma2", "attn_logit_softcapping": None},
        [f"256, {SERVING}"],
    ),
    "Gemma 3's parts": (
        {
            "torch_dtype": "bfloat16",
            "text_config": {"model_type": "gemma3_text", "hidden_size": 2560},
            "vision_config": {"hidden_size": 1152, "num_attention_heads": 16, "dtype": "float16"},
        },
        [f"256, {SERVING}", "72, varlen"],
    ),
    "Qwen2-VL's tower": (
        LLAMA | {"vision_config": {"embed_dim": 1280, "hidden_size": 3584, "num_heads": 16}},
        [f"128, {SERVING}", "80, varlen"],
    ),
    "an audio part": (
        LLAMA | {"audio_config": {"d_model": 1280, "encoder_attention_heads": 20}},
        [f"128, {SERVING}", "64, varlen"],
    ),
    "MPT's ALiBi": (
        {"d_model": 4096, "n_heads": 32, "attn_config": {"alibi": True}, "dtype": "bfloat16"},
        [f"128, alibi, {SERVING}"],
    ),
    "BLOOM's ALiBi": (LLAMA | {"model_type": "bloom"}, [f"128, alibi, {SERVING}"]),
}

REFUSED = {
    "num_attention_heads is missing": {"hidden_size": 64},
    "text_config.num_attention_heads is missing": LLAMA | {"text_config": {"vocab_size": 9}},
    "hidden_size is missing": {"num_attention_heads": 2},
    'num_attention_heads is "32"': LLAMA | {"num_attention_heads": "32"},
    "num_attention_heads is 0": LLAMA | {"num_attention_heads": 0},
    "hidden_size is 4097": LLAMA | {"hidden_size": 4097},
    "head_dim is 512": LLAMA | {"head_dim": 512},
    "global_head_dim is 64": LLAMA | {"global_head_dim": 64},
    "relative_attention is true": LLAMA | {"relative_attention": True},
    'position_embedding_type is "relative_key"': LLAMA
    | {"position_embedding_type": "relative_key"},
    'alibi is "no"': LLAMA | {"alibi": "no"},
    'torch_dtype is "int8"': LLAMA | {"torch_dtype": "int8"},
    "over the limit of 8 deep": json.loads('{"a":' * 20 + "{}" + "}" * 20),
    "no JSON object": [LLAMA],
}


def read(folder, config, encoding="utf-8"):
    (folder / "config.json").write_text(
        json.dumps(config, indent=1), encoding=encoding, newline="\r\n"
    )
    return [
        str(need).removeprefix("bf16, head size ")
        for need in _models.read(str(folder), False).values()
    ]


@pytest.mark.parametrize("name", READ)
def test_reads(tmp_path, name):
    config, wanted = READ[name]
    assert read(tmp_path, config) == wanted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_what_an_editor_saved(tmp_path, encoding):
    assert read(tmp_path, LLAMA, encoding) == read(tmp_path, LLAMA)


@pytest.mark.parametrize("message", REFUSED)
def test_names_the_field(tmp_path, message):
    with pytest.raises(_models.ModelError, match=message):
        read(tmp_path, REFUSED[message])


@pytest.mark.parametrize("model", ["", "./absent", "/absent/model", "a b"])
def test_a_missing_folder_is_not_asked_of_the_hub(model):
    with pytest.raises(_models.ModelError, match="no name on the hub"):
        _models.read(model, trains=False)
