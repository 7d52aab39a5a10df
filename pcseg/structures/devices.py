"""Send small tensors from the CPU to a device."""

import functools

import torch
from torch import Tensor


def to_device(tensor: Tensor, device: torch.device | str) -> Tensor:
    """`tensor` on `device`, without a wait where that is safe.

    CUDA has read the source, or holds on to it, when such a copy returns. MPS reads it later, when
    a temporary's memory may hold something else. A copy to the CPU would return before it is done.
    """
    device = torch.device(device)
    if torch.compiler.is_compiling() and tensor.is_cpu and device.type != "cpu":
        return _hidden_copy(tensor, device)
    return tensor.to(device, non_blocking=device.type == "cuda")


def offsets_on(offsets: Tensor, device: torch.device | str) -> Tensor:
    """`offsets` (B + 1,) on `device`, in a copy that others share: do not write to it.

    The latest copies are kept by value. So a level's offsets are sent once however many layers read
    them, and not at all while the batches keep their sizes.
    """
    device = torch.device(device)
    if device == offsets.device or torch.compiler.is_compiling():
        return to_device(offsets, device)
    stream = torch.cuda.current_stream(device) if device.type == "cuda" else None
    return _sent(tuple(offsets.tolist()), device, stream)


@functools.lru_cache(maxsize=32)
def _sent(bounds: tuple[int, ...], device: torch.device, stream: object) -> Tensor:
    """Each stream has its own copy, since no other is sure to find it complete."""
    with torch.inference_mode(False):  # a later training step may save it
        return to_device(torch.tensor(bounds, device="cpu"), device)


@torch.library.custom_op("pcseg::to_device", mutates_args=())
def _hidden_copy(tensor: Tensor, device: torch.device) -> Tensor:
    """Inductor pins the source of a copy that it sees, and may reuse it before the GPU reads it."""
    return tensor.contiguous().to(device, non_blocking=device.type == "cuda")


_hidden_copy.register_fake(lambda tensor, device: tensor.new_empty(tensor.shape, device=device))
