"""Compares every pass and feature that the wheel holds with attention in float64 on the CPU."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor

from flash_attn_rocm import _build, _forward, functional
from flash_attn_rocm._kernel_set import Need

DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}

_LENGTH, _HEADS, _PAGE, _SOFTCAP, _DROPOUT = 144, 2, 16, 2.0, 0.25

# Each result, and what it should be.
_Pairs = Iterator[tuple[Tensor, Tensor]]


def _reference(q: Tensor, k: Tensor, v: Tensor, kept: Any = 1, **options: Any) -> Tensor:
    """Is causal attention with one head of keys."""
    q, k, v = (x.cpu().double() for x in (q, k, v))
    scores = torch.einsum("bqhd,bkd->bhqk", q, k[:, :, 0]) * q.shape[-1] ** -0.5
    distance = torch.arange(k.shape[1]) - torch.arange(k.shape[1])[-q.shape[1] :, None]
    if "softcap" in options:
        scores = options["softcap"] * torch.tanh(scores / options["softcap"])
    if "alibi_slopes" in options:
        scores = scores + options["alibi_slopes"].cpu()[:, None, None] * distance
    scores = scores.masked_fill(distance > 0, -torch.inf)
    total = scores.exp().sum(-1, keepdim=True)
    if "sinks" in options:
        total = total + options["sinks"].cpu().double().exp()[:, None, None]
    return torch.einsum("bhqk,bkd->bqhd", scores.exp() / total * kept, v[:, :, 0])


class _Checks:
    """The checks of one type and head size."""

    def __init__(self, device: torch.device, need: Need) -> None:
        self.device, self.features = device, need.features
        self.random = torch.Generator().manual_seed(0)
        self.dtype = DTYPES[need.dtypes[0]]
        self.qkv = [self.draw(1, _LENGTH, heads, need.head_dim) for heads in (_HEADS, 1, 1)]

    def draw(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.random).to(self.device, self.dtype)

    def integers(self, values: Any) -> Tensor:
        return torch.tensor(values, dtype=torch.int32, device=self.device)

    def all(self) -> Iterator[tuple[str, Callable[[], _Pairs]]]:
        has = self.features.__contains__
        variants: dict[str, dict[str, Any]] = {"sinks": {"sinks": self.draw(_HEADS).float() + 2}}
        if has("softcap"):
            variants["softcap"] = {"softcap": _SOFTCAP}
        if has("alibi"):
            variants["alibi"] = {"alibi_slopes": self.draw(_HEADS).float().abs() / 8}
        yield "causal forward", self.forward
        if has("backward"):
            yield "backward", self.batch
        for name, options in variants.items():
            yield name, functools.partial(self.batch, **options)
        for name, check in {"varlen": self.packed, "kvcache": self.decode}.items():
            if has(name):
                yield name, check
        if has("dropout"):
            yield "dropout", self.dropout
        if has("deterministic"):
            yield "deterministic", functools.partial(self.batch, deterministic=True)
        if self.device.type == "cuda":
            yield "graph on a side stream", self.graph

    def trained(self, ours: Callable[..., Tensor], exact: Callable[..., Tensor]) -> _Pairs:
        inputs = [x.detach().requires_grad_("backward" in self.features) for x in self.qkv]
        out, expected = ours(*inputs), exact(*inputs)
        yield out, expected
        if out.requires_grad:
            dout = self.draw(*out.shape)
            wanted = torch.autograd.grad(expected, inputs, dout.cpu().double())
            yield from zip(torch.autograd.grad(out, inputs, dout), wanted)

    def forward(self) -> _Pairs:
        yield functional.attention(*self.qkv, causal=True), _reference(*self.qkv)

    def batch(self, **options: Any) -> _Pairs:
        ours = functools.partial(functional.attention, causal=True, **options)
        return self.trained(ours, functools.partial(_reference, **options))

    def packed(self) -> _Pairs:
        lengths = [7, _LENGTH - 7]
        offsets = self.integers([0, 7, _LENGTH])
        varlen = (offsets, offsets, _LENGTH, _LENGTH)
        return self.trained(
            lambda *qkv: functional.attention(*(x[0] for x in qkv), causal=True, varlen=varlen),
            lambda *qkv: torch.cat(
                [_reference(*part)[0] for part in zip(*(x.split(lengths, 1) for x in qkv))]
            ),
        )

    def decode(self) -> _Pairs:
        last = [x[:, -1:] for x in self.qkv]
        pages = list(reversed(range(_LENGTH // _PAGE)))
        paged = [x.view(len(pages), _PAGE, 1, -1).flip(0) for x in self.qkv[1:]]
        whole = [x.clone() for x in self.qkv[1:]]
        for caches, table in (whole, None), (paged, self.integers([pages])):
            for cache in caches:
                cache[0, -1] = 0  # The last token, in both layouts.
            out = functional.attention_with_kvcache(
                last[0],
                *caches,
                *last[1:],
                cache_seqlens=self.integers([_LENGTH - 1]),
                block_table=table,
            )
            yield out, _reference(last[0], *self.qkv[1:])

    def dropout(self) -> _Pairs:
        q, k, v = self.qkv
        options = (_DROPOUT, q.shape[-1] ** -0.5, True, -1, -1, 0.0, True, None)
        torch.manual_seed(0)
        drawn = _forward.fwd(q, k, v, None, None, *options)[2].cpu()
        kept = (drawn <= int(255 * (1 - _DROPOUT))) / (1 - _DROPOUT)
        torch.manual_seed(0)  # So that the next call draws the same.
        ours = functools.partial(functional.attention, causal=True, dropout_p=_DROPOUT)
        return self.trained(ours, functools.partial(_reference, kept=kept))

    def graph(self) -> _Pairs:
        inputs = [torch.zeros_like(x) for x in self.qkv]
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            out = functional.attention(*inputs, causal=True)
        for captured, values in zip(inputs, self.qkv):
            captured.copy_(values)
        graph.replay()
        yield out, _reference(*self.qkv)


def _relative_error(found: Tensor, wanted: Tensor) -> Tensor:
    found, wanted = (x.detach().cpu().double() for x in (found, wanted))
    return (found - wanted).abs().max() / wanted.abs().max()


def run(device: torch.device) -> Iterator[tuple[bool, str]]:
    """Yields whether each check passed, and a line that says so."""
    for need in _build.kernels().needs():
        checks = _Checks(device, need)
        limit = 2 * torch.finfo(checks.dtype).eps  # Four roundings of the largest value.
        for name, check in checks.all():
            case = f"{name}, {need.dtypes[0]}, head size {need.head_dim}"
            try:
                error = float(torch.stack([_relative_error(*pair) for pair in check()]).max())
            except RuntimeError as failure:
                yield False, f"FAILED: {case}: {failure}"
                continue
            if error <= limit:
                yield True, f"passed: {case} (off by {error:.2g})"
            else:
                yield False, f"FAILED: {case} is off by {error:.2g}, more than {limit:.2g}"
