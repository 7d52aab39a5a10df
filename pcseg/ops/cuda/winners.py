# mypy: allow-untyped-defs, allow-incomplete-defs
"""Maxima as PyTorch takes them: NaN wins, and so does the first of equals."""

import torch
import triton
import triton.language as tl


def slot_type(k: int) -> torch.dtype:
    """The type in which the backward pass is told which of k slots won."""
    return torch.uint8 if k <= 256 else torch.int32


@triton.jit
def is_higher(new, best):
    return ((new > best) | (new != new)) & (best == best)


@triton.jit
def first_maximum(values, places, end, AXIS: tl.constexpr):
    """The maximum along an axis, and the lowest of the `places`, all below `end`, that have it."""
    is_nan = values != values
    top = tl.max(tl.where(is_nan, float("-inf"), values), AXIS)
    first_top = tl.min(tl.where(values == tl.expand_dims(top, AXIS), places, end), AXIS)
    first_nan = tl.min(tl.where(is_nan, places, end), AXIS)
    has_nan = first_nan < end
    return tl.where(has_nan, float("nan"), top), tl.where(has_nan, first_nan, first_top)
