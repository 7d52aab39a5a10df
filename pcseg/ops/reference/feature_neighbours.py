"""Neighbours in feature space, from the products of all pairs."""

import torch
from torch import Tensor

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import pieces


@register_kernel("feature_knn", "reference")
def feature_knn(feat: Tensor, offsets: Tensor, k: int) -> Tensor:
    rows, half_squares = [], feat.square().sum(1) / 2
    slots = torch.arange(k, device=feat.device)
    for some, clouds in pieces(offsets, offsets, feat.device):
        # Half the squared distance, less a term that is the same along a row.
        own = clouds.fill_padding(clouds.take(half_squares), torch.inf)[:, None]
        scores = torch.baddbmm(own, some.take(feat), clouds.take(feat).mT, alpha=-1)
        scores.diagonal(some.bounds[0] - clouds.bounds[0], 1, 2).fill_(-torch.inf)
        nearest = scores.topk(min(k, clouds.length), largest=False).indices
        filled = (slots * (slots < clouds.sizes[:, None, None])).expand(-1, some.length, -1)
        rows.append(some.pack(clouds.rows_at(nearest.gather(2, filled))))
    return torch.cat(rows)
