"""Sinks, narrower values, and head sizes that the wheel has no instance of."""

import flash_attn
import pytest
import torch
from flash_attn_rocm import functional
from reference import assert_close, assert_close_with_gradients, attention, distances, int32, randn


def with_sinks(q, k, v, sinks):
    """A sink is one more key, with its score and a value of zero."""
    scores = torch.einsum("bqhd,bkhd->bhqk", q.double(), k.double()) * q.shape[-1] ** -0.5
    scores = scores.masked_fill(distances(q, k) > 0, -torch.inf)
    column = sinks.double()[:, None, None].expand(*scores.shape[:-1], 1)
    weights = torch.cat([scores, column], -1).softmax(-1)[..., :-1]
    return torch.einsum("bhqk,bkhd->bqhd", weights, v.double())


@pytest.mark.parametrize("packed", [False, True])
def test_sinks_train(packed):
    qkv = [randn(1, 70, 2, head_dim=size) for size in (59, 59, 20)]
    sinks = torch.tensor([3.0, 0.5], dtype=torch.bfloat16, requires_grad=True)
    varlen = (int32(0, 70), int32(0, 70), 70, 70) if packed else None
    inputs = [x[0] for x in qkv] if packed else qkv
    out = functional.attention(*inputs, sinks=sinks, causal=True, varlen=varlen)
    assert_close_with_gradients(out.view(1, 70, 2, 20), with_sinks(*qkv, sinks), [*qkv, sinks])


@torch.no_grad()
def test_sinks_decode():
    q, k, v, sinks = randn(1, 1, 2), randn(1, 40, 2), randn(1, 40, 2), torch.tensor([3.0, 0.5])
    assert_close(
        functional.attention_with_kvcache(q, k, v, sinks=sinks), with_sinks(q, k, v, sinks)
    )


@pytest.mark.parametrize("key_dim, value_dim", [(96, 96), (128, 64), (100, 68), (96, 20)])
def test_upstreams_functions_train_at_any_head_sizes(key_dim, value_dim):
    qkv = [randn(1, 40, 2, head_dim=size) for size in (key_dim, key_dim, value_dim)]
    assert_close_with_gradients(flash_attn.flash_attn_func(*qkv), attention(*qkv), qkv)
    out = flash_attn.flash_attn_varlen_func(*(x[0] for x in qkv), *[int32(0, 40)] * 2, 40, 40)
    assert_close_with_gradients(out[None], attention(*qkv), qkv)
