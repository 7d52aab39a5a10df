"""Curves, pooling and convolution on voxels."""

import torch
from torch import Tensor

from pcseg.ops.checks import wide_type
from pcseg.ops.curves import BITS, MIDDLE, spread_bits
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import batches
from pcseg.ops.reference.interp_conv import interp_conv
from pcseg.ops.sparse import KernelMap, through_interp_conv
from pcseg.ops.voxels import Voxels


@register_kernel("curve_keys", "reference")
def curve_keys(cells: Tensor, curve: str) -> Tensor:
    x, y, z = (cells.long() + MIDDLE).unbind(1)
    if curve == "morton":
        return _interleaved(x, y, z)
    # Skilling's transform turns and mirrors each cube, from the largest down, to fit the curve.
    for level in range(BITS - 1, 0, -1):
        bit = 1 << level
        x = x ^ torch.where(x & bit > 0, bit - 1, 0)
        x, y = _turned(x, y, bit)
        x, z = _turned(x, z, bit)
    gray = _interleaved(x, y, z)
    for step in range(6):
        gray = gray ^ gray >> (1 << step)
    return gray


@register_kernel("grid_pool", "reference")
def grid_pool(feat: Tensor, voxels: Voxels, reduce: str) -> Tensor:
    shape = len(voxels.cells), feat.shape[1]
    if reduce != "max":
        wide = feat.to(wide_type(feat))
        total = wide.new_zeros(shape).index_add(0, voxels.inverse, wide)
        return (total / voxels.starts.diff()[:, None] if reduce == "mean" else total).to(feat.dtype)
    values, voxel = feat.detach(), voxels.inverse[:, None].expand_as(feat)
    best = values.new_empty(shape).scatter_reduce_(0, voxel, values, "amax", include_self=False)
    rows = torch.arange(len(feat), device=feat.device)[:, None]
    winners = rows.where((values == best[voxels.inverse]) | values.isnan(), len(feat))
    first = rows.new_empty(shape).scatter_reduce_(0, voxel, winners, "amin", include_self=False)
    return feat.gather(0, first)


@register_kernel("submanifold_map", "reference")
def submanifold_map(voxels: Voxels, kernel_size: int) -> Tensor:
    steps, found = torch.arange(kernel_size, device=voxels.keys.device) - kernel_size // 2, []
    for clouds in batches(voxels.offsets, steps.device, kernel_size**3):
        keys = clouds.take(voxels.keys)
        x, y, z = (clouds.take(voxels.cells)[..., None].long() + MIDDLE + steps).unbind(2)
        x, y, z = x[..., None, None], y[..., None, :, None], z[..., None, None, :]
        wanted = _interleaved(x, y, z).flatten(2)
        columns = torch.searchsorted(keys, wanted.flatten(1)).clamp_max(clouds.length - 1)
        rows = clouds.rows_at(columns.view(wanted.shape))
        found.append(clouds.pack(rows.where(voxels.keys[rows] == wanted, -1).int()))
    return torch.cat(found)


@register_kernel("sparse_conv", "reference")
def sparse_conv(feat: Tensor, kernel_map: KernelMap, weight: Tensor) -> Tensor:
    return through_interp_conv(interp_conv, feat, kernel_map, weight)


def _interleaved(x: Tensor, y: Tensor, z: Tensor) -> Tensor:
    return spread_bits(x) << 2 | spread_bits(y) << 1 | spread_bits(z)


def _turned(x: Tensor, other: Tensor, bit: int) -> tuple[Tensor, Tensor]:
    """Below `bit`: mirror x where `other` has that bit, and else swap the two."""
    is_set, swap = other & bit > 0, (x ^ other) & bit - 1
    return x ^ torch.where(is_set, bit - 1, swap), other ^ torch.where(is_set, 0, swap)
