"""Sampling, with the rules of `pcseg.ops` for ties."""

import torch
from torch import Tensor

from pcseg.inference.export.portable.loops import (
    as_size,
    cloud_of_row,
    count_to,
    padded_rows,
    scan,
    sorted_by,
)


def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    def step(gap: Tensor, _: Tensor, *axes: Tensor) -> list[Tensor]:
        farthest = gap.argmax(1, keepdim=True)
        x, y, z = (axis - axis.gather(1, farthest) for axis in axes)
        return [gap.minimum(x * x + y * y + z * z).scatter(1, farthest, -1.0), farthest]

    rows = padded_rows(offsets)  # a repeated row loses every tie to the rows before it
    axes = [axis[rows] for axis in pos.unbind(1)]
    steps = count_to(as_size((sample_offsets[1:] - sample_offsets[:-1]).max()), pos)
    _, taken = scan(step, [steps], axes, [torch.full_like(axes[0], torch.inf)])
    count = as_size(sample_offsets[-1])
    cloud = cloud_of_row(sample_offsets, count)
    return offsets[cloud] + taken[..., 0][count_to(count, pos) - sample_offsets[cloud], cloud]


def partner_rows(offsets: Tensor, count: int, is_random: bool) -> Tensor:
    rows = offsets[:-1, None] + count_to(count, offsets)
    rows = rows.flatten()[(rows < offsets[1:, None]).flatten().nonzero()[:, 0]]
    torch._check(rows.shape[0] >= 1)
    return rows


def grid_sample(pos: Tensor, offsets: Tensor, size: float) -> tuple[Tensor, Tensor]:
    scaled, order = pos / size, count_to(pos.shape[0], pos)
    cells, cloud = scaled.floor(), cloud_of_row(offsets, pos.shape[0])
    x, y, z = (axis * axis for axis in (scaled - cells - 0.5).unbind(1))
    for keys in (x + y + z, cloud, *cells.unbind(1)):
        order = sorted_by(keys, order)
    # Each cell's points now lie together, and the nearest to its middle comes first.
    keys = torch.cat([cells.long(), cloud[:, None]], 1)[order]
    is_first = torch.cat([order.new_ones(1), (keys[1:] != keys[:-1]).long().amax(1)])
    is_kept = torch.zeros_like(order).scatter(0, order, is_first)
    rows = is_kept.nonzero()[:, 0]
    torch._check(rows.shape[0] >= 1)
    return rows, torch.cat([order.new_zeros(1), is_kept.cumsum(0)])[offsets]
