"""Walk through packed clouds in pieces of bounded size."""

import itertools
from collections.abc import Iterator

import torch
from torch import Tensor

MAX_ELEMENTS = 1 << 22


def spans(offsets: Tensor) -> list[slice]:
    """The rows of each cloud."""
    return list(itertools.starmap(slice, itertools.pairwise(offsets.tolist())))


def pieces(offsets: Tensor, other_offsets: Tensor, width: int = 1) -> Iterator[tuple[slice, slice]]:
    """Some rows of a cloud, and all its other rows: few enough to hold `width` numbers a pair."""
    for rows, others in zip(spans(offsets), spans(other_offsets), strict=True):
        step = max(1, MAX_ELEMENTS // max(1, (others.stop - others.start) * width))
        for start in range(rows.start, rows.stop, step):
            yield slice(start, min(start + step, rows.stop)), others


def squared_distances(centres: Tensor, pos: Tensor) -> Tensor:
    """(M, N) from centres (M, 3) to pos (N, 3), as on every backend: NaN counts as infinite."""
    x, y, z = (centres[:, None, axis] - pos[:, axis] for axis in range(3))
    return (x * x + y * y + z * z).nan_to_num_(torch.inf, torch.inf)
