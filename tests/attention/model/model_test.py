"""A real language model gives eager attention's logits with this wheel, on the emulator.

The rule is that of the kernels' tests: measured against float32, the error is at most twice that of
eager attention in bf16.
"""

import functools
from unittest import mock

import cpu_device
import pytest
import torch
import transformers
from transformers.generation.continuous_batching import initialization

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
PROMPTS = ["The capital of France is", "Water boils at 100 degrees Celsius, and it freezes at"]
NEW_TOKENS = 4
LAYERS = 30


def load(attention, dtype):
    return transformers.AutoModelForCausalLM.from_pretrained(
        MODEL, revision=REVISION, attn_implementation=attention, dtype=dtype
    )


@pytest.fixture(scope="module")
def flash():
    return load("flash_attention_2", torch.bfloat16)


@pytest.fixture(scope="module")
def eager():
    return load("eager", torch.float32), load("eager", torch.bfloat16)


def tokenize(prompts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    return tokenizer(prompts, padding=True, padding_side="left", return_tensors="pt")


@torch.no_grad()
def logits_of(model, tokens, mask):
    positions = (mask.cumsum(1) - 1).clamp(min=0)
    return model(tokens, attention_mask=mask, position_ids=positions).logits.float()


def assert_within_bf16_error(logits, exact, baseline):
    # The mean too, since one token's error, which is not attention's, can far exceed the others'.
    for measure in (torch.max, torch.mean):
        error, eager_error = (measure((values - exact).abs()) for values in (logits, baseline))
        print(f"{measure.__name__} error {error:.3f}; eager attention's in bf16 {eager_error:.3f}")
        assert error <= 2 * eager_error


def assert_ran(mode, count):
    """Since the latest call, our forward kernel ran `count` times, and no other."""
    prefix = f"fmha_fwd_d64_bf16_{mode}"
    assert [name[: len(prefix)] for name in cpu_device.launched] == [prefix] * count
    cpu_device.launched.clear()


def test_padded_batch(flash, eager):
    batch = tokenize(PROMPTS)
    tokens, mask = batch["input_ids"], batch["attention_mask"]
    assert not mask.all()
    logits = [logits_of(model, tokens, mask)[mask.bool()] for model in (flash, *eager)]
    assert_ran("group", LAYERS)
    assert_within_bf16_error(*logits)


@pytest.mark.parametrize("prompts, mode", [(PROMPTS, "group"), (PROMPTS[:1], "batch")])
def test_generate(flash, eager, prompts, mode):
    batch = tokenize(prompts)
    result = flash.generate(
        **batch,
        do_sample=False,
        min_new_tokens=NEW_TOKENS,
        max_new_tokens=NEW_TOKENS,
        output_logits=True,
        return_dict_in_generate=True,
    )
    assert_ran(mode, LAYERS * NEW_TOKENS)
    # Eager attention scores the same tokens, so that a near tie cannot send the two apart.
    mask = torch.nn.functional.pad(batch["attention_mask"], (0, NEW_TOKENS - 1), value=1)
    expected = [
        logits_of(model, result.sequences[:, :-1], mask)[:, -NEW_TOKENS:] for model in eager
    ]
    assert_within_bf16_error(torch.stack(result.logits, 1), *expected)


@pytest.fixture
def batching_as_on_a_gpu(monkeypatch):
    """transformers decodes through page tables only where it sees a GPU, and then pins its memory."""
    name = "ensure_decode_fast_path_is_available"
    sees_a_gpu = mock.patch("torch.cuda.is_available", new=lambda: True)
    monkeypatch.setattr(initialization, name, sees_a_gpu(getattr(initialization, name)))

    def unpinned(make, *shape, pin_memory=False, **options):
        return make(*shape, **options)

    for make in ("empty", "zeros"):
        monkeypatch.setattr(torch, make, functools.partial(unpinned, getattr(torch, make)))


def test_generate_and_generate_batch_give_eager_attentions_tokens(
    flash, eager, batching_as_on_a_gpu
):
    prompts = [tokenize([prompt])["input_ids"] for prompt in PROMPTS]
    greedy = transformers.GenerationConfig(
        max_new_tokens=NEW_TOKENS, do_sample=False, eos_token_id=-1
    )

    def generate(model):
        return [
            model.generate(x, generation_config=greedy)[0, -NEW_TOKENS:].tolist() for x in prompts
        ]

    wanted = generate(eager[1])
    assert generate(flash) == wanted
    cpu_device.launched.clear()
    results = flash.generate_batch(
        [x[0].tolist() for x in prompts],
        generation_config=greedy,
        continuous_batching_config=transformers.ContinuousBatchingConfig(
            num_blocks=8, max_batch_tokens=64, max_requests_per_batch=4
        ),
        progress_bar=False,
    )
    assert [result.generated_tokens for result in results.values()] == wanted
    assert any("_pagedkv" in name for name in cpu_device.launched)
    cpu_device.launched.clear()
