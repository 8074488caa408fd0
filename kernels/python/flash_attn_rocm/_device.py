"""All that the binding asks of torch.cuda. Tests replace these functions to run on CPU tensors."""

from __future__ import annotations

from typing import Any

import torch


def select(device: torch.device) -> Any:
    """Returns a context in which the device is the current one."""
    if device.type != "cuda":
        raise RuntimeError(f"q is on {device}, but must be on a GPU")
    if torch.version.hip is None:
        raise RuntimeError(
            f"this flash_attn wheel was built for ROCm, but PyTorch {torch.__version__} was not: "
            "install a ROCm build of PyTorch, or upstream's flash_attn for an NVIDIA GPU"
        )
    return torch.cuda.device(device.index)


def stream(device: torch.device) -> int:
    """Returns PyTorch's current hipStream_t on the device."""
    # torch.cuda.current_stream() gives the same, but builds a Stream object on every call.
    return int(torch._C._cuda_getCurrentRawStream(device.index))


def synchronize(device: torch.device) -> None:
    torch.cuda.synchronize(device)


def current() -> torch.device | None:
    """Returns PyTorch's current GPU, if it sees one."""
    if not torch.cuda.is_available():
        return None
    return torch.device("cuda", torch.cuda.current_device())


def describe(device: torch.device) -> str:
    properties = torch.cuda.get_device_properties(device)
    return f"{properties.name} ({getattr(properties, 'gcnArchName', 'not an AMD GPU')})"
