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
    for some, clouds in pieces(centre_offsets, offsets, pos.device):
        inside = squared_distances(some.take(centres), clouds.take(pos)) < radius * radius
        inside = clouds.fill_padding(inside, False, dim=2)
        count = inside.sum(2).clamp_max(k)
        rows.append(some.pack(clouds.rows_at(_lowest((~inside).byte(), count, k))))
        found.append(some.pack(count))
    return torch.cat(rows), torch.cat(found)


@register_kernel("knn", "reference")
def knn(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> tuple[Tensor, Tensor]:
    rows, found = [], []
    for some, clouds in pieces(centre_offsets, offsets, pos.device):
        squared = squared_distances(some.take(centres), clouds.take(pos))
        squared = clouds.fill_padding(squared, torch.inf, dim=2)
        count = clouds.sizes.clamp_max(k)[:, None].expand_as(some.rows)
        rows.append(some.pack(clouds.rows_at(_lowest(squared, count, k))))
        found.append(some.pack(count))
    return torch.cat(rows), torch.cat(found)


def _lowest(keys: Tensor, found: Tensor, k: int) -> Tensor:
    """(b, m, k) the columns of the `found` (b, m) lowest `keys` (b, m, n), then the first again."""
    slots = torch.arange(k, device=keys.device)
    return keys.argsort(dim=2, stable=True).gather(2, slots * (slots < found[..., None]))
