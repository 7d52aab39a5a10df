"""The group MLP: lay its tensors out for the kernels in `group_tiles`, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcseg.ops.cpu import group_tiles
from pcseg.ops.cpu.group_tiles import Members, Network, Scratch
from pcseg.ops.cpu.jit import array, threads
from pcseg.ops.cpu.memory import empty, zeros
from pcseg.ops.cpu.tiles import BLOCK, from_panels, padded, panel_count, to_panels
from pcseg.ops.cpu.vector import LANES
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.group_layers import Groups

TILE = 256  # rows
GROUPS_PER_PART = 128  # summed in float32, before float64 takes over


@register_kernel("group_moments", "cpu")
def group_moments(groups: Groups) -> tuple[Tensor, Tensor, Tensor]:
    per_point, outer = zeros(len(groups.pos), 4), empty(3, 3)
    group_tiles.add_geometry_moments(_members(groups), per_point, outer)
    sums = torch.from_numpy(per_point)
    return sums[:, 0], sums[:, 1:], torch.from_numpy(outer)


@register_kernel("group_mlp", "cpu")
def group_mlp(
    groups: Groups,
    per_point: Tensor | None,
    layers: Sequence[tuple[Tensor, Tensor]],
    last: Tensor,
    moments: bool,
) -> tuple[Tensor, Tensor, Tensor]:
    weights, biases = zip(*layers, strict=True)
    return _GroupMLP.apply(groups, moments, per_point, last, *weights, *biases)


class _GroupMLP(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        groups: Groups,
        moments: bool,
        per_point: Tensor | None,
        last: Tensor,
        *net: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        ctx.save_for_backward(per_point, last, *net)
        ctx.members, ctx.offsets = _members(groups), array(groups.offsets)
        network, count = _network(per_point, net), len(groups.rows)
        scratch = _scratch(ctx.members, network)
        parts = max(len(scratch.source), count // GROUPS_PER_PART)
        width = last.shape[1] if moments else 0
        panels = panel_count(width)
        totals, grams = zeros(parts, panels * LANES), zeros(parts, panels, panels * LANES, LANES)
        maximum, ctx.winner = (empty(count, panel_count(len(last)) * LANES) for _ in range(2))
        group_tiles.forward(
            ctx.members, network, to_panels(last.T), scratch, totals, grams, maximum, ctx.winner
        )
        upper = from_panels(_sum_parts(grams), width, width).triu()
        total, gram = _sum_parts(totals)[:width], upper + upper.triu(1).T
        return total, gram, torch.from_numpy(maximum[:, : len(last)])

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(
        ctx: Any, grad_total: Tensor, grad_gram: Tensor, grad_maximum: Tensor
    ) -> tuple[Tensor | None, ...]:
        per_point, last, *net = ctx.saved_tensors
        network, clouds, last_panels = (
            _network(per_point, net),
            len(ctx.offsets) - 1,
            to_panels(last),
        )
        per_cloud = (zeros(clouds, *x.shape) for x in network[1:4])
        grads = Network._make([zeros(*network.per_point.shape), *per_cloud, network.panels])
        grad_last, wide = zeros(clouds, *last_panels.shape), network.xyz.shape[1]
        group_tiles.backward(
            ctx.members,
            ctx.offsets,
            network,
            to_panels(from_panels(torch.from_numpy(network.weights), wide, wide).mT),
            last_panels,
            ctx.winner,
            _scratch(ctx.members, network),
            padded(grad_total[None], width=wide)[0],
            to_panels(grad_gram + grad_gram.T),
            array(grad_maximum),
            grads,
            grad_last,
        )
        weights = net[: len(net) // 2]
        by_input = [_sum_parts(grads.xyz), *from_panels(_sum_parts(grads.weights), wide, wide)]
        return (
            None,
            None,
            None if per_point is None else torch.from_numpy(grads.per_point[:, : len(weights[0])]),
            from_panels(_sum_parts(grad_last), *last.shape),
            *(grad[: w.shape[1], : len(w)].T for grad, w in zip(by_input, weights, strict=True)),
            *(grad[: len(w)] for grad, w in zip(_sum_parts(grads.biases), weights, strict=True)),
        )


def _members(groups: Groups) -> Members:
    found = groups.found.clamp(1, groups.rows.shape[1])
    return Members(array(groups.pos), array(groups.centres), array(groups.rows), array(found))


def _network(per_point: Tensor | None, weights_then_biases: Sequence[Tensor]) -> Network:
    layers = len(weights_then_biases) // 2
    weights, biases = weights_then_biases[:layers], weights_then_biases[layers:]
    panels = np.array([panel_count(len(weight)) for weight in weights])
    wide = int(panels.max()) * LANES
    hidden = torch.zeros(layers - 1, wide, wide)
    for matrix, weight in zip(hidden, weights[1:], strict=True):
        matrix[: weight.shape[1], : len(weight)] = weight.T
    return Network(
        per_point=empty(0, 0) if per_point is None else padded(per_point),
        xyz=padded(weights[0].T, wide),
        weights=to_panels(hidden),
        biases=np.concatenate([padded(bias[None], wide) for bias in biases]),
        panels=panels,
    )


def _scratch(members: Members, network: Network) -> Scratch:
    workers, rows = threads(), max(TILE, -(-members.rows.shape[1] // BLOCK) * BLOCK)
    tile = int(network.panels.max()), rows, LANES
    return Scratch(
        source=zeros(workers, rows, dtype=np.int64),
        geometry=zeros(workers, rows, 4),
        activations=zeros(workers, len(network.panels), *tile),
        spare=zeros(workers, 2, *tile),
    )


def _sum_parts(parts: np.ndarray) -> Tensor:
    return torch.from_numpy(parts.sum(0, dtype=np.float64)).float()
