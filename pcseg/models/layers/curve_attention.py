"""Attention within runs of voxels along a space-filling curve."""

import itertools
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.layers.sparse import Grid, VoxelLinear, take_rows
from pcseg.ops.curves import inverse_order, order_in_clouds

# Each curve, and the axes that it is given as x, y and z.
XYZ, YXZ = [0, 1, 2], [1, 0, 2]
CURVES = ("hilbert", XYZ), ("morton", YXZ), ("hilbert", YXZ), ("morton", XYZ)


class Runs(NamedTuple):
    """The M voxels of a level, cut into runs along a curve.

    Attributes:
        rows: Those of a matrix (3 M, C) with each voxel's query, key and value in turn. First come
            the queries, the keys and the values of all whole runs, and then those of each cloud's
            last, short run. Its keys and values are filled up with the voxels before it, as far as
            the cloud has any.
        shapes: For each of those parts, how many runs it has, and their length.
        places: (M,) where each voxel's output comes among those of all runs.
    """

    rows: Tensor
    shapes: list[tuple[int, int]]
    places: Tensor

    @classmethod
    def cut(cls, order: Tensor, offsets: Tensor, length: int) -> "Runs":
        """Cut each cloud of `order` (M,), packed by `offsets` (B + 1,), into runs of `length`."""
        whole, asked, seen = [], [], []
        for first, stop in itertools.pairwise(offsets.tolist()):
            rest = (stop - first) % length
            whole.append(order[first : stop - rest])
            if rest:
                asked.append(order[None, stop - rest : stop])
                seen.append(order[None, max(first, stop - length) : stop])
        if len(runs := torch.cat(whole).view(-1, length)):
            asked, seen = [runs, *asked], [runs, *seen]
        pairs = zip(asked, seen, strict=True)
        parts = [rows for q, k in pairs for rows in (3 * q, 3 * k + 1, 3 * k + 2)]
        shapes = [(part.shape[0], part.shape[1]) for part in parts]
        return cls(_in_a_row(parts), shapes, inverse_order(_in_a_row(asked)))


class CurveGrid(Grid):
    """A `Grid` that also keeps its runs along each curve, for all the layers that use them."""

    def __init__(self, voxels: ops.Voxels, finer: Grid | None = None) -> None:
        super().__init__(voxels, finer)
        self._drawn: list[int] = []
        self._runs: dict[tuple[int, int], Runs] = {}

    def runs(self, block: int, length: int, shuffle: bool) -> Runs:
        """Those of a stage's n-th block. Blocks take the curves in turn, or in a drawn order."""
        curve = block % len(CURVES)
        if shuffle:
            self._drawn = self._drawn or torch.randperm(len(CURVES)).tolist()
            curve = self._drawn[curve]
        if (curve, length) not in self._runs:
            (name, axes), offsets = CURVES[curve], self.voxels.offsets
            order = order_in_clouds(ops.curve_keys(self.voxels.cells[:, axes], name), offsets)
            self._runs[curve, length] = Runs.cut(order, offsets, length)
        return self._runs[curve, length]


class RunAttention(nn.Module):
    """out_i = Linear(sum over j in the run of i of softmax_j(q_i . k_j / sqrt(d)) v_j), per head.

    Args:
        channels: C.
        head_channels: d, which divides C.
    """

    def __init__(self, channels: int, head_channels: int) -> None:
        super().__init__()
        if head_channels < 1 or channels % head_channels:
            raise PcsegError(f"{channels} channels do not split into heads of {head_channels}.")
        self.head_channels = head_channels
        self.qkv, self.out = VoxelLinear(channels, 3 * channels), VoxelLinear(channels, channels)

    def forward(self, x: Tensor, runs: Runs) -> Tensor:
        """(M, C) to (M, C)."""
        # With one gather and one split, the backward pass copies each gradient only once.
        qkv = take_rows(self.qkv(x).reshape(-1, x.shape[1]), runs.rows)
        pieces = qkv.split([count * length for count, length in runs.shapes])
        parts = [
            piece.view(*shape, -1, self.head_channels).transpose(1, 2)
            for piece, shape in zip(pieces, runs.shapes, strict=True)
        ]
        outputs = [
            functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).reshape(-1, x.shape[1])
            for q, k, v in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        ]
        return self.out(take_rows(torch.cat(outputs), runs.places))


def _in_a_row(parts: list[Tensor]) -> Tensor:
    return torch.cat([part.flatten() for part in parts])
