"""Calls that cannot run say why, and run nothing."""

import cpu_device
import flash_attn
import flash_attn_2_cuda
import pytest
import torch
from flash_attn_rocm.functional import attention
from reference import int32, randn

Q = randn(1, 4, 2).detach()
CU = int32(0, 4)


def fwd(q=Q, k=Q, out=None, p_dropout=0.0, return_softmax=False):
    flash_attn_2_cuda.fwd(
        q, k, k, out, None, p_dropout, 0.1, False, -1, -1, 0.0, return_softmax, None
    )


def varlen(cu=CU, longest=4, **options):
    flash_attn.flash_attn_interface._flash_attn_varlen_forward(
        Q[0], Q[0], Q[0], cu, CU, longest, 4, 0.0, 0.1, False, **options
    )


def backward(softcap=0.0, deterministic=False):
    options = (None, 0.0, 0.1, False, -1, -1, softcap, deterministic, None, None)
    flash_attn_2_cuda.bwd(Q, Q, Q, Q, Q, torch.zeros(1, 2, 4), None, None, None, *options)


def kvcache(**options):
    flash_attn.flash_attn_with_kvcache(Q, Q, Q, **options)


WIDE = randn(1, 4, 2, head_dim=192).detach()

# What each lacks, and the setting that pip must get.
MISSING = {
    "dtypes=bf16,fp16 ": lambda: fwd(Q.half(), Q.half()),
    "head_dims=128,192": lambda: fwd(WIDE, WIDE),
    "features=backward,dropout,kvcache,varlen ": lambda: fwd(p_dropout=0.1),
    "features=backward,kvcache,softcap,varlen ": lambda: flash_attn.flash_attn_func(
        Q, Q, Q, softcap=30.0
    ),
    "features=alibi,backward,": lambda: kvcache(alibi_slopes=torch.ones(2)),
    "features=backward,deterministic,": lambda: backward(deterministic=True),
    "features=backward,dropout@192,kvcache": lambda: fwd(WIDE, WIDE, p_dropout=0.1),
    "bwd kernel.*softcap": lambda: backward(softcap=30.0),
}

INVALID = {
    "no fp32 kernels": lambda: fwd(Q.float(), Q.float()),
    "k is of torch.float64": lambda: fwd(k=Q.double()),
    "k is on meta, but q is on cpu": lambda: fwd(k=Q.to("meta")),
    r"q has shape \[4, 2, 128\], but must have 4 dimensions": lambda: fwd(Q[0]),
    "out has 5 dimensions": lambda: fwd(out=Q[None]),
    "out has shape": lambda: fwd(Q[:, :1], Q[:, :, :1], out=Q.clone()),
    "out overlaps q": lambda: fwd(out=Q),
    "k is misaligned": lambda: fwd(k=randn(1, 4, 2, head_dim=136)[..., 1:129]),
    "return_softmax needs p_dropout": lambda: fwd(return_softmax=True),
    "probability": lambda: fwd(p_dropout=-0.5),
    "cu_seqlens_q is of int64": lambda: varlen(cu=CU.long()),
    "max_seqlen_q and max_seqlen_k are 4294967300": lambda: varlen(longest=2**32 + 4),
    "leftpad_k is not supported": lambda: varlen(leftpad_k=int32(1)),
    "v has shape": lambda: flash_attn.flash_attn_func(Q, Q, WIDE),
    "head sizes 123, 124 and 124": lambda: attention(Q[..., :123], Q[..., :124], Q[..., :124]),
    "num_splits": lambda: kvcache(num_splits=2**32 + 1),
}


@pytest.mark.parametrize("addition", MISSING)
def test_missing_kernel(addition):
    with pytest.raises(RuntimeError, match=f"wheel was built without .*{addition}") as raised:
        MISSING[addition]()
    assert "run `pip install --no-cache-dir . -C archs=gfx90a -C dtypes=" in str(raised.value)


@pytest.mark.parametrize("message", INVALID)
def test_invalid_call(message):
    with pytest.raises(RuntimeError, match=message):
        INVALID[message]()
    assert not cpu_device.launched
