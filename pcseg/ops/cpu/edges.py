"""Compare each point with its neighbours, without storing an edge."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu.jit import array, needs_gradient
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.simd import LANES, add_to, load, maximum, prefetch, splat, store, where
from pcseg.ops.cpu.threads import parallel, share, threads
from pcseg.ops.cpu.tiles import padded
from pcseg.ops.dispatch import register_kernel

AHEAD = 1024  # rows; in a sorted scene, most neighbours of a centre lie fewer rows from it


@register_kernel("edge_max", "cpu")
def edge_max(feat: Tensor, rows: Tensor) -> Tensor:
    if needs_gradient(feat):
        return _EdgeMax.apply(feat, rows).to(feat.dtype)
    x = padded(feat)
    out = empty(len(rows), x.shape[1])
    _maximum(threads(), out, x, array(rows))
    return torch.from_numpy(out[:, : feat.shape[1]]).to(feat.dtype)


@register_kernel("group_covariance", "cpu")
def group_covariance(pos: Tensor, rows: Tensor) -> Tensor:
    out = empty(6, len(rows))
    _covariances(threads(), out, array(pos), array(rows))
    return torch.from_numpy(out)


class _EdgeMax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feat: Tensor, rows: Tensor) -> Tensor:
        x = padded(feat)
        out = empty(len(rows), x.shape[1])
        # The slot that won each channel, as float32 so that it shares the vectors of the features.
        ctx.winners = empty(*out.shape)
        ctx.save_for_backward(rows)
        ctx.shape = feat.shape
        _maximum_and_winner(threads(), out, ctx.winners, x, array(rows))
        return torch.from_numpy(out[:, : feat.shape[1]])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        out = empty(ctx.shape[0], ctx.winners.shape[1])
        _scatter(threads(), out, padded(grad), ctx.winners, array(*ctx.saved_tensors))
        return torch.from_numpy(out[:, : ctx.shape[1]]), None


@parallel
def _maximum(part: int, parts: int, out: np.ndarray, feat: np.ndarray, rows: np.ndarray) -> None:
    for i in share(len(rows), part, parts):
        for c in range(0, feat.shape[1], LANES):
            prefetch(feat, (rows[i, 0] + AHEAD, c))
            best = centre = load(feat, (rows[i, 0], c))
            for slot in range(1, rows.shape[1]):
                best = maximum(load(feat, (rows[i, slot], c)), best)
            store(out, (i, c), best - centre)


@parallel
def _maximum_and_winner(
    part: int, parts: int, out: np.ndarray, winners: np.ndarray, feat: np.ndarray, rows: np.ndarray
) -> None:
    for i in share(len(rows), part, parts):
        for c in range(0, feat.shape[1], LANES):
            prefetch(feat, (rows[i, 0] + AHEAD, c))
            best = centre = load(feat, (rows[i, 0], c))
            winner = number = splat(0)
            for slot in range(1, rows.shape[1]):
                value, number = load(feat, (rows[i, slot], c)), number + 1
                winner = where(value > best, number, winner)
                best = maximum(value, best)
            store(out, (i, c), best - centre)
            store(winners, (i, c), winner)


@parallel
def _scatter(
    part: int, parts: int, out: np.ndarray, grad: np.ndarray, winners: np.ndarray, rows: np.ndarray
) -> None:
    # Each part owns a range of the output, so that sums neither race nor change their order.
    own = share(len(out), part, parts)
    for row in own:
        for c in range(0, out.shape[1], LANES):
            store(out, (row, c), 0)
    for i in range(len(rows)):
        for slot in range(rows.shape[1]):
            row = rows[i, slot]
            if not own.start <= row < own.stop:
                continue
            for c in range(0, out.shape[1], LANES):
                winner, slope = load(winners, (i, c)), load(grad, (i, c))
                if slot == 0:  # the centre is subtracted, which cancels where it won
                    add_to(out, (row, c), where(winner > 0, 0 - slope, 0))
                else:
                    add_to(out, (row, c), where(winner == slot, slope, 0))


@parallel
def _covariances(part: int, parts: int, out: np.ndarray, pos: np.ndarray, rows: np.ndarray) -> None:
    weight = np.float32(1 / rows.shape[1])
    for i in share(len(rows), part, parts):
        first = np.uint64(rows[i, 0])
        sx = sy = sz = xx = yy = zz = xy = xz = yz = np.float32(0)
        for slot in range(rows.shape[1]):
            row = np.uint64(rows[i, slot])
            x, y = pos[row, 0] - pos[first, 0], pos[row, 1] - pos[first, 1]
            z = pos[row, 2] - pos[first, 2]
            sx, sy, sz = sx + x, sy + y, sz + z
            xx, yy, zz = xx + x * x, yy + y * y, zz + z * z
            xy, xz, yz = xy + x * y, xz + x * z, yz + y * z
        means = (sx * sx, sy * sy, sz * sz, sx * sy, sx * sz, sy * sz)
        totals = (xx, yy, zz, xy, xz, yz)
        for entry in range(6):
            out[entry, i] = (totals[entry] - means[entry] * weight) * weight
