"""Neighbour search by brute force."""

import torch
from torch import Tensor

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import pieces, squared_distances


@register_kernel("ball_query", "reference")
def ball_query(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, radius: float, k: int
) -> tuple[Tensor, Tensor]:
    rows, found = [], []
    for some, cloud in pieces(centre_offsets, offsets):
        inside = squared_distances(centres[some], pos[cloud]) < radius * radius
        found.append(inside.sum(1).clamp_max(k))
        rows.append(cloud.start + _lowest((~inside).byte(), found[-1], k))
    return torch.cat(rows), torch.cat(found)


@register_kernel("knn", "reference")
def knn(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> tuple[Tensor, Tensor]:
    rows, found = [], []
    for some, cloud in pieces(centre_offsets, offsets):
        squared = squared_distances(centres[some], pos[cloud])
        found.append(torch.full((len(squared),), min(k, squared.shape[1]), device=pos.device))
        rows.append(cloud.start + _lowest(squared, found[-1], k))
    return torch.cat(rows), torch.cat(found)


def _lowest(keys: Tensor, found: Tensor, k: int) -> Tensor:
    """(M, k) the columns of the `found` (M,) lowest of `keys` (M, N), padded with the first."""
    slots = torch.arange(k, device=keys.device)
    return keys.argsort(dim=1, stable=True).gather(1, slots * (slots < found[:, None]))
