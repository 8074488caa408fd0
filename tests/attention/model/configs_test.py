"""The reader of config.json agrees with the layers that transformers builds, or else refuses."""

import inspect
import json

import pytest
import torch
import transformers
from flash_attn_rocm import _model_types, _models
from transformers.models.auto.modeling_auto import MODEL_MAPPING_NAMES

DEPTHS = ["num_hidden_layers", "depth", "encoder_layers", "decoder_layers"]
SIZES = ["qk_head_dim", "head_dim", "attention_head_size", "head_size"]


def shorten(config):
    for name, value in vars(config).items():
        if isinstance(value, transformers.PreTrainedConfig):
            shorten(value)
        elif name in DEPTHS and isinstance(value, int):
            vars(config)[name] = min(value, 6)


def default_model(kind, name):
    """Returns its config.json, and its layers without weights; or None if it has no flash attention."""
    try:
        model_class = getattr(transformers, name if isinstance(name, str) else name[0])
        if not model_class._supports_flash_attn:
            return None
        config = transformers.CONFIG_MAPPING[kind]()
        saved = json.loads(config.to_json_string())
        shorten(config)
        with torch.device("meta"):
            return saved, model_class(config)
    except Exception:  # noqa: BLE001 - Some defaults make no model, and some need other packages.
        return None


def head_sizes(model):
    for layer in model.modules():
        code = getattr(inspect.unwrap(type(layer).forward), "__code__", None)
        if code and "ALL_ATTENTION_FUNCTIONS" in code.co_names:
            sizes = [size for name in SIZES if (size := getattr(layer, name, None))]
            yield from (size + -size % 8 for size in sizes[:1])


def test_every_model_with_flash_attention():
    right, refused, wrong = [], [], []
    for kind, name in MODEL_MAPPING_NAMES.items():
        config, model = default_model(kind, name) or (None, torch.nn.Module())
        if not (real := set(head_sizes(model))):
            continue
        try:
            read = {need.head_dim for need in _models.needs_of(config, trains=True).values()}
        except _models.ModelError:
            refused.append(kind)
        else:
            (right if real <= read else wrong).append(kind)
    print(f"{len(right)} are read rightly, and {len(refused)} refused")  # For docs/status.md.
    assert not wrong
    assert len(right) > 5 * len(refused)


@pytest.mark.parametrize("kind", _model_types.DEFAULTS)
def test_defaults_are_those_of_the_class(kind):
    config = transformers.CONFIG_MAPPING[kind]()
    defaults = _model_types.DEFAULTS[kind]
    assert {name: getattr(config, name) for name in defaults} == defaults


@pytest.mark.parametrize(
    "name, wanted",
    [
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "bf16, head size 64, backward, kvcache, varlen"),
        ("google-bert/bert-base-uncased", "bf16 or fp16, head size 64, backward, dropout, varlen"),
        ("openai-community/gpt2", "bf16 or fp16, head size 64, backward, dropout, kvcache, varlen"),
        ("openai/whisper-tiny", "bf16 or fp16, head size 64, backward, kvcache, varlen"),
        (
            "sentence-transformers/all-MiniLM-L6-v2",
            "bf16 or fp16, head size 32, backward, dropout, varlen",
        ),
    ],
)
def test_models_on_the_hub(name, wanted):
    assert set(map(str, _models.read(name, trains=True).values())) == {wanted}


def test_a_model_on_the_hub_with_a_learnt_bias():
    with pytest.raises(_models.ModelError, match="relative_attention_num_buckets is 32"):
        _models.read("google-t5/t5-small", trains=False)
