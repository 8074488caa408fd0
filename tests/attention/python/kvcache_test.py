"""flash_attn_with_kvcache."""

import pytest
import torch
from flash_attn import flash_attn_with_kvcache
from reference import assert_close, attention, int32, randn

LENGTHS = int32(17, 130)


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def attend_to_cache(q, k_cache, v_cache, lengths, **options):
    sequences = zip(q, k_cache, v_cache, lengths)
    return torch.stack([attention(q, k[:n], v[:n], **options) for q, k, v, n in sequences])


def appended(cache, new):
    cache = cache.clone()
    for row, length, rows in zip(cache, LENGTHS, new):
        row[length : length + len(rows)] = rows
    return cache


def rotated(x, cos, sin, interleaved):
    positions = LENGTHS[:, None] + torch.arange(x.shape[1])
    cos, sin = cos[positions, None].double(), sin[positions, None].double()
    pairs = torch.arange(cos.shape[-1])
    first, second = (2 * pairs, 2 * pairs + 1) if interleaved else (pairs, pairs + len(pairs))
    x = x.double()
    a, b = x[..., first], x[..., second]
    x[..., first], x[..., second] = a * cos - b * sin, a * sin + b * cos
    return x


def test_a_negative_length_pads_the_batch():
    q, new = randn(2, 1, 2), randn(2, 1, 2)
    k_cache, v_cache = randn(2, 140, 2), randn(2, 140, 2)
    wanted_k, wanted_v = appended(k_cache, new), appended(v_cache, new)
    wanted_k[0], wanted_v[0] = k_cache[0], v_cache[0]
    out = flash_attn_with_kvcache(q, k_cache, v_cache, new, new, cache_seqlens=int32(-1, 130))
    assert not out[0].any()
    assert_close(out[1], attention(q[1], wanted_k[1, :131], wanted_v[1, :131]))
    assert torch.equal(k_cache, wanted_k) and torch.equal(v_cache, wanted_v)


@pytest.mark.parametrize("values_first", [False, True])
def test_keys_and_values_in_one_pool(values_first):
    """As in transformers, the two caches are views that start one page apart."""
    q, new, pool = randn(3, 1, 2), randn(3, 1, 2), randn(7, 128, 2)
    k_cache, v_cache = (pool[1:], pool[:-1]) if values_first else (pool[:-1], pool[1:])
    wanted = attention(q[0], *(torch.cat([cache[0, :9], new[0]]) for cache in (k_cache, v_cache)))
    # One's values lie where the other's keys do, if their pages are neighbours.
    table = int32(0, 3, 4)[:, None]
    out = flash_attn_with_kvcache(
        q, k_cache, v_cache, new, new, cache_seqlens=int32(9, 9, 5), block_table=table
    )
    assert_close(out[0], wanted)
    assert out[1:].isnan().all()


@pytest.mark.parametrize("num_splits", [0, 3])
def test_full_cache(num_splits):
    q, k, v = randn(2, 1, 4), randn(2, 300, 2), randn(2, 300, 2)
    out, lse = flash_attn_with_kvcache(q, k, v, num_splits=num_splits, return_softmax_lse=True)
    assert_close(out, attention(q, k, v))
    assert lse.shape == (2, 4, 1) and lse.isfinite().all()


@pytest.mark.parametrize("head_dim", [128, 123])
@pytest.mark.parametrize("options", [{}, {"causal": True, "window_size": (20, -1)}], ids=str)
def test_append(head_dim, options):
    q, k, v = (randn(2, 3, 2, head_dim=head_dim) for _ in range(3))
    caches = [randn(2, 140, 2, head_dim=head_dim) for _ in range(2)]
    expected = appended(caches[0], k), appended(caches[1], v)
    out = flash_attn_with_kvcache(q, *caches, k, v, cache_seqlens=LENGTHS, **options)
    assert all(map(torch.equal, caches, expected))
    assert_close(out, attend_to_cache(q, *expected, LENGTHS + 3, **options))


@pytest.mark.parametrize("interleaved", [False, True])
def test_rotary(interleaved):
    q, k, v = (randn(2, 3, 1) for _ in range(3))
    k_cache, v_cache = randn(2, 140, 1), randn(2, 140, 1)
    angles = 6 * torch.rand(140, 32)
    tables = angles.cos().bfloat16(), angles.sin().bfloat16()
    expected = appended(k_cache, rotated(k, *tables, interleaved)), appended(v_cache, v)
    out = flash_attn_with_kvcache(
        q, k_cache, v_cache, k, v, *tables, LENGTHS, causal=True, rotary_interleaved=interleaved
    )
    assert_close(k_cache, expected[0])
    q = rotated(q, *tables, interleaved)
    assert_close(out, attend_to_cache(q, *expected, LENGTHS + 3, causal=True))


def test_cache_batch_idx():
    q, k, v, rows = randn(2, 1, 2), randn(3, 140, 1), randn(3, 140, 1), int32(2, 0)
    out = flash_attn_with_kvcache(q, k, v, cache_seqlens=LENGTHS, cache_batch_idx=rows)
    assert_close(out, attend_to_cache(q, k[rows], v[rows], LENGTHS))


@pytest.mark.parametrize("page_size", [16, 128])
def test_paged(page_size):
    pages = 512 // page_size
    q, k, v = randn(2, 1, 2), randn(pages, page_size, 1), randn(pages, page_size, 1)
    table = torch.randperm(pages).int().view(2, -1)
    out = flash_attn_with_kvcache(q, k, v, cache_seqlens=LENGTHS, block_table=table)
    assert_close(out, attend_to_cache(q, k[table].flatten(1, 2), v[table].flatten(1, 2), LENGTHS))


def test_leftpad():
    q, k, v = randn(2, 1, 2), randn(2, 140, 1), randn(2, 140, 1)
    out = flash_attn_with_kvcache(q, k, v, cache_seqlens=LENGTHS, cache_leftpad=int32(9, 9))
    assert_close(out, attend_to_cache(q, k[:, 9:], v[:, 9:], LENGTHS - 9))


@pytest.mark.parametrize("key_dim, value_dim", [(40, 40), (96, 64), (128, 59)])
def test_smaller_heads(key_dim, value_dim):
    q, k, v = (randn(2, 3, 2, head_dim=size) for size in (key_dim, key_dim, value_dim))
    caches = [randn(2, 140, 2, head_dim=size) for size in (key_dim, value_dim)]
    expected = appended(caches[0], k), appended(caches[1], v)
    out = flash_attn_with_kvcache(q, *caches, k, v, cache_seqlens=LENGTHS)
    assert all(map(torch.equal, caches, expected))
    assert_close(out, attend_to_cache(q, *expected, LENGTHS + 3))


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
@pytest.mark.parametrize("appends", [False, True])
def test_compiles_as_one_graph(appends, backend):
    q, new = randn(2, 1, 2).detach(), [randn(2, 1, 1).detach()] * 2 * appends
    caches = [randn(2, 140, 1).detach() for _ in range(2)]
    expected = [appended(cache, new[0]) if appends else cache.clone() for cache in caches]

    def step(q, *rows):
        return 2 * flash_attn_with_kvcache(q, *rows, cache_seqlens=LENGTHS, causal=True)

    out = torch.compile(step, fullgraph=True, backend=backend)(q, *caches, *new)
    assert all(map(torch.equal, caches, expected))
    assert_close(out, 2 * attend_to_cache(q, *expected, LENGTHS + appends))
