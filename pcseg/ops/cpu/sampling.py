"""Exact farthest point sampling that visits only the boxes in which a gap can shrink.

Samples come in falling order of their keys (see `gaps`). That order jumps all over a cloud, which
is slow once the cloud outgrows the cache. But a point may be taken early, with the key that it
would have had, if that shrinks the gap of no point with a larger key. So a large cloud is sampled
in rounds, region by region, and sorting the keys restores the order.
"""

import itertools
from typing import NamedTuple

import numpy as np
import torch
from numba import prange
from numpy import ndarray
from torch import Tensor

from pcseg.ops.cpu import gaps, tree
from pcseg.ops.cpu.jit import array, jit, threads
from pcseg.ops.cpu.lanes import largest, load
from pcseg.ops.cpu.memory import empty
from pcseg.ops.cpu.tree import MAX_DEPTH, NO_POINT, Forest
from pcseg.ops.dispatch import register_kernel

REGION = 30_000  # points that fit the cache
BUSY = 16  # samples from a region in one round, after which it is worth reading whole
SLAB = 3  # a thread's least share of a cloud's length, in regions
ANYWHERE = (0, -np.inf, np.inf)


class Sampling(NamedTuple):
    """The input, and what is made of it.

    Attributes:
        wanted: (B,) the number of samples to return.
        counts: (B,) the number taken, which a round may carry past that.
        keys: (T, 16) as in `gaps`.
        scratch: (2 N,) for building each cloud's tree, and then for listing its samples.
    """

    pos: ndarray
    offsets: ndarray
    wanted: ndarray
    counts: ndarray
    keys: ndarray
    scratch: ndarray


@register_kernel("farthest_point_sample", "cpu")
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    bounds, wanted = array(offsets), array(sample_offsets.diff())
    forest = tree.allocate(bounds)
    keys = empty(*forest.indices.shape, dtype=np.int64)
    scratch = empty(2 * len(pos), dtype=np.int64)
    sampling = Sampling(array(pos), bounds, wanted, np.zeros_like(wanted), keys, scratch)
    # One thread needs no pool, which keeps the op safe in a forked loader worker.
    if torch.get_num_threads() == 1 or (len(wanted) == 1 and len(pos) <= REGION):
        _sample(0, 1, sampling, forest)
    elif len(wanted) == 1:
        _sample_in_slabs(threads(), sampling, forest)
    else:
        _sample_side_by_side(threads(), sampling, forest)
    samples = [
        start + (np.sort(scratch[2 * start :][:count])[:keep] & NO_POINT)
        for start, count, keep in zip(bounds[:-1], sampling.counts, wanted, strict=True)
    ]
    return torch.from_numpy(np.concatenate(samples))


@jit(parallel=True)
def _sample_side_by_side(parts: int, sampling: Sampling, forest: Forest) -> None:
    for part in prange(parts):
        _sample(np.int64(part), parts, sampling, forest)


@jit
def _sample(part: int, parts: int, sampling: Sampling, forest: Forest) -> None:
    """Sample one share of the clouds."""
    for cloud in range(part, len(sampling.wanted), parts):
        regions = _start(cloud, sampling, forest)
        floor = _next_round(cloud, sampling, forest)
        while floor != gaps.NO_KEY:
            _finish_round(cloud, floor, regions, sampling, forest)
            floor = _next_round(cloud, sampling, forest)
        start = 2 * sampling.offsets[cloud]
        gaps.list_samples(cloud, sampling.keys, forest, sampling.scratch[start:])


def _sample_in_slabs(parts: int, sampling: Sampling, forest: Forest) -> None:
    """Sample a lone cloud. Each thread takes the regions of one slab across its longest axis.

    A thread leaves a region when its next sample could reach into another thread's. One thread
    then finishes those regions.
    """
    regions = _start(0, sampling, forest)
    lined_up, edges, axis, inner = _slabs(parts, regions, forest)
    while (floor := _next_round(0, sampling, forest)) != gaps.NO_KEY:
        if len(inner) > 1:
            squared = tree.distance_in(sampling.keys[forest.roots[0]].max())
            reach = 1.001 * np.sqrt(squared)  # with room for rounding
            safe = inner + np.array([reach, -reach])
            sampling.counts[0] += _take_slabs(floor, lined_up, edges, axis, safe, sampling, forest)
            gaps.refresh(regions[-1] + 1, forest.roots[0], sampling.keys, forest)
        _finish_round(0, floor, regions, sampling, forest)
    gaps.list_samples(0, sampling.keys, forest, sampling.scratch)


