"""Gathering and pooling, as a model needs them for inference: without statistics."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import linear

from pcseg.inference.export.portable.loops import (
    Pieces,
    as_size,
    between,
    count_to,
    in_pieces,
    scan,
)
from pcseg.ops.reference import edges, gathering
from pcseg.ops.reference.group_mlp import hidden_activations

_GROUPS = 256  # in a piece, which then stays in cache
_WIDE_ROWS = 16  # likewise, where a row has all partners or all taps


def group(feat: Tensor, rows: Tensor) -> Tensor:
    return feat[rows]


def interpolate(feat: Tensor, rows: Tensor, weight: Tensor) -> Tensor:
    def step(rows: Tensor, weight: Tensor, feat: Tensor) -> Tensor:
        return gathering.interpolate(feat, rows, weight)

    return in_pieces(step, [rows, weight], [feat], _GROUPS)


def group_covariance(pos: Tensor, rows: Tensor) -> Tensor:
    return edges.group_covariance(pos, rows)


def edge_max(feat: Tensor, rows: Tensor) -> Tensor:
    return _maximum(feat, rows) - feat[rows[:, 0]]


def group_max(
    groups: Sequence[Tensor], per_point: Tensor, per_centre: Tensor, statistics: bool = False
) -> tuple[Tensor, Tensor, Tensor]:
    _, _, _, rows, _ = groups
    return _maximum(per_point, rows) + per_centre, per_point.new_zeros(0), per_point.new_zeros(0)


def group_mlp(
    groups: Sequence[Tensor],
    per_point: Tensor | None,
    layers: Sequence[Tensor],
    last: Tensor,
    moments: bool,
    per_centre: Tensor | None = None,
    activation: str = "relu",
    dtype: torch.dtype | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    pos, centres, _, rows, _ = groups
    by_row = dict(rows=rows, centres=centres, per_centre=per_centre)
    shared = dict(pos=pos, per_point=per_point, last=last)
    names = [name for name, values in (by_row | shared).items() if values is not None]

    def step(*tensors: Tensor) -> Tensor:
        own, flat = dict(zip(names, tensors, strict=False)), tensors[len(names) :]
        hidden = hidden_activations(
            own["pos"][own["rows"]] - own["centres"][:, None],
            own["rows"],
            own.get("per_point"),
            list(zip(flat[::2], flat[1::2], strict=True)),
            own.get("per_centre"),
            activation,
        )
        return linear(hidden, own["last"]).amax(1)

    first, rest = ([x for x in given.values() if x is not None] for given in (by_row, shared))
    return pos.new_zeros(0), pos.new_zeros(0, 0), in_pieces(step, first, [*rest, *layers], _GROUPS)


def segment_pool(feat: Tensor, offsets: Tensor, reduce: str = "max") -> Tensor:
    def step(bounds: Tensor, feat: Tensor) -> list[Tensor]:
        return [getattr(between(feat, bounds), "amax" if reduce == "max" else reduce)(0)]

    return scan(step, [torch.stack([offsets[:-1], offsets[1:]], 1)], [feat])[0]


def linear_max(feat: Tensor, weight: Tensor, offsets: Tensor) -> Tensor:
    def step(bounds: Tensor, feat: Tensor, weight: Tensor) -> list[Tensor]:
        return [linear(between(feat, bounds), weight).amax(0)]

    return scan(step, [torch.stack([offsets[:-1], offsets[1:]], 1)], [feat, weight])[0]


def pair_pool(p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor) -> Tensor:
    return pair_layer_pool(p, offsets, q, partner_offsets)


def pair_layer_pool(
    p: Tensor, offsets: Tensor, q: Tensor, partner_offsets: Tensor, *layer: Tensor
) -> Tensor:
    def step(rows: Tensor, bounds: Tensor, p: Tensor, q: Tensor, *layer: Tensor) -> list[Tensor]:
        pairs = (p[rows][:, None] + between(q, bounds)).relu()
        return [(linear(pairs, *layer).relu() if layer else pairs).mean(1)]

    pieces = Pieces.of(offsets, p.shape[0], partner_offsets, _WIDE_ROWS)
    return pieces.by_row(scan(step, [pieces.rows, pieces.others], [p, q, *layer])[0])


def interp_conv(
    feat: Tensor, matrix: Sequence[Tensor], scale: Tensor, centre_offsets: Tensor, weight: Tensor
) -> Tensor:
    def step(starts: Tensor, stops: Tensor, scale: Tensor, *shared: Tensor) -> Tensor:
        feat, points, weights, weight = shared
        slots = count_to(as_size((stops - starts).max().clamp_min(1)), starts)
        entries = starts[..., None] + slots  # (m, T, slots)
        entries = (entries + 1) * (entries < stops[..., None]).long()
        sums = (weights[entries][:, :, None] @ feat[points[entries]])[:, :, 0]
        return (sums * scale[..., None]).flatten(1) @ weight.flatten(0, 1)

    # A spare slot reads a first entry of weight 0.
    starts, (points, weights) = matrix[0], (torch.cat([x.new_zeros(1), x]) for x in matrix[1:])
    rows = count_to(scale.numel(), scale).view(scale.shape)
    by_row = [starts[rows], starts[rows + 1], scale]
    return in_pieces(step, by_row, [feat, points, weights, weight], _WIDE_ROWS)


def align(x: Tensor, offsets: Tensor, matrices: Tensor) -> Tensor:
    pieces, channels = (
        Pieces.of(offsets, x.shape[0], offsets, _GROUPS),
        count_to(matrices.shape[1], x),
    )
    turned = x.index_select(1, channels)[pieces.rows] @ matrices[pieces.cloud[pieces.rows[:, 0]]]
    return x.scatter(1, channels.expand(x.shape[0], -1), pieces.by_row(turned))


def _maximum(feat: Tensor, rows: Tensor) -> Tensor:
    """(M, C) over the `feat` (N, C) at each of `rows` (M, k)."""
    return in_pieces(lambda rows, feat: group(feat, rows).amax(1), [rows], [feat], _GROUPS)
