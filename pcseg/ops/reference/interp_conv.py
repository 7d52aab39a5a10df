"""InterpConv, with the sparse matrix found by brute force."""

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from pcseg.ops.dispatch import register_kernel
from pcseg.ops.reference.clouds import most_elements, pieces
from pcseg.ops.taps import TRILINEAR_FLOOR, TapMatrix


@register_kernel("tap_matrix", "reference")
def tap_matrix(
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    taps: Tensor,
    shape: str,
    width: float,
) -> tuple[Tensor, Tensor, Tensor]:
    counts, points, weights = [pos.new_zeros(1, dtype=torch.long)], [], []
    for some, clouds in pieces(centre_offsets, offsets, pos.device, len(taps)):
        delta = (clouds.take(pos)[:, None] - some.take(centres)[:, :, None])[:, :, None]
        inside, weight = weigh(delta - taps[:, None], shape, width)  # (b, m, T, n)
        inside = some.fill_padding(clouds.fill_padding(inside, False, dim=3), False)
        cloud, _, _, column = entries = inside.nonzero(as_tuple=True)
        counts.append(some.pack(inside.sum(3)).flatten())
        points.append(clouds.rows[cloud, column])
        weights.append(weight[entries])
    return torch.cat(counts).cumsum(0), torch.cat(points), torch.cat(weights)


@register_kernel("interp_conv", "reference")
def interp_conv(
    feat: Tensor, matrix: TapMatrix, scale: Tensor, centre_offsets: Tensor, weight: Tensor
) -> Tensor:
    def weighted(feat: Tensor, points: Tensor, weights: Tensor) -> Tensor:
        return feat[points] * weights[:, None]

    sums = scale.new_zeros(scale.numel(), feat.shape[1])
    # In pieces that the backward pass makes again, so that no (E, C) tensor is stored.
    step = max(1, most_elements(feat.device) // max(1, feat.shape[1]))
    entries = matrix.row_of_entry(), matrix.points, matrix.weights
    for rows, *piece in zip(*(column.split(step) for column in entries), strict=True):
        terms = checkpoint(weighted, feat, *piece, use_reentrant=False).to(sums.dtype)
        sums.scatter_add_(0, rows[:, None].expand_as(terms), terms)
    return (sums.view(*scale.shape, -1) * scale[..., None]).flatten(1) @ weight.flatten(0, 1)


def weigh(delta: Tensor, shape: str, width: float) -> tuple[Tensor, Tensor]:
    """Which of the offsets (..., 3) are entries, and their weights."""
    if shape == "gaussian":
        x, y, z = delta.square().unbind(-1)
        scaled = (x + y + z) / width**2
        return scaled < 9, (-scaled / 2).exp()
    if shape == "trilinear":
        x, y, z = (1 - delta.abs() / width).clamp_min(0).unbind(-1)
        return x * y * z > TRILINEAR_FLOOR, x * y * z
    return (delta.abs() < width).all(-1), torch.ones_like(delta[..., 0])
