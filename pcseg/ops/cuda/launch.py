# mypy: allow-untyped-defs, allow-incomplete-defs
"""How kernels are started, and how a program finds its rows in a packed batch.

Triton compiles a kernel again when an integer argument becomes 1 or a multiple of 16. So sizes are
read from the offsets in memory, or are listed in `do_not_specialize`. It also reads a kernel's
annotations as its own types, so only the constants have one.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.structures.devices import offsets_on


def launch(
    kernel: Any,
    grid: tuple[int, ...],
    out: Tensor,
    *args: Any,
    num_warps: int = 8,
    fuse: bool = False,
    **constants: Any,
) -> None:
    """Run `kernel` on the device of its first argument, to which it writes.

    Offsets are sent there without a wait. Multiply-adds are fused only with `fuse`, so that
    distances are rounded as on every other backend.
    """
    if out.numel():
        sent = [_on(out.device, arg) if isinstance(arg, Tensor) else arg for arg in args]
        with torch.cuda.device_of(out):
            kernel[grid](out, *sent, num_warps=num_warps, enable_fp_fusion=fuse, **constants)


def _on(device: torch.device, tensor: Tensor) -> Tensor:
    is_offsets = tensor.is_cpu and tensor.ndim == 1 and tensor.dtype == torch.long
    return (offsets_on(tensor, device) if is_offsets else tensor.to(device)).contiguous()


def tiles_per_cloud(offsets: Tensor, tile: int) -> int:
    """How many tiles of `tile` rows cover the largest cloud."""
    return triton.cdiv(int(offsets.diff().max()), tile)


def channel_blocks(width: int) -> tuple[int, int]:
    """How many blocks cover `width` channels, and their size."""
    block = min(64, triton.next_power_of_2(max(width, 1)))
    return triton.cdiv(width, block), block


@triton.jit
def my_tile(offsets, tiles, TILE: tl.constexpr):
    """This program's cloud, its first row, and the row at which the cloud ends."""
    cloud, tile = tl.program_id(0) // tiles, tl.program_id(0) % tiles
    return cloud, tl.load(offsets + cloud) + tile.to(tl.int64) * TILE, tl.load(offsets + cloud + 1)


@triton.jit
def load_xyz(pos, rows, mask):
    x = tl.load(pos + 3 * rows, mask, 0.0)
    y = tl.load(pos + 3 * rows + 1, mask, 0.0)
    z = tl.load(pos + 3 * rows + 2, mask, 0.0)
    return x, y, z


@triton.jit
def load_rows(feat, point, channel, size, width):
    """`feat` (size, width) at these points and channels, in float32. Out of range, it is NaN."""
    readable = (point >= 0) & (point < size) & (channel < width)
    return tl.load(feat + point * width + channel, readable, float("nan")).to(tl.float32)


@triton.jit
def add_to_rows(feat, point, channel, terms, mask, size, width):
    """The gradient of `load_rows`, added atomically."""
    writable = mask & (point >= 0) & (point < size)
    tl.atomic_add(feat + point * width + channel, terms, writable, sem="relaxed")


@triton.jit
def squared_length(dx, dy, dz):
    """NaN counts as infinite."""
    squared = dx * dx + dy * dy + dz * dz
    return tl.where(squared < float("inf"), squared, float("inf"))
