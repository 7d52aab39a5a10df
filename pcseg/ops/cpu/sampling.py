"""Exact farthest point sampling that visits only the boxes in which a gap can shrink."""

import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from pcseg.ops.cpu import tree
from pcseg.ops.cpu.jit import array, jit, threads
from pcseg.ops.cpu.lanes import (
    LANES,
    equal,
    first_lane,
    key_of,
    largest,
    less,
    load,
    minimum,
    store,
    where,
)
from pcseg.ops.cpu.tree import INFINITE_KEY, LEAF, MAX_DEPTH, NO_POINT, Forest
from pcseg.ops.dispatch import register_kernel

TAKEN = -1


@register_kernel("farthest_point_sample", "cpu")
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    bounds, sample_bounds = array(offsets), array(sample_offsets)
    samples = np.empty(sample_bounds[-1], np.int64)
    arguments = tree.allocate(bounds), array(pos), bounds, samples, sample_bounds
    # One thread needs no pool, which keeps the op safe in a forked loader worker.
    if len(bounds) == 2 or torch.get_num_threads() == 1:
        for cloud in range(len(bounds) - 1):
            _sample(cloud, *arguments)
    else:
        threads()
        _sample_clouds(*arguments)
    return torch.from_numpy(samples)


@jit(parallel=True)
def _sample_clouds(
    forest: Forest, pos: ndarray, offsets: ndarray, samples: ndarray, sample_offsets: ndarray
) -> None:
    for cloud in prange(len(offsets) - 1):
        _sample(np.int64(cloud), forest, pos, offsets, samples, sample_offsets)


@jit
def _sample(
    cloud: int,
    forest: Forest,
    pos: ndarray,
    offsets: ndarray,
    samples: ndarray,
    sample_offsets: ndarray,
) -> None:
    start = offsets[cloud]
    tree.build(forest, cloud, pos[start : offsets[cloud + 1]], np.bool_(True))
    low, high, index, child, node_offsets = forest
    base, root = node_offsets[cloud], node_offsets[cloud + 1] - 1

    # A point's key is its gap, then its index reversed. A box has the largest key inside it.
    keys = np.empty((root + 1 - base, LANES), np.int64)
    for node in range(base, root + 1):
        for lane in range(LANES):
            row = index[node, lane]
            keys[node - base, lane] = TAKEN if row == NO_POINT else INFINITE_KEY | NO_POINT - row

    path, unvisited = np.empty(MAX_DEPTH, np.int64), np.empty(MAX_DEPTH, np.int64)
    farthest = INFINITE_KEY | NO_POINT
    for sample in range(sample_offsets[cloud], sample_offsets[cloud + 1]):
        samples[sample] = row = start + NO_POINT - (farthest & NO_POINT)
        x, y, z = pos[row, 0], pos[row, 1], pos[row, 2]
        node, depth = root, 0
        while True:
            old = load(keys, node - base)
            holds_sample = equal(old, farthest)
            if child[node] == LEAF:
                new = minimum(old, key_of(tree.to_points(low, node, x, y, z), old))
                store(keys, node - base, where(holds_sample, TAKEN, new))
                lanes = 0
            else:
                reach = key_of(tree.to_boxes(low, high, node, x, y, z), NO_POINT)
                lanes = less(reach, old) | holds_sample
            while not lanes and depth:
                depth -= 1
                parent, lanes = path[depth], unvisited[depth]
                keys[parent - base, node - child[parent]] = largest(load(keys, node - base))
                node = parent
            if not lanes:
                break
            path[depth], unvisited[depth] = node, lanes & lanes - 1
            node, depth = child[node] + first_lane(lanes), depth + 1
        farthest = largest(load(keys, root - base))
