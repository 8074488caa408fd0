"""The default wheel runs and trains each family of models, as the status page says.

Against eager attention in float64, the error in norm is at most twice that of eager attention in bf16.
"""

import json
from pathlib import Path

import cpu_device
import families
import flash_attn_rocm.transformers
import pytest
import torch
import transformers
from flash_attn_rocm import _build, _models

OURS = flash_attn_rocm.transformers.NAME
STATUS = (Path(__file__).parents[3] / "docs/status.md").read_text()


def output_and_gradient(model):
    out = families.outputs(model).double()
    (out * torch.linspace(-1, 1, out.shape[-1])).sum().backward()
    gradients = {name: x.grad for name, x in model.named_parameters() if x.grad is not None}
    sinks = [x for name, x in gradients.items() if name.endswith("sinks")]
    groups = [[out], gradients.values()] + [sinks] * bool(sinks)
    return [torch.cat([x.double().flatten() for x in group]) for group in groups]


def assert_within_bf16_error(compute, family, attention):
    runs = [(attention, torch.bfloat16), ("eager", torch.bfloat16), ("eager", torch.float64)]
    for ours, baseline, exact in zip(
        *(compute(families.create(family, *run).eval()) for run in runs)
    ):
        assert (ours - exact).norm() <= 2 * (baseline - exact).norm()
        assert (ours - exact).norm() <= 0.1 * exact.norm()


def passes():
    found = {name.split("_")[1] for name in cpu_device.launched}
    cpu_device.launched.clear()
    return found


@pytest.mark.parametrize("family", families.CONFIGS)
def test_family(family):
    attention = OURS if family == "gpt-oss" else "flash_attention_2"
    cpu_device.launched.clear()
    assert_within_bf16_error(output_and_gradient, family, attention)
    assert passes() == {"fwd", "bwd"}

    model = families.create(family, attention, torch.bfloat16)
    (need,) = set(_models.needs_of(json.loads(model.config.to_json_string()), trains=True).values())
    assert _build.kernels().serves(need)
    assert all(x.isfinite().all() for x in output_and_gradient(model.train()))
    for feature, trait in {"dropout": "_dropout", "softcap": "_logits"}.items():
        assert any(trait in name for name in cpu_device.launched) == (feature in need.features)

    extras = ", ".join(f"`{name}`" for name in sorted(need.features & {"dropout", "softcap"}))
    assert f"| {family} | {need.head_dim} | {extras or 'None'} | `{attention}` |" in STATUS


def test_the_page_lists_no_other_family():
    table = STATUS.partition("| Family |")[2].partition("\n\n")[0].splitlines()[2:]
    assert [row.split(" | ")[0].removeprefix("| ") for row in table] == list(families.CONFIGS)


@pytest.mark.parametrize(
    "family", ["Gemma 2", "DeepSeek-V3", "ModernBERT", "Whisper", "Qwen2.5-VL's tower"]
)
def test_our_interface_serves_models_without_sinks_too(family):
    assert_within_bf16_error(output_and_gradient, family, OURS)


def test_our_interface_keeps_packed_sequences_apart():
    tokens = torch.randint(3, 99, (2, 20), generator=torch.Generator().manual_seed(0))
    positions = torch.cat([torch.arange(13), torch.arange(7)])[None]

    def compute(model):
        if model.config._attn_implementation == OURS:
            return [model(tokens, position_ids=positions, use_cache=False)[0].double()]
        return [torch.cat([model(part)[0] for part in tokens.split(13, 1)], 1).double()]

    assert_within_bf16_error(compute, "gpt-oss", OURS)


def test_our_interface_refuses_chunked_attention():
    config = families.text(
        "llama4_text",
        64,
        head_dim=64,
        attention_chunk_size=8,
        num_local_experts=1,
        intermediate_size_mlp=32,
    )
    model = transformers.AutoModel.from_config(
        config, attn_implementation=OURS, dtype=torch.bfloat16
    )
    with pytest.raises(RuntimeError, match="only causal and sliding masks"):
        families.outputs(model)


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("static", [False, True])
@torch.no_grad()
def test_our_interface_decodes(static, padded):
    tokens = torch.randint(3, 99, (2, 14), generator=torch.Generator().manual_seed(0))
    mask = torch.ones_like(tokens)
    mask[0, :9] = 0

    def compute(model):
        kind = transformers.StaticCache if static else transformers.DynamicCache
        cache = kind(config=model.config, **({"max_cache_len": 20} if static else {}))
        steps = [
            model(
                tokens[:, begin:end],
                attention_mask=mask[:, :end] if padded else None,
                past_key_values=cache,
            )[0][:, -1]
            for begin, end in [(0, 12), (12, 13), (13, 14)]
        ]
        return [torch.stack(steps).double()]

    assert_within_bf16_error(compute, "gpt-oss", OURS)
