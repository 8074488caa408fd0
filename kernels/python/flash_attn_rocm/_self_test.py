"""Compares the wheel's forward kernels with attention computed on the CPU."""

from __future__ import annotations

from collections.abc import Iterator

import torch

from flash_attn_rocm import _build, _forward

_DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}


def run(device: torch.device) -> Iterator[str]:
    """Yields a line for each type and head size that passes, and raises at one that does not."""
    build = _build.description()
    for dtype in build["dtypes"]:
        for head_dim in build["head_dims"]:
            case = f"causal forward, {dtype}, head size {head_dim}"
            error = _largest_error(device, _DTYPES[dtype], head_dim)
            # Values are below 1, and both the weights and the result are rounded to the type.
            limit = 2 * torch.finfo(_DTYPES[dtype]).eps
            if not error <= limit:
                raise RuntimeError(f"{case} is off by {error:.2g}, more than {limit:.2g}")
            yield f"passed: {case} (off by {error:.2g})"


def _largest_error(device: torch.device, dtype: torch.dtype, head_dim: int) -> float:
    generator = torch.Generator().manual_seed(0)
    qkv = (2 * torch.rand((3, 1, 150, 2, head_dim), generator=generator) - 1).to(dtype)
    scale = 4 * head_dim**-0.5
    q, k, v = qkv.to(device)
    out = _forward.fwd(q, k, v, None, None, 0.0, scale, True, -1, -1, 0.0, False, None)[0]
    q, k, v = qkv.double().transpose(2, 3)
    expected = torch.nn.functional.scaled_dot_product_attention(
        q, k, v, is_causal=True, scale=scale
    )
    return float((out.cpu().double() - expected.transpose(1, 2)).abs().max())
