"""Soft cap, ALiBi, dropout and the deterministic backward pass, which need the wide kernels."""

from functools import partial

import flash_attn
import flash_attn_2_cuda
import pytest
import torch
from flash_attn_rocm import _abi, _options
from reference import (
    adjusted_attention,
    assert_close,
    assert_close_with_gradients,
    distances,
    int32,
)

SCALE = 32**-0.5
attention = partial(adjusted_attention, scale=SCALE)


@pytest.fixture
def qkv():
    return [torch.randn(1, 40, 2, 32, dtype=torch.float16, requires_grad=True) for _ in range(3)]


def test_softcap(qkv):
    # This set's split-KV kernels serve only head sizes that need padding.
    qkv = [x[..., :24].contiguous() for x in qkv]
    options = {"softcap": 0.5, "softmax_scale": SCALE}
    expected = attention(*qkv, lambda scores: 0.5 * torch.tanh(scores / 0.5))
    assert_close(flash_attn.flash_attn_func(*qkv, **options), expected)
    assert_close(flash_attn.flash_attn_with_kvcache(*qkv, **options), expected)
    packed, cu = (x[0] for x in qkv), int32(0, 40)
    out = flash_attn.flash_attn_varlen_func(*packed, cu, cu, 40, 40, **options)
    assert_close(out, expected[0])


def test_softcap_trains(qkv):
    out = flash_attn.flash_attn_func(*qkv, softcap=0.5)
    expected = attention(*qkv, lambda scores: 0.5 * torch.tanh(scores / 0.5))
    assert_close_with_gradients(out, expected, qkv)


def test_alibi(qkv):
    slopes = torch.tensor([0.5, 0.1])
    bias = slopes[:, None, None] * distances(*qkv[:2]).abs()
    out = flash_attn.flash_attn_func(*qkv, alibi_slopes=slopes)
    assert_close_with_gradients(out, attention(*qkv, lambda scores: scores - bias), qkv)


def test_deterministic(qkv):
    out = flash_attn.flash_attn_func(*qkv, deterministic=True)
    assert_close_with_gradients(out, attention(*qkv), qkv)


@pytest.mark.parametrize("varlen", [False, True])
def test_backward_drops_what_forward_dropped(qkv, varlen):
    function, arguments, cu = flash_attn.flash_attn_func, qkv, int32(0, 40)
    # The one variable-length kernel with dropout in this set also has ALiBi.
    slopes = torch.zeros(2) if varlen else None
    if varlen:
        function, arguments = (
            flash_attn.flash_attn_varlen_func,
            (*(x[0] for x in qkv), cu, cu, 40, 40),
        )
    out, _, random_bytes = function(
        *arguments, dropout_p=0.25, alibi_slopes=slopes, return_attn_probs=True
    )
    kept = (random_bytes <= int(255 * 0.75)).double()
    assert 0.7 < kept.mean() < 0.8
    assert_close_with_gradients(out.view_as(qkv[0]), attention(*qkv, kept=kept / 0.75), qkv)


def test_dropout_follows_the_generator(qkv):
    def dropped(generator=None):
        options = (None, None, 0.5, SCALE, False, -1, -1, 0.0, True, generator)
        return flash_attn_2_cuda.fwd(*qkv, *options)[2]

    torch.manual_seed(1)
    first, second = dropped(), dropped()
    assert not torch.equal(first, second)
    torch.manual_seed(1)
    assert torch.equal(dropped(torch.Generator().manual_seed(1)), first)
    assert torch.equal(dropped(), first)


def test_dropout_reads_nothing_on_the_host(qkv):
    """Meta tensors have no values, as none can be read during graph capture."""
    rng_state = _options.set_dropout(_abi.Dropout(), 0.5, qkv[0].to("meta"), None)
    assert rng_state.is_meta and rng_state.shape == (2,)
