"""Short, obvious PyTorch: the oracle of the other backends, and the fallback on any device."""

from pcseg.ops.reference import gathering, neighbours, pooling, sampling

__all__ = ["gathering", "neighbours", "pooling", "sampling"]
