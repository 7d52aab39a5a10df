"""Triton kernels."""

from pcseg.ops.cuda import gathering, interp_conv, neighbours, pooling, sampling

__all__ = ["gathering", "interp_conv", "neighbours", "pooling", "sampling"]
