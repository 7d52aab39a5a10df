"""The kernels of the group MLP. A few groups at a time go through all layers, in cache."""

from typing import NamedTuple

import numpy as np
from numba import prange

from pcseg.ops.cpu.jit import jit, leaf
from pcseg.ops.cpu.tiles import (
    BLOCK,
    add_to,
    add_transposed_product,
    multiply,
    product_block,
    relu,
)
from pcseg.ops.cpu.vector import LANES, if_greater, load, splat, store


class Members(NamedTuple):
    """`Groups` in numpy, with `found` between 1 and k."""

    pos: np.ndarray
    centres: np.ndarray
    rows: np.ndarray
    found: np.ndarray


class Network(NamedTuple):
    """L layers, each padded to the widest, W. Their gradients take the same form."""

    per_point: np.ndarray  # (N, C), or no rows
    xyz: np.ndarray  # (3, W) the first layer
    weights: np.ndarray  # (L - 1, panels) the other layers, input by output
    biases: np.ndarray  # (L, W)
    panels: np.ndarray  # (L,) how many panels each layer fills


class Scratch(NamedTuple):
    """Room for tiles of T rows. Each array has one more leading axis, for the threads."""

    source: np.ndarray  # (T,) each row's point
    geometry: np.ndarray  # (T, 4) its offset from the centre, and the slots that it stands for
    activations: np.ndarray  # (L, panels)
    spare: np.ndarray  # (2, panels)


@leaf
def _activate(
    members: Members,
    net: Network,
    first: int,
    stop: int,
    source: np.ndarray,
    geometry: np.ndarray,
    activations: np.ndarray,
) -> tuple[int, int]:
    """Run as many groups from `first` on as fit. Returns the next group and the rows filled."""
    rows, group = 0, first
    while group < stop and rows + members.found[group] <= len(source):
        found = members.found[group]
        for slot in range(found):
            point = source[rows + slot] = members.rows[group, slot]
            for axis in range(3):
                geometry[rows + slot, axis] = (
                    members.pos[point, axis] - members.centres[group, axis]
                )
            geometry[rows + slot, 3] = 1
        geometry[rows, 3] += members.rows.shape[1] - found  # spare slots repeat the first
        rows, group = rows + found, group + 1

    for panel in range(net.panels[0]):
        c = panel * LANES
        wx, wy, wz = load(net.xyz, (0, c)), load(net.xyz, (1, c)), load(net.xyz, (2, c))
        bias = load(net.biases, (0, c))
        for row in range(rows):
            value = bias + wx * geometry[row, 0] + wy * geometry[row, 1] + wz * geometry[row, 2]
            if len(net.per_point):
                value = value + load(net.per_point, (source[row], c))
            store(activations, (0, panel, row, 0), relu(value))

    for layer in range(1, len(net.panels)):
        below, depth, weight = activations[layer - 1], net.panels[layer - 1], net.weights[layer - 1]
        for panel in range(net.panels[layer]):
            bias = load(net.biases, (layer, panel * LANES))
            for row in range(0, rows, BLOCK):
                for i, vector in enumerate(product_block(below, depth, row, weight, panel)):
                    store(activations, (layer, panel, row + i, 0), relu(vector + bias))
    return group, rows


@leaf
def _add_moments(
    total: np.ndarray,
    gram: np.ndarray,
    top: np.ndarray,
    rows: int,
    geometry: np.ndarray,
    weighted: np.ndarray,
) -> None:
    """The Gram matrix is symmetric, so only its upper panels are summed."""
    for panel in range(len(gram)):
        running = splat(0)
        for row in range(rows):
            value = load(top, (panel, row, 0)) * geometry[row, 3]
            store(weighted, (panel, row, 0), value)
            running = running + value
        add_to(total, (panel * LANES,), running)
        add_transposed_product(gram, top, panel + 1, rows, weighted, panel)


@leaf
def _take_maxima(
    maximum: np.ndarray, winner: np.ndarray, found: np.ndarray, values: np.ndarray, c: int
) -> None:
    """Per group, the maximum of one panel `values` (T, LANES), and the slot that holds it."""
    row = 0
    for group in range(len(found)):
        best, best_slot, slot = load(values, (row, 0)), splat(0), splat(0)
        for i in range(row + 1, row + found[group]):
            value, slot = load(values, (i, 0)), slot + 1
            best_slot = if_greater(value, best, slot, best_slot)
            best = if_greater(value, best, value, best)
        store(maximum, (group, c), best)
        store(winner, (group, c), best_slot)
        row += found[group]