def _slabs(parts: int, regions: ndarray, forest: Forest) -> tuple[ndarray, ndarray, int, ndarray]:
    """Share the regions among up to `parts` slabs.

    Returns:
        The regions slab by slab, where each of the S slabs begins among them (S + 1,), the axis,
        and (S, 2) the range along it that no other slab's regions enter.
    """
    low = np.fmin.reduce(forest.low[regions], 2).astype(np.float64)
    high = np.fmax.reduce(forest.high[regions], 2).astype(np.float64)
    with np.errstate(all="ignore"):  # boxes may be infinite
        # Twice the middle half, which an outlier's region does not stretch.
        lengths = np.ptp(np.quantile(np.nan_to_num(low + high), [0.25, 0.75], axis=0), axis=0)
        axis = int(lengths.argmax())
        low, high = low[:, axis], high[:, axis]
        room = np.nan_to_num((1 + lengths[axis] / np.median(high - low)) / SLAB)
        order = np.argsort(low + high)
    parts = int(np.clip(room, 1, parts))
    edges = np.arange(parts + 1) * len(regions) // parts
    inner = [
        (high[order[:first]].max(initial=-np.inf), low[order[last:]].min(initial=np.inf))
        for first, last in itertools.pairwise(edges)
    ]
    return regions[order], edges, axis, np.array(inner)


@jit(parallel=True)
def _take_slabs(
    floor: int,
    regions: ndarray,
    edges: ndarray,
    axis: int,
    safe: ndarray,
    sampling: Sampling,
    forest: Forest,
) -> int:
    count, frozen = 0, max(regions) + 1
    for part in prange(len(safe)):
        share, slab = regions[edges[part] : edges[part + 1]], (axis, safe[part, 0], safe[part, 1])
        count += _take_above(np.int64(0), floor, share, frozen, slab, sampling, forest)
    return count


@jit
def _start(cloud: int, sampling: Sampling, forest: Forest) -> ndarray:
    """Build a cloud's tree. Returns its regions: the highest level whose nodes fit the cache."""
    start, end = sampling.offsets[cloud], sampling.offsets[cloud + 1]
    tree.build(forest, cloud, sampling.pos[start:end], sampling.scratch[2 * start :])
    gaps.reset(cloud, sampling.keys, forest)
    first, last = forest.roots[cloud], forest.roots[cloud] + 1
    while end - start > REGION * (last - first):
        first, last = np.int64(forest.child[first]), first
    return np.arange(first, last)


@jit
def _next_round(cloud: int, sampling: Sampling, forest: Forest) -> int:
    """Sample singly until a round is due. Returns its floor, or NO_KEY when the cloud is done."""
    keys, root, wanted = sampling.keys, forest.roots[cloud], sampling.wanted[cloud]
    size = sampling.offsets[cloud + 1] - sampling.offsets[cloud]
    stack = np.empty((MAX_DEPTH, 2), np.int64)
    for count in range(sampling.counts[cloud], wanted):
        farthest = largest(load(keys, root))
        if size > REGION and count > size // 1024:
            # On a surface, the number of samples goes as one over the squared gap. Aiming a
            # little too far saves rounds.
            floor = tree.key_above(tree.distance_in(farthest) * max(0.25, 0.98 * count / wanted))
            if floor < farthest:
                return floor
        x, y, z = gaps.find(farthest, root, keys, forest)
        gaps.take(farthest, x, y, z, root, root + 1, keys, forest, stack)
        sampling.counts[cloud] = count + 1
    return gaps.NO_KEY


@jit
def _finish_round(
    cloud: int, floor: int, regions: ndarray, sampling: Sampling, forest: Forest
) -> None:
    frozen = forest.roots[cloud] + 1  # none
    sampling.counts[cloud] += _take_above(cloud, floor, regions, frozen, ANYWHERE, sampling, forest)


@jit
def _take_above(
    cloud: int,
    floor: int,
    regions: ndarray,
    frozen: int,
    slab: tuple[int, float, float],
    sampling: Sampling,
    forest: Forest,
) -> int:
    """Sample until no key in `regions` is above `floor`, and return the number of samples.

    Args:
        frozen: As in `gaps.take`. Threads share the nodes above the regions, and so freeze them.
        slab: An axis, and the range along it in which samples may be taken.
    """
    keys, root, (axis, start, end) = sampling.keys, forest.roots[cloud], slab
    pos, stack = sampling.pos[sampling.offsets[cloud] :], np.empty((MAX_DEPTH, 2), np.int64)
    count = 0
    for region in regions:
        rival, busy = gaps.NO_KEY, count + BUSY
        while largest(load(keys, region)) > floor:
            if rival == gaps.NO_KEY:
                key = largest(load(keys, region))
                x, y, z = gaps.find(key, region, keys, forest)
            else:
                key, row = rival, ~rival & NO_POINT
                x, y, z = pos[row, 0], pos[row, 1], pos[row, 2]
            if not start < (x, y, z)[axis] < end:
                break
            rival = gaps.rival_of(key, x, y, z, root, keys, forest, stack)
            if rival == gaps.NO_KEY:
                gaps.take(key, x, y, z, root, frozen, keys, forest, stack)
                count += 1
                if count == busy:
                    gaps.fetch(region, keys, forest, stack[0])
    return count
