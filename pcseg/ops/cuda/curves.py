# mypy: allow-untyped-defs, allow-incomplete-defs
"""Places on the Morton and Hilbert curves. The reference takes hundreds of launches for one."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import launch, load_xyz
from pcseg.ops.curves import BITS
from pcseg.ops.dispatch import register_kernel

TILE = 256


@register_kernel("curve_keys", "cuda")
def curve_keys(cells: Tensor, curve: str) -> Tensor:
    keys = cells.new_empty(len(cells), dtype=torch.long)
    grid = (triton.cdiv(len(cells), TILE),)
    launch(_curve_keys, grid, keys, cells, len(cells), CURVE=curve, BITS=BITS, TILE=TILE)
    return keys


@triton.jit(do_not_specialize=["count"])
def _curve_keys(keys, cells, count, CURVE: tl.constexpr, BITS: tl.constexpr, TILE: tl.constexpr):
    row = tl.program_id(0).to(tl.int64) * TILE + tl.arange(0, TILE)
    x, y, z = load_xyz(cells, row, row < count)
    middle = 2 ** (BITS - 1)
    x, y, z = x.to(tl.int32) + middle, y.to(tl.int32) + middle, z.to(tl.int32) + middle
    key = _interleaved(x, y, z, BITS) if CURVE == "morton" else hilbert_key(x, y, z, BITS)
    tl.store(keys + row, key, row < count)


@triton.jit
def hilbert_key(x, y, z, BITS: tl.constexpr):
    """Skilling's transform, as in the reference, of int32 cells from 0 to below 2^BITS."""
    for level in range(1, BITS):
        bit = 2**BITS >> level
        x ^= tl.where((x & bit) != 0, bit - 1, 0)
        x, y = _turned(x, y, bit)
        x, z = _turned(x, z, bit)
    gray = _interleaved(x, y, z, BITS)
    for step in tl.static_range(6):
        gray ^= gray >> 2**step
    return gray


@triton.jit
def _turned(x, other, bit):
    is_set, swap = (other & bit) != 0, (x ^ other) & (bit - 1)
    return x ^ tl.where(is_set, bit - 1, swap), other ^ tl.where(is_set, 0, swap)


@triton.jit
def _interleaved(x, y, z, BITS: tl.constexpr):
    key = tl.zeros(x.shape, tl.int64)
    for level in range(BITS):
        digit = ((x >> level) & 1) * 4 + ((y >> level) & 1) * 2 + ((z >> level) & 1)
        key |= digit.to(tl.int64) << (3 * level)
    return key
