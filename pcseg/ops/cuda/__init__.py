"""Triton kernels."""

from pcseg.ops.cuda import (
    curves,
    gathering,
    group_mlp,
    group_slots,
    interp_conv,
    maxima,
    neighbours,
    pooling,
    sampling,
    sparse_conv,
)

__all__ = [
    "curves",
    "gathering",
    "group_mlp",
    "group_slots",
    "interp_conv",
    "maxima",
    "neighbours",
    "pooling",
    "sampling",
    "sparse_conv",
]
