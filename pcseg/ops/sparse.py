"""Convolution on occupied voxels: InterpConv's product, with at most one voxel at a tap."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from pcseg.errors import PcsegError
from pcseg.ops.checks import check_offsets, wide_type
from pcseg.ops.dispatch import kernel
from pcseg.ops.library import custom_op, value_check
from pcseg.ops.taps import TapMatrix
from pcseg.ops.voxels import Voxels

LARGEST_KERNEL = 17
CHILDREN = 8  # of a voxel, on the grid of half its size
Layout = TypeVar("Layout")


@dataclass(frozen=True, eq=False)
class KernelMap:
    """Which of N input voxels lies at each of the T taps of M output voxels.

    It is checked once, and then serves every convolution between the same voxels.

    Attributes:
        rows: (M, T) int32 rows of the input, or -1 at an empty tap. No column holds a row twice.
        offsets: (B + 1,) the packing of the output.
        inputs: N.
        is_symmetric: Whether m lies at tap T - 1 - t of n whenever n lies at tap t of m.
            Only `submanifold_map` vouches for it.
    """

    rows: Tensor
    offsets: Tensor
    inputs: int
    is_symmetric: bool = field(default=False, init=False)
    _derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if torch.compiler.is_compiling():  # `sparse_conv` checks it when the compiled code runs
            return
        check_offsets(self.rows, self.offsets)
        is_too_high = self.rows.is_cpu and self.rows.max() >= self.inputs
        if self.rows.dtype != torch.int32 or self.inputs < 1 or is_too_high:
            raise PcsegError(f"A map must hold int32 rows of its {self.inputs} inputs.")

    def derived(self, make: Callable[["KernelMap"], Layout]) -> Layout:
        """`make(self)`, made only once: the map as a kernel wants it."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]


def submanifold_map(voxels: Voxels, kernel_size: int = 3) -> KernelMap:
    """Find the occupied voxels in a cube around each voxel, for a convolution that keeps them.

    Args:
        voxels: From `voxelise`.
        kernel_size: The cube's side, an odd number. Of its taps, x varies slowest.

    Returns:
        The map from `voxels` to themselves.
    """
    if kernel_size not in range(1, LARGEST_KERNEL + 1, 2):
        raise PcsegError(f"kernel_size must be odd, from 1 to {LARGEST_KERNEL}, not {kernel_size}.")
    rows = _submanifold_map(voxels, kernel_size)
    kernel_map = KernelMap(rows, voxels.offsets, rows.shape[0])
    if not torch.compiler.is_compiling():  # a graph holds only the map's tensors
        object.__setattr__(kernel_map, "is_symmetric", True)
    return kernel_map


def down_map(fine: Voxels, coarse: Voxels) -> KernelMap:
    """Find each voxel's children, for a convolution with a kernel and a stride of 2.

    Args:
        fine: From `voxelise`.
        coarse: `voxelise(fine.cells, fine.offsets, 2)`.

    Returns:
        The map from `fine` to `coarse`. Of its eight taps, x varies slowest.
    """
    children, taps, parents = _family(fine, coarse)
    rows = children.new_full((coarse.cells.shape[0], CHILDREN), -1)
    return KernelMap(rows.index_put_((parents, taps), children), coarse.offsets, taps.shape[0])


def up_map(fine: Voxels, coarse: Voxels) -> KernelMap:
    """Find each voxel's parent, for the transpose of the convolution of `down_map`.

    Args:
        fine: From `voxelise`.
        coarse: `voxelise(fine.cells, fine.offsets, 2)`.

    Returns:
        The map from `coarse` to `fine`.
    """
    children, taps, parents = _family(fine, coarse)
    rows = children.new_full((children.shape[0], CHILDREN), -1)
    rows.index_put_((children, taps), parents)
    return KernelMap(rows, fine.offsets, coarse.cells.shape[0])


def sparse_conv(feat: Tensor, kernel_map: KernelMap, weight: Tensor) -> Tensor:
    """Convolve the features of occupied voxels. An empty voxel counts as zeros.

        out[m] = sum over the taps t of  feat[the voxel at tap t of m] @ weight[t]

    Args:
        feat: (N, C).
        kernel_map: From `submanifold_map`, `down_map` or `up_map`.
        weight: (T, C, D).

    Returns:
        (M, D).
    """
    if torch.compiler.is_compiling():
        return _sparse_conv(feat, kernel_map.rows, kernel_map.offsets, weight)
    return _convolve(feat, kernel_map, weight)


def _convolve(feat: Tensor, kernel_map: KernelMap, weight: Tensor) -> Tensor:
    inputs, taps = kernel_map.inputs, kernel_map.rows.shape[1]
    if weight.ndim != 3 or len(weight) != taps or feat.shape != (inputs, weight.shape[1]):
        raise PcsegError(
            f"feat {tuple(feat.shape)} and weight {tuple(weight.shape)} do not fit a map from "
            f"{inputs} voxels with {taps} taps."
        )
    return kernel("sparse_conv", feat, weight)(feat, kernel_map, weight)


def through_interp_conv(
    interp_conv: Callable[..., Tensor], feat: Tensor, kernel_map: KernelMap, weight: Tensor
) -> Tensor:
    """`sparse_conv` by a kernel of `interp_conv`."""
    scale = feat.new_ones((), dtype=wide_type(feat)).expand(kernel_map.rows.shape)
    arguments = feat, kernel_map.derived(_tap_matrix), scale, kernel_map.offsets, weight
    # The backward pass gathers the product's (M, T, C) inputs again, so that no layer stores them.
    return checkpoint(interp_conv, *arguments, use_reentrant=False)


@custom_op(
    lambda voxels, kernel_size: voxels.keys.new_empty(
        voxels.keys.shape[0], kernel_size**3, dtype=torch.int32
    )
)
def _submanifold_map(voxels: Voxels, kernel_size: int) -> Tensor:
    check_offsets(voxels.cells, voxels.offsets)
    return kernel("submanifold_map", voxels.cells)(voxels, kernel_size)


@custom_op(
    lambda feat, rows, weight, **_: feat.new_empty(rows.shape[0], weight.shape[-1]),
    differentiable=True,
)
def _sparse_conv(feat: Tensor, rows: Tensor, offsets: Tensor, weight: Tensor) -> Tensor:
    """`sparse_conv` on a map's tensors, which are all that a graph can hold."""
    return _convolve(feat, KernelMap(rows, offsets, len(feat)), weight)


def _tap_matrix(kernel_map: KernelMap) -> TapMatrix:
    rows = kernel_map.rows.flatten()
    starts = torch.nn.functional.pad((rows >= 0).cumsum(0), (1, 0))
    points = rows[rows >= 0].long()
    return TapMatrix(starts, points, torch.ones_like(points, dtype=torch.float32))


@value_check
def _check_family(fine: Voxels, coarse: Voxels) -> None:
    if not coarse.cells.index_select(0, coarse.inverse).equal((fine.cells / 2).floor()):
        raise PcsegError("The coarse voxels must be voxelise(fine.cells, fine.offsets, 2).")


def _family(fine: Voxels, coarse: Voxels) -> tuple[Tensor, Tensor, Tensor]:
    """Each fine voxel's row, its tap in its parent, and that parent's row, in int32."""
    _check_family(fine, coarse)
    children = torch.arange(fine.keys.shape[0], dtype=torch.int32, device=fine.keys.device)
    return children, (fine.keys & CHILDREN - 1).int(), coarse.inverse.int()
