"""Numba kernels."""

from pcseg.ops.cpu import neighbours, sampling

__all__ = ["neighbours", "sampling"]
