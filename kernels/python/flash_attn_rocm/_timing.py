"""Times causal attention beside PyTorch's own, in the same run."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Iterator

import torch
from torch import Tensor

from flash_attn_rocm import _build, _device, _self_test, functional

_HEADS = 16
_LENGTHS = (128, 1024, 4096)
# A sample takes at least this long. Once a single call does, no longer length is tried.
_SAMPLE_SECONDS = 0.02


def _ours(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return functional.attention(*(x.transpose(1, 2) for x in (q, k, v)), causal=True).transpose(
        1, 2
    )


def _pytorchs(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)


def _step(attend: Callable[..., Tensor], qkv: list[Tensor]) -> None:
    out = attend(*qkv)
    if out.requires_grad:
        torch.autograd.grad(out, qkv, out.detach())


def _seconds(device: torch.device, call: Callable[[], None]) -> float:
    """Returns the time of one call, from the best of three samples after a warm-up."""

    def sample(calls: int) -> float:
        _device.synchronize(device)
        start = time.perf_counter()
        for _ in range(calls):
            call()
        _device.synchronize(device)
        return time.perf_counter() - start

    call()
    calls = 1
    while (first := sample(calls)) < _SAMPLE_SECONDS:
        calls *= 2
    return min(first, sample(calls), sample(calls)) / calls


def run(device: torch.device) -> Iterator[str]:
    kernels = _build.kernels()
    dtype = kernels.dtypes[0]
    head_dim = min(kernels.head_dims, key=lambda size: abs(size - 128))
    passes = {"forward": False}
    if "backward" in kernels.features:
        passes["forward and backward"] = True
    for name, trains in passes.items():
        for length in _LENGTHS:
            shape = (3, 1, _HEADS, length, head_dim)
            drawn = torch.randn(shape, dtype=_self_test.DTYPES[dtype], device=device)
            qkv = [x.detach().requires_grad_(trains) for x in drawn]
            ours, theirs = (
                _seconds(device, functools.partial(_step, attend, qkv))
                for attend in (_ours, _pytorchs)
            )
            yield (
                f"{name}, {dtype}, {_HEADS} heads of size {head_dim}, length {length}: "
                f"{ours * 1e3:.3f} ms, and PyTorch's {theirs * 1e3:.3f} ms"
            )
            if ours > _SAMPLE_SECONDS:
                break
