"""Exact search, with the rules of `pcseg.ops` for ties and spare slots.

Centres are sorted into compact pieces, and a piece meets only the points near its bounding box.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from pcseg.inference.export.portable.loops import (
    Pieces,
    as_size,
    between,
    count_to,
    lowest,
    scan,
    sorted_by,
)
from pcseg.ops.reference.interp_conv import weigh

_PIECE = 256  # centres
_STEPS = 2**30  # to which a coordinate is rounded for sorting
_SLACK = 1.01  # on a bound, so that rounding loses no point


def knn(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> tuple[Tensor, Tensor]:
    def nearest(centres: Tensor, cloud: Tensor, gap: Tensor, k: int) -> Tensor:
        # Any k points bound how far the k nearest can be. Those in the box do so tightly.
        is_close = gap <= lowest(_with_spares(gap, k), k)[0][-1]
        reach = lowest(_distances(centres, cloud, is_close, k)[0], k)[0].max()
        squared, columns = _distances(centres, cloud, gap <= reach * _SLACK, k)
        return columns[lowest(squared, k)[1]]

    return _neighbours(*_search(nearest, pos, offsets, centres, centre_offsets, k))


def ball_query(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, radius: float, k: int
) -> tuple[Tensor, Tensor]:
    limit = pos.new_ones(()) * (radius * radius)
    return _neighbours(*_search(_first_inside, pos, offsets, centres, centre_offsets, limit, k))


def feature_knn(feat: Tensor, offsets: Tensor, k: int) -> tuple[Tensor, Tensor]:
    def nearest(rows: Tensor, bounds: Tensor, feat: Tensor, halves: Tensor, k: int) -> list[Tensor]:
        # Half the squared distance, less a term that is the same along a row.
        scores = between(halves, bounds) - feat[rows] @ between(feat, bounds).T
        scores = scores.scatter(1, (rows - bounds[0])[:, None], -torch.inf)
        scores, columns = lowest(_with_spares(scores, k), k)
        return [columns.masked_fill(scores == torch.inf, -1)]

    pieces = Pieces.of(offsets, feat.shape[0], offsets, _PIECE)
    firsts = offsets[pieces.cloud]
    feat = feat - feat[firsts]  # a product rounds by the size of the features
    (columns,) = scan(nearest, [pieces.rows, pieces.others], [feat, (feat * feat).sum(1) / 2, k])
    return _neighbours(pieces.by_row(columns), firsts)


def tap_matrix(
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    taps: Tensor,
    shape: str,
    width: float,
) -> tuple[Tensor, Tensor, Tensor]:
    def count_inside(centres: Tensor, cloud: Tensor, gap: Tensor, limit: Tensor) -> Tensor:
        return (_distances(centres, cloud, gap <= limit * _SLACK, 1)[0] < limit).sum(1)

    # A ball around each tap holds its entries. The fullest says how many slots a ball needs.
    count = taps.shape[0]
    radius = width * (3 if shape == "gaussian" else 3**0.5) * _SLACK + 1e-6 * pos.abs().max()
    balls = pos, offsets, (centres[:, None] + taps).flatten(0, 1), centre_offsets * count
    slots = as_size(_search(count_inside, *balls, radius * radius)[0].max().clamp_min(1))
    columns, firsts = _search(_first_inside, *balls, radius * radius, slots)
    row, slot = (columns >= 0).nonzero().unbind(1)
    points = firsts[row] + columns[row, slot]
    centre = row // count
    inside, weights = weigh(
        pos[points] - centres[centre] - taps[row - centre * count], shape, width
    )
    entries = inside.nonzero()[:, 0]
    sizes = row.new_zeros(columns.shape[0] + 1).scatter_add(0, row + 1, inside.long())
    return sizes.cumsum(0), points[entries], weights[entries]


def _first_inside(centres: Tensor, cloud: Tensor, gap: Tensor, limit: Tensor, k: Any) -> Tensor:
    squared, columns = _distances(centres, cloud, gap <= limit * _SLACK, k)
    is_outside, first = lowest((squared >= limit).float(), k)
    return columns[first].masked_fill(is_outside > 0, -1)


def _search(
    find: Callable[..., Tensor],
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    *options: Any,
) -> tuple[Tensor, Tensor]:
    """Run `find` on each piece of centres.

    It is given the centres (m, 3), their cloud (3, n), each point's squared distance (n,) from
    their bounding box, and the `options`.

    Returns:
        Its results (M, ...), and (M,) the first row of each centre's cloud.
    """

    def step(centres: Tensor, bounds: Tensor, axes: Tensor, *options: Any) -> Sequence[Tensor]:
        cloud = between(axes, bounds, 1)
        outside = cloud - cloud.maximum(centres.amin(0)[:, None]).minimum(centres.amax(0)[:, None])
        return [find(centres, cloud, (outside * outside).sum(0), *options)]

    pieces = Pieces.of(centre_offsets, centres.shape[0], offsets, _PIECE)
    order = _compact_order(centres, centre_offsets, pieces)
    (results,) = scan(step, [centres[order[pieces.rows]], pieces.others], [pos.T, *options])
    places = torch.zeros_like(order).scatter(0, order, pieces.places)
    return pieces._replace(places=places).by_row(results), offsets[pieces.cloud]


def _compact_order(centres: Tensor, offsets: Tensor, pieces: Pieces) -> Tensor:
    """(M,) each cloud's rows in strips along x, each sorted by y, as an R-tree is packed."""
    low, high = centres.amin(0), centres.amax(0)
    x, y, _ = ((centres - low) / (high - low + 1e-20) * (_STEPS / 2)).long().unbind(1)
    rows, cloud = count_to(centres.shape[0], centres), pieces.cloud
    order = sorted_by(cloud * _STEPS + x, rows)
    per_strip = ((offsets[1:] - offsets[:-1]).float() / _PIECE).sqrt().ceil().long() * _PIECE
    strip = rows - (rows - offsets[cloud]) % per_strip[cloud]  # its first place in `order`
    return order[sorted_by(strip * _STEPS + y[order], rows)]


def _distances(
    centres: Tensor, cloud: Tensor, is_near: Tensor, spares: Any
) -> tuple[Tensor, Tensor]:
    """Squared distances (m, c) to the near points, and their columns (c,).

    Some `spares` follow them, at infinity and with the column -1.
    """
    columns = is_near.nonzero()[:, 0]
    near = _with_spares(cloud.index_select(1, columns), spares)
    x, y, z = (own[:, None] - other for own, other in zip(centres.T, near, strict=True))
    return x * x + y * y + z * z, torch.cat([columns, columns.new_full((spares,), -1)])


def _with_spares(values: Tensor, count: Any) -> Tensor:
    """`values` (..., n) and `count` infinite ones, so that there are enough to choose from."""
    return torch.cat([values, values.new_full((*values.shape[:-1], count), torch.inf)], -1)


def _neighbours(columns: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
    """Rows and their number, from `columns` (M, k), -1 if spare, of clouds from `firsts` (M,)."""
    is_found = columns >= 0
    return firsts[:, None] + columns.where(is_found, columns[:, :1].clamp_min(0)), is_found.sum(1)
