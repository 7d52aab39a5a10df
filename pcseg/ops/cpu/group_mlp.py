"""The group MLP: lay its tensors out for the kernels in `group_tiles`, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu import group_tiles
from pcseg.ops.cpu.group_tiles import Members, Network, Tile
from pcseg.ops.cpu.jit import array, needs_gradient
from pcseg.ops.cpu.memory import empty, sum_parts, zeros
from pcseg.ops.cpu.simd import LANES
from pcseg.ops.cpu.slices import cloud_slices
from pcseg.ops.cpu.threads import threads
from pcseg.ops.cpu.tile_layer import SIDE, Rows
from pcseg.ops.cpu.tiles import from_panels, padded, panel_count, to_panels, whole_blocks
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.group_layers import ACTIVATIONS, Groups

TILE = 256  # rows
RUN = 128  # groups whose moments are summed in order, before a cascade takes over


@register_kernel("group_moments", "cpu")
def group_moments(groups: Groups) -> tuple[Tensor, Tensor, Tensor]:
    slices, per_point = cloud_slices(groups.offsets, (len(groups.pos), 4), RUN)
    outer = empty(len(slices), 3, 3)
    group_tiles.geometry_moments(threads(len(slices)), slices, _members(groups), per_point, outer)
    sums = sum_parts(per_point)
    return sums[:, 0], sums[:, 1:], sum_parts(outer)


@register_kernel("group_mlp", "cpu")
def group_mlp(
    groups: Groups,
    per_point: Tensor | None,
    layers: Sequence[tuple[Tensor, Tensor]],
    last: Tensor,
    moments: bool,
    per_centre: Tensor | None,
    activation: str,
    dtype: torch.dtype | None,
) -> tuple[Tensor, Tensor, Tensor]:
    weights, biases = zip(*layers, strict=True)
    tensors = per_point, per_centre, last, *weights, *biases
    return _GroupMLP.apply(groups, moments, activation, needs_gradient(*tensors), *tensors)


class _GroupMLP(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        groups: Groups,
        moments: bool,
        activation: str,
        learns: bool,
        per_point: Tensor | None,
        per_centre: Tensor | None,
        last: Tensor,
        *net: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        ctx.save_for_backward(per_point, per_centre, last, *net)
        ctx.members, ctx.offsets, ctx.activation = _members(groups), groups.offsets, activation
        network, count = _network(per_point, per_centre, activation, net), len(groups.rows)
        parts = threads(count)
        runs = parts * max(1, count // (parts * RUN))
        width = last.shape[1] if moments else 0
        panels = panel_count(width)
        totals, grams = zeros(runs, panels * LANES), zeros(runs, panels, panels * LANES, LANES)
        maxima = empty(count, panel_count(len(last)) * LANES)
        ctx.winner = empty(count if learns else 0, maxima.shape[1])
        layers = network, to_panels(last, transposed=True), _tiles(parts, ctx.members, network)
        group_tiles.forward(parts, ctx.members, *layers, totals, grams, maxima, ctx.winner)
        upper = from_panels(sum_parts(grams), width, width).triu()
        total, gram = sum_parts(totals)[:width].clone(), upper + upper.triu(1).T
        return total, gram, torch.from_numpy(maxima[:, : len(last)])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(
        ctx: Any, grad_total: Tensor, grad_gram: Tensor, grad_maximum: Tensor
    ) -> tuple[Tensor | None, ...]:
        per_point, per_centre, last, *net = ctx.saved_tensors
        network, last_panels = _network(per_point, per_centre, ctx.activation, net), to_panels(last)
        slices, grad_per_point = cloud_slices(ctx.offsets, network.per_point.shape)
        per_slice = (zeros(len(slices), *x.shape) for x in network[1:4])
        rest = network.panels, empty(*network.per_centre.shape), network.activation
        grads = Network._make([grad_per_point, *per_slice, *rest])
        grad_last, wide = zeros(len(slices), *last_panels.shape), network.xyz.shape[1]
        parts = threads(len(slices))
        group_tiles.backward(
            parts,
            slices,
            ctx.members,
            network,
            to_panels(from_panels(torch.from_numpy(network.weights), wide, wide), transposed=True),
            last_panels,
            ctx.winner,
            _tiles(parts, ctx.members, network, keeps_slopes=True),
            padded(grad_total[None], width=wide)[0],
            to_panels(grad_gram + grad_gram.T),
            array(grad_maximum),
            grads,
            grad_last,
        )
        weights = net[: len(net) // 2]
        by_output = sum_parts(grads.biases)[:-1]
        by_input = [sum_parts(grads.xyz), *from_panels(sum_parts(grads.weights), wide, wide)]
        return (
            *(None, None, None, None),
            None if per_point is None else sum_parts(grads.per_point)[:, : len(weights[0])],
            None
            if per_centre is None
            else torch.from_numpy(grads.per_centre[:, : len(weights[0])]),
            from_panels(sum_parts(grad_last), *last.shape),
            *(grad[: w.shape[1], : len(w)].T for grad, w in zip(by_input, weights, strict=True)),
            *(grad[: len(w)] for grad, w in zip(by_output, weights, strict=True)),
        )


def _members(groups: Groups) -> Members:
    found = groups.found.clamp(1, groups.rows.shape[1])
    return Members(array(groups.pos), array(groups.centres), array(groups.rows), array(found))


def _network(
    per_point: Tensor | None,
    per_centre: Tensor | None,
    activation: str,
    weights_then_biases: Sequence[Tensor],
) -> Network:
    layers = len(weights_then_biases) // 2
    weights, biases = weights_then_biases[:layers], weights_then_biases[layers:]
    panels = np.array([panel_count(len(weight)) for weight in weights])
    wide = int(panels.max()) * LANES
    hidden = torch.from_numpy(zeros(layers - 1, wide, wide))
    for matrix, weight in zip(hidden, weights[1:], strict=True):
        matrix[: weight.shape[1], : len(weight)] = weight.T
    return Network(
        per_point=empty(0, 0) if per_point is None else padded(per_point),
        xyz=padded(weights[0].T, wide),
        weights=to_panels(hidden),
        biases=np.concatenate([padded(bias[None], wide) for bias in biases] + [zeros(1, wide)]),
        panels=panels,
        per_centre=empty(0, 0) if per_centre is None else padded(per_centre),
        activation=ACTIVATIONS.index(activation),
    )


def _tiles(parts: int, members: Members, network: Network, keeps_slopes: bool = False) -> Tile:
    rows = whole_blocks(max(TILE, members.rows.shape[1]))
    panels = int(network.panels.max()), rows, LANES
    return Tile(
        source=empty(parts, rows, dtype=np.int64),
        geometry=empty(parts, rows, 4),
        activations=zeros(parts, len(network.panels), *panels),
        spare=zeros(parts, 2, *panels),
        slopes=empty(parts, len(network.panels), panels[0] * keeps_slopes, rows, LANES),
        room=Rows(empty(parts, rows, SIDE), empty(parts, rows, dtype=np.int64)),
    )
