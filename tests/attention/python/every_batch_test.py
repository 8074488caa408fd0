"""Calls a kernel of every batch that a ready-made wheel holds."""

import os

import flash_attn
import pytest
import torch
from reference import (
    adjusted_attention,
    assert_close,
    assert_close_with_gradients,
    distances,
    int32,
)

IS_FULL = os.environ["KERNEL_SET"] == "full"
DROPOUT = 0.25
SOFTCAP = 2.0
SLOPES = torch.tensor([0.3, 0.05])

pytestmark = [
    pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str),
    pytest.mark.parametrize("head_dim", [24, 32, 48, 64, 96, 128, 192, 256]),
    pytest.mark.parametrize("feature", ["plain", "softcap"] + ["alibi"] * IS_FULL),
]


def options(feature):
    features = {"plain": {}, "alibi": {"alibi_slopes": SLOPES}, "softcap": {"softcap": SOFTCAP}}
    return {"causal": True, **features[feature]}


def attention(q, k, v, feature, kept=1):
    def adjust(scores):
        if feature == "alibi":
            scores = scores + SLOPES[:, None, None] * distances(q, k)
        if feature == "softcap":
            scores = SOFTCAP * torch.tanh(scores / SOFTCAP)
        return scores.masked_fill(distances(q, k) > 0, -torch.inf)

    for_each_head = (x.double().expand(-1, -1, len(SLOPES), -1) for x in (k, v))
    return adjusted_attention(q, *for_each_head, adjust, kept, scale=q.shape[-1] ** -0.5)


@pytest.fixture
def qkv(dtype, head_dim):
    shapes = [(70, len(SLOPES)), (150, 1), (150, 1)]
    return [torch.randn(1, *shape, head_dim, dtype=dtype, requires_grad=True) for shape in shapes]


def test_packed_sequences_train(qkv, feature):
    bounds = int32(0, 70), int32(0, 150), 70, 150
    out = flash_attn.flash_attn_varlen_func(*(x[0] for x in qkv), *bounds, **options(feature))
    assert_close_with_gradients(out[None], attention(*qkv, feature), qkv)


def test_a_batch_trains(qkv, feature):
    out = flash_attn.flash_attn_func(*qkv, deterministic=True, **options(feature))
    assert_close_with_gradients(out, attention(*qkv, feature), qkv)


def test_dropout_trains(qkv, feature, head_dim):
    if not IS_FULL and (feature != "plain" or head_dim > 64):
        pytest.skip("only the full set has this dropout")
    out, _, random_bytes = flash_attn.flash_attn_func(
        *qkv, dropout_p=DROPOUT, return_attn_probs=True, **options(feature)
    )
    kept = (random_bytes <= int(255 * (1 - DROPOUT))).double()
    assert 0.7 < kept[..., :80].mean() < 0.8  # Every query sees these keys.
    assert_close_with_gradients(out, attention(*qkv, feature, kept / (1 - DROPOUT)), qkv)


def test_a_cache_grows(qkv, feature):
    q, k, v = (x.detach() for x in qkv)
    caches = [torch.cat([x[:, :147], torch.zeros_like(x[:, :9])], dim=1) for x in (k, v)]
    new = [x[:, -3:] for x in (q, k, v)]
    out = flash_attn.flash_attn_with_kvcache(
        new[0], *caches, *new[1:], cache_seqlens=int32(147), num_splits=2, **options(feature)
    )
    assert_close(out, attention(new[0], k, v, feature))
    assert torch.equal(caches[0][:, :150], k) and torch.equal(caches[1][:, :150], v)


def test_small_pages_are_gathered(qkv, feature):
    q, k, v = (x.detach() for x in qkv)
    pools = [x[0, :144].unflatten(0, (9, 16)).flip(0) for x in (k, v)]
    table = torch.arange(9).flip(0).int()[None]
    expected = attention(q, k[:, :139], v[:, :139], feature)
    out = flash_attn.flash_attn_with_kvcache(
        q, *pools, cache_seqlens=int32(139), block_table=table, **options(feature)
    )
    assert_close(out, expected)
    bounds = int32(0, 70), int32(0, 139), 70, 139
    out = flash_attn.flash_attn_varlen_func(
        q[0], *pools, *bounds, block_table=table, **options(feature)
    )
    assert_close(out, expected[0])
