"""The two halves of InterpConv: a sparse matrix from the geometry, and its product."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.ops.checks import check_index, check_offsets, check_same_clouds, geometry, wide_type
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op, unknown_size

# On a lattice, rounding would otherwise count the points of the next cell.
TRILINEAR_FLOOR = 1e-4


class TapMatrix(NamedTuple):
    """A sparse matrix of E entries, with a row for each of M centres times T taps.

    Attributes:
        starts: (M T + 1,) int64. Row `centre * T + tap` is the entries from its start to the next.
        points: (E,) int64 rows of the points, rising within a row.
        weights: (E,) each point's interpolation weight.
    """

    starts: Tensor
    points: Tensor
    weights: Tensor

    def row_of_entry(self) -> Tensor:
        """(E,) the row that each entry lies in."""
        return torch.repeat_interleave(self.starts.diff(), output_size=self.points.shape[0])

    def row_sums(self, values: Tensor) -> Tensor:
        """(M T,) the sum of `values` (E,) in each row."""
        # This needs no index per entry, but has no second derivative.
        if values.is_cpu and not (values.requires_grad or torch.compiler.is_compiling()):
            return torch.segment_reduce(values, "sum", offsets=self.starts, unsafe=True)
        sums = values.new_zeros(self.starts.shape[0] - 1)
        return sums.scatter_add(0, self.row_of_entry(), values)


def _fake_matrix(pos: Tensor, centres: Tensor, taps: Tensor, **_: Any) -> TapMatrix:
    starts = pos.new_empty(centres.shape[0] * taps.shape[0] + 1, dtype=torch.long)
    entries = unknown_size(least=0)
    return TapMatrix(
        starts, starts.new_empty(entries), pos.new_empty(entries, dtype=wide_type(pos))
    )


@custom_op(_fake_matrix)
def tap_matrix(
    pos: Tensor,
    offsets: Tensor,
    centres: Tensor,
    centre_offsets: Tensor,
    taps: Tensor,
    shape: str,
    width: float,
) -> TapMatrix:
    """Weigh every point around every tap of every centre. Nothing here has a gradient.

    With d = (point - centre) - tap, the entries and their weights for each `shape` are:

    - 'gaussian': s = |d|^2 / width^2 is below 9; the weight is exp(-s / 2).
    - 'trilinear': the weight, the product of max(0, 1 - |d| / width) over the axes, exceeds 1e-4.
    - 'box': |d| is below `width` on every axis; the weight is 1.

    Args:
        pos: (N, 3) the points that are searched.
        offsets: (B + 1,) the packing of `pos`.
        centres: (M, 3) the queries. Each sees only the points of its own cloud.
        centre_offsets: (B + 1,) the packing of `centres`.
        taps: (T, 3) relative to a centre.
        shape: 'gaussian', 'trilinear' or 'box'.
        width: The Gaussian's sigma, the spacing of the taps, or half the box's side.

    Returns:
        A sparse matrix of M T rows and N columns.
    """
    check_choice("interpolation shape", shape, ["gaussian", "trilinear", "box"])
    check_same_clouds(offsets, centre_offsets)
    if not width > 0 or taps.ndim != 2 or taps.shape[1] != 3 or not len(taps):
        raise PcsegError(
            f"Expected taps (T, 3) and a positive width: {tuple(taps.shape)}, {width}."
        )
    pos = geometry(pos, offsets)
    centres, taps = geometry(centres, centre_offsets).to(pos), taps.detach().to(pos).contiguous()
    run = kernel("tap_matrix", pos)
    return TapMatrix(*run(pos, offsets, centres, centre_offsets, taps, shape, width))


@custom_op(
    lambda feat, scale, weight, **_: feat.new_empty(scale.shape[0], weight.shape[-1]),
    differentiable=True,
)
def interp_conv(
    feat: Tensor, matrix: TapMatrix, scale: Tensor, centre_offsets: Tensor, weight: Tensor
) -> Tensor:
    """Sum over the taps t of scale[:, t] * (matrix @ feat)[:, t] @ weight[t].

    Gradients reach `feat`, `weight`, `scale` and the matrix's weights.

    Args:
        feat: (N, C).
        matrix: (M T, N), from `tap_matrix`.
        scale: (M, T) the normalisation of each row.
        centre_offsets: (B + 1,) the packing of the M centres. Clouds share no points.
        weight: (T, C, D).

    Returns:
        (M, D).
    """
    check_offsets(scale, centre_offsets)
    check_index(matrix.points, len(feat))
    check_index(matrix.starts, len(matrix.points) + 1)
    if (
        weight.shape[:-1] != (scale.shape[1], *feat.shape[1:])
        or matrix.starts.shape != (scale.numel() + 1,)
        or not matrix.points.shape == matrix.weights.shape == (len(matrix.points),)
    ):
        shapes = f"feat {tuple(feat.shape)}, scale {tuple(scale.shape)}"
        raise PcsegError(f"{shapes}, weight {tuple(weight.shape)} and the matrix do not fit.")
    return kernel("interp_conv", feat, weight)(feat, matrix, scale, centre_offsets, weight)
