"""Operations on packed clouds. The tensors' device picks each one's kernel."""

from pcseg.ops.dispatch import backend_of, choose_backend, register_kernel
from pcseg.ops.gathering import ThreeNN, group, interpolate
from pcseg.ops.neighbours import KNN, BallQuery, Neighbours, ball_query, knn
from pcseg.ops.pooling import pair_pool, segment_pool
from pcseg.ops.sampling import FarthestPointSampler, farthest_point_sample

__all__ = [
    "KNN",
    "BallQuery",
    "FarthestPointSampler",
    "Neighbours",
    "ThreeNN",
    "backend_of",
    "ball_query",
    "choose_backend",
    "farthest_point_sample",
    "group",
    "interpolate",
    "knn",
    "pair_pool",
    "register_kernel",
    "segment_pool",
]
