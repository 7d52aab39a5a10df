# mypy: allow-untyped-defs, allow-incomplete-defs
"""Farthest point sampling, with one program per cloud."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from pcseg.ops.cuda.launch import launch, load_xyz, squared_length
from pcseg.ops.dispatch import register_kernel

SMALL_BLOCK, LARGE_BLOCK = 1024, 4096


@register_kernel("farthest_point_sample", "cuda")
def farthest_point_sample(pos: Tensor, offsets: Tensor, sample_offsets: Tensor) -> Tensor:
    samples = pos.new_empty(int(sample_offsets[-1]), dtype=torch.long)
    gaps = pos.new_full((len(pos),), torch.inf)
    block = SMALL_BLOCK if offsets.diff().max() <= SMALL_BLOCK else LARGE_BLOCK
    arguments = samples, gaps, pos, offsets, sample_offsets
    launch(_sample, (len(offsets) - 1,), *arguments, BLOCK=block, num_warps=block // 256)
    return samples


@triton.jit
def _sample(samples, gaps, pos, offsets, sample_offsets, BLOCK: tl.constexpr):
    """The first BLOCK points stay in registers. Any others keep their gaps in `gaps`."""
    cloud = tl.program_id(0)
    start = tl.load(offsets + cloud)
    size = (tl.load(offsets + cloud + 1) - start).to(tl.int32)
    lanes = tl.arange(0, BLOCK)
    x, y, z = load_xyz(pos, start + lanes, lanes < size)
    gap = tl.where(lanes < size, float("inf"), -1.0)
    latest = tl.zeros((), tl.int32)
    for sample in range(tl.load(sample_offsets + cloud), tl.load(sample_offsets + cloud + 1)):
        tl.store(samples + sample, start + latest)
        sx, sy, sz = load_xyz(pos, start + latest, latest < size)
        gap = tl.minimum(gap, squared_length(x - sx, y - sy, z - sz))
        gap = tl.where(lanes == latest, -1.0, gap)
        widest, farthest = tl.max(gap, 0, return_indices=True)
        for first in range(BLOCK, size, BLOCK):
            rest = first + lanes
            rx, ry, rz = load_xyz(pos, start + rest, rest < size)
            old = tl.load(gaps + start + rest, rest < size, -1.0)
            new = tl.minimum(old, squared_length(rx - sx, ry - sy, rz - sz))
            new = tl.where(rest == latest, -1.0, new)
            tl.store(gaps + start + rest, new, new < old)
            tl.debug_barrier()  # another thread may read this gap in the next round
            width, lane = tl.max(new, 0, return_indices=True)
            farthest = tl.where(width > widest, first + lane, farthest)
            widest = tl.maximum(width, widest)
        latest = farthest
