"""Farthest point sampling."""

import torch
from torch import Tensor

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import spans, squared_distances


@register_kernel("farthest_point_sample", "reference")
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    samples = []
    for span, count in zip(spans(offsets), sample_offsets.diff().tolist(), strict=True):
        cloud = pos[span]
        taken = torch.zeros(count, dtype=torch.long, device=pos.device)
        gap = torch.full_like(cloud[:, 0], torch.inf)
        for i in range(1, count):
            latest = taken[i - 1 : i]
            gap = gap.minimum(squared_distances(cloud[latest], cloud)[0]).index_fill(0, latest, -1)
            taken[i] = gap.argmax()
        samples.append(taken + span.start)
    return torch.cat(samples)
