"""Send small tensors from the CPU to a device."""

import torch
from torch import Tensor
from torch.utils.weak import WeakTensorKeyDictionary

_SENT = WeakTensorKeyDictionary()  # from offsets to their values when sent, and the copy


def to_device(tensor: Tensor, device: torch.device | str) -> Tensor:
    """`tensor` on `device`, without a wait where that is safe.

    CUDA has read the source, or holds on to it, when such a copy returns. MPS reads it later, when
    a temporary's memory may hold something else. A copy to the CPU would return before it is done.
    """
    return tensor.to(device, non_blocking=torch.device(device).type == "cuda")


def offsets_on(offsets: Tensor, device: torch.device | str) -> Tensor:
    """`offsets` (B + 1,) on `device`. All layers of a level share one copy: do not write to it."""
    device = torch.device(device)
    if device == offsets.device or torch.compiler.is_compiling():
        return to_device(offsets, device)
    key = offsets.tolist(), device, torch.is_inference_mode_enabled()
    sent = _SENT.get(offsets)
    if sent is None or sent[0] != key:
        sent = _SENT[offsets] = key, to_device(offsets, device)
    return sent[1]
