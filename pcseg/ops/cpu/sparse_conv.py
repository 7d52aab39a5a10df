"""Sparse convolution.

InterpConv's kernel would serve, but it sums each tap's points into a tile first, and at the narrow
widths of a fine grid that takes longer than the product. Here a tap has one voxel, so the product
reads its row in place. The pairs of voxels are listed once for all the layers that share a map.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu.interp_conv import MAX_COPIES, TILE, take_rows
from pcseg.ops.cpu.jit import array, leaf
from pcseg.ops.cpu.memory import empty, sum_parts, zeros
from pcseg.ops.cpu.simd import (
    BLOCK,
    LANES,
    add_outer_of_rows,
    add_to,
    block_of_rows,
    load,
    prefetch,
    store,
    zero_block,
)
from pcseg.ops.cpu.slices import grid_of
from pcseg.ops.cpu.threads import parallel, share, threads
from pcseg.ops.cpu.tiles import add_transposed_product, padded, panel_count, to_panels
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.sparse import KernelMap

RUN = 80 * BLOCK  # outputs that meet one tap's weights before the next
PANELS = 4  # of the weights, that a block of inputs meets while it is in the nearest cache


class _Pairs(NamedTuple):
    """For each run of outputs and each tap, the filled entries of a map.

    Attributes:
        counts: (runs, T).
        sources: (runs, T, RUN) their inputs, filled up to a whole block with row 0.
        targets: (runs, T, RUN) their outputs.
    """

    counts: np.ndarray
    sources: np.ndarray
    targets: np.ndarray


@register_kernel("sparse_conv", "cpu")
def sparse_conv(feat: Tensor, kernel_map: KernelMap, weight: Tensor) -> Tensor:
    return _SparseConv.apply(feat, weight, kernel_map).to(feat.dtype)


class _SparseConv(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, weight: Tensor, kernel_map: KernelMap) -> Tensor:
        ctx.save_for_backward(feat, weight)
        ctx.pairs, ctx.map = kernel_map.derived(_pairs), kernel_map
        out = _product(feat, ctx.pairs, to_panels(weight), len(kernel_map.rows))
        return out[:, : weight.shape[2]]

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        (feat, weight), by_feat, by_weight = ctx.saved_tensors, None, None
        if ctx.needs_input_grad[0]:
            is_mirrored, panels = ctx.map.is_symmetric, to_panels(weight, transposed=True)
            pairs = ctx.pairs if is_mirrored else ctx.map.derived(_reversed_pairs)
            by_feat = _product(grad, pairs, panels, len(feat), is_mirrored)[:, : feat.shape[1]]
        if ctx.needs_input_grad[1]:
            by_weight = _weight_gradient(feat, grad, ctx.pairs)[:, : feat.shape[1], : grad.shape[1]]
        return by_feat, by_weight, None


def _pairs(kernel_map: KernelMap) -> _Pairs:
    return _listed(array(kernel_map.rows))


def _reversed_pairs(kernel_map: KernelMap) -> _Pairs:
    """Those of the map from the outputs to the inputs."""
    reverse = empty(kernel_map.inputs, kernel_map.rows.shape[1], dtype=np.int32)
    reverse.fill(-1)
    _reverse(threads(len(reverse) // RUN), reverse, array(kernel_map.rows))
    return _listed(reverse)


def _listed(rows: np.ndarray) -> _Pairs:
    shape = -(-len(rows) // RUN), rows.shape[1]
    pairs = _Pairs(np.empty(shape, np.int64), *empty(2, *shape, RUN, dtype=np.int32))
    _list_pairs(threads(shape[0]), pairs, rows)
    return pairs


def _product(
    feat: Tensor, pairs: _Pairs, panels: np.ndarray, outputs: int, is_mirrored: bool = False
) -> Tensor:
    """The convolution. If `is_mirrored`, each tap takes the weights of the opposite one."""
    runs, width = len(pairs.counts), panels.shape[1]
    out, parts = empty(outputs, width * LANES), threads(runs * width)
    # A coarse level has few runs, so there the parts share the panels.
    shares, _ = grid_of(parts, max(runs / 6, parts / width))
    _convolve(parts, shares, out, array(feat), pairs, panels, is_mirrored)
    return torch.from_numpy(out)


def _weight_gradient(feat: Tensor, grad: Tensor, pairs: _Pairs) -> Tensor:
    (runs, taps), depth, width = (
        pairs.counts.shape,
        *(panel_count(x.shape[1]) for x in (feat, grad)),
    )
    parts = threads()
    copies, _ = grid_of(parts, min(MAX_COPIES, runs / 8))
    sums = zeros(copies, taps, depth * LANES, width * LANES)
    panels = sums.reshape(copies, taps, depth * LANES, width, LANES).swapaxes(2, 3)
    tiles = empty(parts, depth, TILE, LANES), empty(parts, width, TILE, LANES)
    _sum_outer_products(parts, panels, padded(feat), padded(grad), pairs, *tiles)
    return sum_parts(sums)


@parallel
def _reverse(part: int, parts: int, reverse: np.ndarray, rows: np.ndarray) -> None:
    for output in share(len(rows), part, parts):
        for tap in range(rows.shape[1]):
            if rows[output, tap] >= 0:
                reverse[rows[output, tap], tap] = output


@parallel
def _list_pairs(part: int, parts: int, pairs: _Pairs, rows: np.ndarray) -> None:
    for run in share(len(pairs.counts), part, parts):
        for tap in range(rows.shape[1]):
            sources, targets, count = pairs.sources[run, tap], pairs.targets[run, tap], 0
            # An empty entry is overwritten by the next, which costs less than to test for it.
            for output in range(run * RUN, min(run * RUN + RUN, len(rows))):
                row = rows[np.uint64(output), tap]
                sources[np.uint64(count)], targets[np.uint64(count)] = row, output
                count += row >= 0
            pairs.counts[run, tap] = count
            for spare in range(count, min(count + BLOCK, RUN)):
                sources[spare] = 0


@leaf
def _add_products(
    out: np.ndarray,
    feat: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    weight: np.ndarray,
    panels: range,
) -> None:
    """Add these panels of feat[sources] @ weight to out[targets]."""
    for first in range(0, len(targets), BLOCK):
        rows = block_of_rows(sources, first)
        for column in range(0, feat.shape[1] if first + BLOCK < len(targets) else 0, LANES):
            for i in range(first + BLOCK, first + 2 * BLOCK):
                prefetch(feat, (sources[np.uint64(i)], column))
        for panel in panels:
            sums = zero_block(BLOCK)
            for inner in range(feat.shape[1]):
                sums = add_outer_of_rows(sums, feat, rows, inner, load(weight, (panel, inner, 0)))
            for i in range(BLOCK):
                if first + i < len(targets):
                    add_to(out, (targets[np.uint64(first + i)], panel * LANES), sums[i])


@parallel
def _convolve(
    part: int,
    parts: int,
    shares: int,
    out: np.ndarray,
    feat: np.ndarray,
    pairs: _Pairs,
    weight: np.ndarray,
    is_mirrored: bool,
) -> None:
    panels = share(weight.shape[1], part // shares, parts // shares)
    # Parts take the runs in turn, since some stretches of a scene have far more pairs than others.
    for run in range(part % shares, len(pairs.counts), shares):
        for row in range(run * RUN, min(run * RUN + RUN, len(out))):
            for panel in panels:
                store(out, (row, panel * LANES), 0)
        for tap in range(len(weight)):
            sources, own = pairs.sources[run, tap], len(weight) - 1 - tap if is_mirrored else tap
            targets = pairs.targets[run, tap, : pairs.counts[run, tap]]
            for first in range(panels.start, panels.stop, PANELS):
                some = range(first, min(first + PANELS, panels.stop))
                _add_products(out, feat, sources, targets, weight[own], some)


@parallel
def _sum_outer_products(
    part: int,
    parts: int,
    sums: np.ndarray,
    feat: np.ndarray,
    grad: np.ndarray,
    pairs: _Pairs,
    feat_tiles: np.ndarray,
    grad_tiles: np.ndarray,
) -> None:
    tile, grad_tile, (cut, copy) = feat_tiles[part], grad_tiles[part], divmod(part, len(sums))
    for run in range(copy, len(pairs.counts), len(sums)):
        for tap in range(cut, sums.shape[1], parts // len(sums)):
            for first in range(0, pairs.counts[run, tap], TILE):
                count = min(TILE, pairs.counts[run, tap] - first)
                take_rows(tile, pairs.sources[run, tap, first : first + count], feat)
                take_rows(grad_tile, pairs.targets[run, tap, first : first + count], grad)
                for panel in range(len(grad_tile)):
                    add_transposed_product(
                        sums[copy, tap], tile, len(tile), count, grad_tile, panel
                    )
