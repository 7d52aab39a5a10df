"""Find the points around each centre, within its own cloud.

Every backend computes a squared distance as (dx * dx + dy * dy) + dz * dz, with no fused
multiply-add, so that all of them agree on ties and on points at the rim of a ball. A
distance that is NaN counts as infinite.
"""

from numbers import Integral
from typing import Any, NamedTuple

import torch
from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.ops.checks import check_same_clouds, geometry
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op
from pcseg.registry import OPS
from pcseg.structures import PointBatch


class Neighbours(NamedTuple):
    """The groups of M centres.

    Attributes:
        rows: (M, k) int64 rows of the points. Spare slots repeat the first slot.
        found: (M,) int64, how many leading slots hold true members.
    """

    rows: Tensor
    found: Tensor


def fake_neighbours(centres: Tensor, k: int, **_: Any) -> Neighbours:
    """Empty tensors like the result of a search around `centres`."""
    found = centres.new_empty(centres.shape[0], dtype=torch.long)
    return Neighbours(found.new_empty(centres.shape[0], k), found)


@custom_op(fake_neighbours)
def ball_query(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, radius: float, k: int
) -> Neighbours:
    """Find the first k points, in index order, that are closer than `radius` to each centre.

    Args:
        pos: (N, 3) the points that are searched.
        offsets: (B + 1,) the packing of `pos`.
        centres: (M, 3) the queries. Each sees only the points of its own cloud.
        centre_offsets: (B + 1,) the packing of `centres`.
        radius: Of the ball. A point on its rim is outside.
        k: The slots of each group.

    Returns:
        `rows` (M, k) of `pos`, and `found` (M,). Spare slots repeat the first. An empty ball has
        `found` 0, and its slots hold the first point of its cloud.
    """
    _check_radius(radius)
    search = _search_arguments(pos, offsets, centres, centre_offsets, k)
    return Neighbours(*kernel("ball_query", search[0])(*search, float(radius), int(k)))


@custom_op(fake_neighbours)
def knn(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> Neighbours:
    """Find the k points nearest to each centre, nearest first. Ties go to the lowest index.

    Args:
        pos: (N, 3) the points that are searched.
        offsets: (B + 1,) the packing of `pos`.
        centres: (M, 3) the queries. Each sees only the points of its own cloud.
        centre_offsets: (B + 1,) the packing of `centres`.
        k: The slots of each group.

    Returns:
        `rows` (M, k) of `pos`, and `found` (M,), which is below k only in a cloud of fewer points.
        Spare slots repeat the first.

    Example:
        >>> pos, offsets = torch.tensor([[0.0, 0, 0], [1, 0, 0], [3, 0, 0]]), torch.tensor([0, 3])
        >>> knn(pos, offsets, pos, offsets, k=2).rows.tolist()
        [[0, 1], [1, 0], [2, 1]]
    """
    search = _search_arguments(pos, offsets, centres, centre_offsets, k)
    return Neighbours(*kernel("knn", search[0])(*search, int(k)))


@OPS.register_module()
class BallQuery:
    """A grouper that calls `ball_query`: from (points, centres), two batches, to `Neighbours`.

    Args:
        radius: Of the ball around each centre.
        k: The most points in a group.
    """

    def __init__(self, radius: float, k: int) -> None:
        _check_radius(radius)
        check_k(k)
        self.radius, self.k = radius, k

    def __call__(self, points: PointBatch, centres: PointBatch) -> Neighbours:
        return ball_query(
            points.pos, points.offsets, centres.pos, centres.offsets, self.radius, self.k
        )


@OPS.register_module()
class KNN:
    """A grouper that calls `knn`: from (points, centres), two batches, to `Neighbours`.

    Args:
        k: The points in a group.
    """

    def __init__(self, k: int) -> None:
        check_k(k)
        self.k = k

    def __call__(self, points: PointBatch, centres: PointBatch) -> Neighbours:
        return knn(points.pos, points.offsets, centres.pos, centres.offsets, self.k)


def _check_radius(radius: float) -> None:
    if not radius > 0:
        raise PcsegError(f"A ball's radius must be positive, not {radius}.")


def check_k(k: int) -> None:
    """`k` must be a number of slots."""
    if not isinstance(k, Integral) or k < 1:
        raise PcsegError(f"A group needs a whole k of at least 1, not {k}.")


def _search_arguments(
    pos: Tensor, offsets: Tensor, centres: Tensor, centre_offsets: Tensor, k: int
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    check_k(k)
    check_same_clouds(offsets, centre_offsets)
    if pos.device != centres.device:
        raise PcsegError(f"The points are on {pos.device} and the centres on {centres.device}.")
    pos = geometry(pos, offsets)
    return pos, offsets, geometry(centres, centre_offsets).to(pos.dtype), centre_offsets
