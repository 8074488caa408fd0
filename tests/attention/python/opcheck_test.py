"""The binding's results are what flash_attn's custom operators tell torch.compile."""

import pytest
import torch
from reference import int32, randn

OPTIONS = (0.0, 0.1, True, -1, -1, 0.0, None, False)


@pytest.mark.parametrize(
    ("kind", "rows", "lengths"),
    [("", (2, 20), ()), ("varlen_", (20,), (int32(0, 7, 20), int32(0, 7, 20), 13, 13))],
)
def test_opcheck(kind, rows, lengths):
    forward = getattr(torch.ops.flash_attn, f"_flash_attn_{kind}forward")
    backward = getattr(torch.ops.flash_attn, f"_flash_attn_{kind}backward")
    # Autograd belongs to the functions around these operators.
    q, k, v, dout = (randn(*rows, 2).detach() for _ in range(4))
    torch.use_deterministic_algorithms(False)

    arguments = (q, k, v, *lengths, *OPTIONS)
    assert set(torch.library.opcheck(forward, arguments).values()) == {"SUCCESS"}

    out, lse, _, rng_state = forward(*arguments)
    gradients = map(torch.zeros_like, (q, k, v))
    arguments = (dout, q, k, v, out, lse, *gradients, *lengths, *OPTIONS, rng_state)
    assert set(torch.library.opcheck(backward, arguments).values()) == {"SUCCESS"}


def test_opcheck_of_narrower_values():
    q, v = randn(2, 20, 2).detach(), randn(2, 20, 2, head_dim=64).detach()
    torch.use_deterministic_algorithms(False)
    results = torch.library.opcheck(torch.ops.flash_attn._flash_attn_forward, (q, q, v, *OPTIONS))
    assert set(results.values()) == {"SUCCESS"}


@pytest.mark.parametrize("name", ["read_kvcache", "extend_kvcache"])
def test_opcheck_of_the_cache(name):
    q, k, v = (randn(2, rows, 2).detach() for rows in (1, 20, 20))
    new = (None, None) if name == "read_kvcache" else (q.clone(), q.clone())
    arguments = (q, k, v, *new, int32(3, 9), *[None] * 7, 0.1, True, -1, -1, 0.0, False, 0)
    torch.use_deterministic_algorithms(False)
    results = torch.library.opcheck(getattr(torch.ops.flash_attn_rocm, name), arguments)
    assert set(results.values()) == {"SUCCESS"}
