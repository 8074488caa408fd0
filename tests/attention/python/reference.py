"""PyTorch's own attention in float64, in flash_attn's layout."""

import torch

HEAD_DIM = 128


def randn(*shape, head_dim=HEAD_DIM):
    return torch.randn(*shape, head_dim, dtype=torch.bfloat16).requires_grad_()


def int32(*values):
    return torch.tensor(values, dtype=torch.int32)


def distances(q, k):
    """Each key's position less the query's own, which aligns the last query with the last key."""
    seqlen_q, seqlen_k = q.shape[-3], k.shape[-3]
    return torch.arange(seqlen_k) - torch.arange(seqlen_k - seqlen_q, seqlen_k)[:, None]


def attention(q, k, v, causal=False, window_size=(-1, -1), softmax_scale=None):
    distance = distances(q, k)
    left, right = window_size[0], 0 if causal else window_size[1]
    visible = ((distance >= -left) | (left < 0)) & ((distance <= right) | (right < 0))
    k, v = (x.repeat_interleave(q.shape[-2] // x.shape[-2], dim=-2) for x in (k, v))
    q, k, v = (x.double().transpose(-2, -3) for x in (q, k, v))
    out = torch.nn.functional.scaled_dot_product_attention(q, k, v, visible, scale=softmax_scale)
    return out.transpose(-2, -3)


def adjusted_attention(q, k, v, adjust=lambda scores: scores, kept=1, *, scale):
    """`adjust` changes the scaled scores, and `kept` multiplies their softmax."""
    scores = adjust(scale * torch.einsum("bqhd,bkhd->bhqk", q.double(), k.double()))
    return torch.einsum("bhqk,bkhd->bqhd", scores.softmax(-1) * kept, v.double())


def varlen_attention(q, k, v, cu_q, cu_k, **options):
    qs, ks, vs = (x.split(cu.diff().tolist()) for x, cu in ((q, cu_q), (k, cu_k), (v, cu_k)))
    return torch.cat([attention(*sequence, **options) for sequence in zip(qs, ks, vs)])


def assert_close(actual, expected):
    """Allows four roundings of the largest value."""
    limit = 2 * torch.finfo(actual.dtype).eps * expected.abs().max().item()
    torch.testing.assert_close(actual.double(), expected.double(), rtol=0, atol=limit)


def assert_close_with_gradients(actual, expected, inputs):
    assert_close(actual, expected)
    dout = torch.randn_like(actual)
    found = torch.autograd.grad(actual, inputs, dout)
    wanted = torch.autograd.grad(expected, inputs, dout.double())
    for pair in zip(found, wanted):
        assert_close(*pair)
