"""Order the cells of a grid along a space-filling curve."""

import itertools
from typing import Any

import torch
from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op

BITS = 21  # per axis, so that a key fits int64
MIDDLE = 1 << BITS - 1  # where the origin lies in the cube that a curve fills
MARGIN = 16  # cells at the cube's faces that stay free, so that every neighbour has a key


@custom_op(lambda pos, **_: pos.new_empty(pos.shape[0], dtype=torch.long))
def curve_keys(pos: Tensor, curve: str = "morton") -> Tensor:
    """Find the place on a curve of the unit cell that each position lies in.

    The curve fills a cube of 2^21 cells a side around the origin, so a cell's key depends on no
    other point. Keys that differ only in their last 3 n bits share a cube of 2^n cells a side.

    Args:
        pos: (N, 3) in cells.
        curve: 'morton', which interleaves the bits of x, y and z with x highest, or 'hilbert',
            on which each cell shares a face with the next.

    Returns:
        (N,) int64, at least 0.
    """
    check_choice("curve", curve, ["morton", "hilbert"])
    if pos.shape[1:] != (3,):
        raise PcsegError(f"Positions must have shape (N, 3), not {tuple(pos.shape)}.")
    cells = pos.detach().floor().float()
    if len(cells) and not (farthest := float(cells.abs().max())) < MIDDLE - MARGIN:
        raise PcsegError(
            f"A grid needs finite positions within a million cells of the origin, but one is "
            f"{farthest:.3g} cells away. Centre each cloud, or choose a larger cell."
        )
    return kernel("curve_keys", cells)(cells, curve)


def order_in_clouds(keys: Tensor, offsets: Tensor) -> Tensor:
    """(N,) the rows of each cloud by rising `keys` (N,). Ties keep their order."""
    spans = itertools.pairwise(offsets.tolist())
    return torch.cat([keys[first:stop].argsort(stable=True) + first for first, stop in spans])


def inverse_order(order: Tensor) -> Tensor:
    """(N,) the place of each row in `order` (N,)."""
    return torch.empty_like(order).scatter_(0, order, torch.arange(len(order), device=order.device))


def spread_bits(bits: Any) -> Any:
    """21 bits, with two zeros between each and the next. It takes ints, or int64 tensors."""
    bits = (bits | bits << 32) & 0x001F00000000FFFF
    bits = (bits | bits << 16) & 0x001F0000FF0000FF
    bits = (bits | bits << 8) & 0x100F00F00F00F00F
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3
    return (bits | bits << 2) & 0x1249249249249249