@jit(parallel=True)
def forward(
    members: Members,
    net: Network,
    last: np.ndarray,
    scratch: Scratch,
    totals: np.ndarray,
    grams: np.ndarray,
    maximum: np.ndarray,
    winner: np.ndarray,
) -> None:
    """Sum moments per part into `totals` and `grams`, if these have any width."""
    workers, parts, groups = len(scratch.source), len(totals), len(members.found)
    for worker in prange(workers):
        source, geometry = scratch.source[worker], scratch.geometry[worker]
        activations, spare = scratch.activations[worker], scratch.spare[worker, 0]
        top = activations[len(net.panels) - 1]
        for part in range(worker, parts, workers):
            first, stop = groups * part // parts, groups * (part + 1) // parts
            while first < stop:
                end, rows = _activate(members, net, first, stop, source, geometry, activations)
                _add_moments(totals[part], grams[part], top, rows, geometry, spare)
                for panel in range(len(last)):
                    multiply(spare[0], top, last.shape[1] // LANES, rows, last, panel)
                    found, c = members.found[first:end], panel * LANES
                    _take_maxima(maximum[first:end], winner[first:end], found, spare[0], c)
                first = end


@leaf
def _moments_gradient(
    out: np.ndarray,
    top: np.ndarray,
    depth: int,
    rows: int,
    geometry: np.ndarray,
    grad_total: np.ndarray,
    grad_gram: np.ndarray,
) -> None:
    for panel in range(depth):
        constant = load(grad_total, (panel * LANES,))
        for row in range(0, rows, BLOCK):
            block = product_block(top, len(grad_gram), row, grad_gram, panel)
            for i, vector in enumerate(block):
                store(out, (panel, row + i, 0), (vector + constant) * geometry[row + i, 3])


@leaf
def _add_maxima_gradient(
    out: np.ndarray,
    grad_last: np.ndarray,
    top: np.ndarray,
    last: np.ndarray,
    found: np.ndarray,
    winner: np.ndarray,
    grad: np.ndarray,
) -> None:
    """Only one row a group wins each channel, so this is k times cheaper than a product."""
    for panel in range(len(last)):
        start = 0
        for group in range(len(found)):
            for channel in range(grad.shape[1]):
                row, share = start + np.int64(winner[group, channel]), grad[group, channel]
                add_to(out, (panel, row, 0), load(last, (panel, channel, 0)) * share)
                add_to(grad_last, (panel, channel, 0), load(top, (panel, row, 0)) * share)
            start += found[group]


@leaf
def _through_layers(
    grads: Network,
    transposed: np.ndarray,
    rows: int,
    source: np.ndarray,
    geometry: np.ndarray,
    activations: np.ndarray,
    spare: np.ndarray,
) -> None:
    """Carry the gradient of the top activations, in `spare[0]`, down to every parameter."""
    grad, grad_below = spare[0], spare[1]
    for layer in range(len(grads.panels) - 1, 0, -1):
        width, depth = grads.panels[layer], grads.panels[layer - 1]
        for panel in range(width):
            running = splat(0)
            for row in range(rows):
                active = load(activations, (layer, panel, row, 0))
                value = if_greater(active, 0, load(grad, (panel, row, 0)), 0)
                store(grad, (panel, row, 0), value)
                running = running + value
            add_to(grads.biases, (layer, panel * LANES), running)
            below = activations[layer - 1]
            add_transposed_product(grads.weights[layer - 1], below, depth, rows, grad, panel)
        for panel in range(depth):
            multiply(grad_below[panel], grad, width, rows, transposed[layer - 1], panel)
        grad, grad_below = grad_below, grad

    for panel in range(grads.panels[0]):
        c = panel * LANES
        running = x = y = z = splat(0)
        for row in range(rows):
            active = load(activations, (0, panel, row, 0))
            value = if_greater(active, 0, load(grad, (panel, row, 0)), 0)
            running, x = running + value, x + value * geometry[row, 0]
            y, z = y + value * geometry[row, 1], z + value * geometry[row, 2]
            if len(grads.per_point):
                add_to(grads.per_point, (source[row], c), value)
        add_to(grads.biases, (0, c), running)
        for axis, vector in enumerate((x, y, z)):
            add_to(grads.xyz, (axis, c), vector)


@jit(parallel=True)
def backward(
    members: Members,
    offsets: np.ndarray,
    net: Network,
    transposed: np.ndarray,
    last: np.ndarray,
    winner: np.ndarray,
    scratch: Scratch,
    grad_total: np.ndarray,
    grad_gram: np.ndarray,
    grad_maximum: np.ndarray,
    grads: Network,
    grad_last: np.ndarray,
) -> None:
    """Sum each cloud's gradients into its own slice of `grads`. Clouds share no point."""
    workers, depth = len(scratch.source), net.panels[-1]
    for worker in prange(workers):
        source, geometry = scratch.source[worker], scratch.geometry[worker]
        activations, spare = scratch.activations[worker], scratch.spare[worker]
        top = activations[len(net.panels) - 1]
        for cloud in range(worker, len(offsets) - 1, workers):
            first, stop = offsets[cloud], offsets[cloud + 1]
            while first < stop:
                end, rows = _activate(members, net, first, stop, source, geometry, activations)
                _moments_gradient(spare[0], top, depth, rows, geometry, grad_total, grad_gram)
                _add_maxima_gradient(
                    spare[0],
                    grad_last[cloud],
                    top,
                    last,
                    members.found[first:end],
                    winner[first:end],
                    grad_maximum[first:end],
                )
                own = _of_cloud(grads, cloud)
                _through_layers(own, transposed, rows, source, geometry, activations, spare)
                first = end


@jit
def _of_cloud(grads: Network, cloud: int) -> Network:
    sliced = grads.xyz[cloud], grads.weights[cloud], grads.biases[cloud]
    return Network(grads.per_point, *sliced, grads.panels)


@jit
def add_geometry_moments(members: Members, per_point: np.ndarray, outer: np.ndarray) -> None:
    """Sum the slots (1) and their offsets (3) into `per_point` (N, 4), and `outer` (3, 3)."""
    xx = xy = xz = yy = yz = zz = 0.0
    for group, found in enumerate(members.found):
        for slot in range(found):
            point = members.rows[group, slot]
            slots = 1.0 if slot else 1.0 + members.rows.shape[1] - found
            x = members.pos[point, 0] - members.centres[group, 0]
            y = members.pos[point, 1] - members.centres[group, 1]
            z = members.pos[point, 2] - members.centres[group, 2]
            for i, value in enumerate((slots, slots * x, slots * y, slots * z)):
                per_point[point, i] += value
            xx, xy, xz = xx + slots * x * x, xy + slots * x * y, xz + slots * x * z
            yy, yz, zz = yy + slots * y * y, yz + slots * y * z, zz + slots * z * z
    for i, value in enumerate((xx, xy, xz, xy, yy, yz, xz, yz, zz)):
        outer[i // 3, i % 3] = value
