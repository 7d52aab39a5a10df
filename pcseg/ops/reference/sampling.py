"""Farthest point sampling."""

import torch
from torch import Tensor

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import Runs, batches, squared_distances
from pcseg.structures.point_batch import segment_of_row


@register_kernel("farthest_point_sample", "reference")
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    samples, counts = [], sample_offsets.tolist()
    for clouds in batches(offsets, pos.device):
        wanted = Runs(counts[: len(clouds.bounds)], pos.device)
        counts = counts[len(clouds.bounds) - 1 :]
        points = clouds.take(pos).mT.contiguous().mT  # each axis in a row, for quick distances
        gap = clouds.fill_padding(torch.full_like(points[..., 0], torch.inf), -1)
        taken = [torch.zeros_like(clouds.rows[:, :1])]
        for _ in range(1, wanted.length):
            latest = points.gather(1, taken[-1][..., None].expand(-1, 1, 3))
            gap = gap.minimum(squared_distances(latest, points)[:, 0]).scatter_(1, taken[-1], -1)
            taken.append(gap.argmax(1, keepdim=True))
        samples.append(wanted.pack(clouds.rows_at(torch.cat(taken, 1))))
    return torch.cat(samples)


@register_kernel("grid_sample", "reference")
def grid_sample(scaled: Tensor, offsets: Tensor) -> Tensor:
    cells = scaled.floor()
    x, y, z = (scaled - cells - 0.5).square().T
    nearest_first = (x + y + z).argsort(stable=True)
    keys = torch.cat([segment_of_row(offsets, scaled.device)[:, None], cells.long()], 1)
    distinct, cell_of = keys[nearest_first].unique(dim=0, return_inverse=True)
    places = torch.arange(len(scaled), device=scaled.device)
    firsts = places.new_empty(len(distinct))
    firsts.scatter_reduce_(0, cell_of, places, "amin", include_self=False)
    return nearest_first[firsts].sort().values
