"""Checks that run before a kernel, which would otherwise read out of bounds."""

import torch
from torch import Tensor

from pcseg.errors import PcsegError


def check_offsets_type(offsets: Tensor) -> None:
    """`offsets` must be a vector of int64 on the CPU."""
    if not isinstance(offsets, Tensor) or not (
        offsets.is_cpu and offsets.dtype == torch.long and offsets.ndim == 1
    ):
        raise PcsegError("offsets must be a (B + 1,) int64 tensor on the CPU.")


def check_offsets(rows: Tensor, offsets: Tensor) -> None:
    """`offsets` must cut all of `rows` (N, C) into non-empty segments."""
    if rows.ndim != 2:
        raise PcsegError(f"Expected packed rows of shape (N, C), not {tuple(rows.shape)}.")
    check_offsets_type(offsets)
    bounds = offsets.tolist()
    if len(bounds) < 2 or bounds[0] or bounds[-1] != len(rows) or bounds != sorted(set(bounds)):
        raise PcsegError(f"offsets must rise strictly from 0 to {len(rows)}, but are {bounds}.")


def check_same_clouds(offsets: Tensor, other_offsets: Tensor) -> None:
    """Two packings must have the same number of clouds."""
    if len(offsets) != len(other_offsets):
        raise PcsegError(f"{len(offsets) - 1} clouds were paired with {len(other_offsets) - 1}.")


def check_index(index: Tensor, rows: int) -> None:
    """`index` must be int64 and, where looking costs no wait for a device, within `rows`."""
    if index.dtype != torch.long:
        raise PcsegError(f"An index must be int64, not {index.dtype}.")
    if index.device.type == "cpu" and index.numel():
        low, high = index.aminmax()
        if low < 0 or high >= rows:
            raise PcsegError(f"An index runs from {int(low)} to {int(high)} over {rows} rows.")


def geometry(pos: Tensor, offsets: Tensor) -> Tensor:
    """Checked positions (N, 3), contiguous and in at least float32."""
    check_offsets(pos, offsets)
    if pos.shape[1] != 3:
        raise PcsegError(f"Positions must have shape (N, 3), not {tuple(pos.shape)}.")
    return pos.detach().to(wide_type(pos)).contiguous()


def in_cells(pos: Tensor, offsets: Tensor, size: float) -> Tensor:
    """`geometry`, measured in cells of side `size`, and rounded alike on every device."""
    if not size > 0:
        raise PcsegError(f"A grid's cell must have a positive size, not {size}.")
    pos = geometry(pos, offsets)
    return pos / pos.new_full((), size)  # CUDA would multiply by a Python number's reciprocal


def wide_type(x: Tensor) -> torch.dtype:
    """The type of `x`, but at least float32."""
    return torch.promote_types(x.dtype, torch.float32)
