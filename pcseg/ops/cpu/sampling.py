"""Exact farthest point sampling that visits only the boxes in which a gap can shrink.

A point's key is its squared gap to the samples, then its index reversed; a box has the largest key
inside it. Samples come in falling order of their keys. That order jumps all over a cloud, which is
slow once the cloud outgrows the cache. But a point may be taken early, with the key that it would
have had, if that shrinks the gap of no point with a larger key. So a large cloud is sampled region
by region, and sorting the keys restores the order.
"""

from typing import NamedTuple

import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from pcseg.ops.cpu import lanes, tree
from pcseg.ops.cpu.jit import array, jit, threads
from pcseg.ops.cpu.lanes import LANES, equal, first_lane, key_of, largest, less, load, where
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.tree import INFINITE_KEY, LEAF, MAX_DEPTH, NO_POINT, Forest
from pcseg.ops.dispatch import register_kernel

TAKEN = -1
REGION = 30_000  # points that fit the cache


class Sampling(NamedTuple):
    """The input, and what is made of it.

    Attributes:
        counts: (B,) the samples wanted, and afterwards those taken, which may be more.
        keys: (T, 16) for each lane of the forest.
        taken: (N,) the key that each sample had, from the start of its cloud on.
        scratch: (2 N,) for building the trees.
    """

    pos: ndarray
    offsets: ndarray
    counts: ndarray
    keys: ndarray
    taken: ndarray
    scratch: ndarray


@register_kernel("farthest_point_sample", "cpu")
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    bounds, wanted = array(offsets), array(sample_offsets.diff())
    forest = tree.allocate(bounds)
    keys, taken = empty(*forest.indices.shape, dtype=np.int64), np.empty(len(pos), np.int64)
    scratch = empty(2 * len(pos), dtype=np.int64)
    sampling = Sampling(array(pos), bounds, wanted.copy(), keys, taken, scratch)
    # One thread needs no pool, which keeps the op safe in a forked loader worker.
    if len(wanted) == 1 or torch.get_num_threads() == 1:
        _sample(0, 1, sampling, forest)
    else:
        _in_parallel(threads(), sampling, forest)
    samples = [
        start + (~np.sort(taken[start : start + count])[::-1][:keep] & NO_POINT)
        for start, count, keep in zip(bounds[:-1], sampling.counts, wanted, strict=True)
    ]
    return torch.from_numpy(np.concatenate(samples))


@jit(parallel=True)
def _in_parallel(parts: int, sampling: Sampling, forest: Forest) -> None:
    for part in prange(parts):
        _sample(np.int64(part), parts, sampling, forest)


@jit
def _sample(part: int, parts: int, sampling: Sampling, forest: Forest) -> None:
    pos, offsets, counts, keys, taken, scratch = sampling
    stack = np.empty((MAX_DEPTH, 2), np.int64)
    for cloud in range(part, len(counts), parts):
        start, size, wanted = offsets[cloud], offsets[cloud + 1] - offsets[cloud], counts[cloud]
        tree.build(forest, cloud, pos[start : start + size], scratch[2 * start :])
        root = forest.roots[cloud]
        for node in range(forest.starts[cloud], root + 1):
            for lane in range(LANES):
                row = forest.indices[node, lane]
                keys[node, lane] = TAKEN if row == NO_POINT else INFINITE_KEY | NO_POINT - row
        regions = root, root + 1
        while size > REGION * (regions[1] - regions[0]):
            regions = np.int64(forest.child[regions[0]]), regions[0]

        count = 0
        while count < wanted:
            # Take the farthest point alone, or all above a floor: on a surface, the number of
            # samples goes as one over the squared gap. Aiming a little too far saves rounds.
            farthest = largest(load(keys, root))
            floor, (first, last) = farthest - 1, (root, root + 1)
            if size > REGION and count > size // 1024:
                gap = tree.distance_in(farthest) * max(0.25, 0.98 * count / wanted)
                floor, (first, last) = min(floor, tree.key_above(gap)), regions
            for region in range(first, last):
                while largest(load(keys, region)) > floor:
                    key = largest(load(keys, region))
                    x, y, z = _find(key, region, keys, forest)
                    while region != root:
                        rival = _rival(key, x, y, z, root, keys, forest, stack)
                        if rival == TAKEN:
                            break
                        key, row = rival, start + (~rival & NO_POINT)
                        x, y, z = pos[row, 0], pos[row, 1], pos[row, 2]
                    _take(key, x, y, z, root, keys, forest, stack)
                    taken[start + count] = key
                    count += 1
        counts[cloud] = count


@jit(forceinline=True)
def _find(key: int, node: int, keys: ndarray, forest: Forest) -> tuple[float, float, float]:
    """The position of the point whose `key` is the largest under `node`."""
    while True:
        lane = first_lane(equal(load(keys, node), key))
        if forest.child[node] == LEAF:
            return forest.low[node, 0, lane], forest.low[node, 1, lane], forest.low[node, 2, lane]
        node = forest.child[node] + lane


@jit(forceinline=True)
def _rival(
    key: int, x: float, y: float, z: float, node: int, keys: ndarray, forest: Forest, stack: ndarray
) -> int:
    """A key above `key` that a sample at (x, y, z) would shrink, or TAKEN if there is none."""
    depth = 0
    while True:
        old = load(keys, node)
        reach = key_of(tree.to_lanes(forest, node, x, y, z), NO_POINT)
        ahead = less(lanes.maximum(reach, key), old)
        if ahead and forest.child[node] == LEAF:
            return keys[node, first_lane(ahead)]
        while not ahead and depth:
            depth -= 1
            node, ahead = stack[depth, 0], stack[depth, 1]
        if not ahead:
            return TAKEN
        stack[depth, 0], stack[depth, 1] = node, ahead & ahead - 1
        node, depth = forest.child[node] + first_lane(ahead), depth + 1


@jit(forceinline=True)
def _take(
    key: int, x: float, y: float, z: float, node: int, keys: ndarray, forest: Forest, stack: ndarray
) -> None:
    """Remove the point that has `key` and lies at (x, y, z), and shrink the gaps around it."""
    low, high, _, child, _, _ = forest
    depth = 0
    while True:
        old = load(keys, node)
        if child[node] == LEAF:
            new = lanes.minimum(old, key_of(tree.to_points(low, node, x, y, z), old))
            lanes.store(keys, node, where(equal(old, key), TAKEN, new))
            ahead = 0
        else:
            squared = tree.to_boxes(low, high, node, x, y, z)
            # The point's own box is entered even if the gaps in it are 0 or its place is NaN.
            ahead = less(key_of(squared, NO_POINT), old) | equal(old, key)
        while not ahead and depth:
            depth -= 1
            parent, ahead = stack[depth, 0], stack[depth, 1]
            keys[parent, node - child[parent]] = largest(load(keys, node))
            node = parent
        if not ahead:
            return
        stack[depth, 0], stack[depth, 1] = node, ahead & ahead - 1
        node, depth = child[node] + first_lane(ahead), depth + 1
