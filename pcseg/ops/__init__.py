"""Operations on packed clouds. The tensors' device picks each one's kernel."""

from pcseg.ops.curves import curve_keys
from pcseg.ops.dense import (
    batch_norm_add,
    batch_norm_leaky,
    batch_norm_relu,
    concatenate,
    dropout,
    full_precision,
    gelu,
    linear,
    linear_add,
    scale_shift,
)
from pcseg.ops.dispatch import backend_of, choose_backend, reference_ops, register_kernel
from pcseg.ops.edges import edge_max, group_covariance
from pcseg.ops.feature_neighbours import feature_knn
from pcseg.ops.gathering import ThreeNN, descending_order, group, interpolate
from pcseg.ops.group_layers import Groups, group_mlp, group_moments
from pcseg.ops.interpolations import Gaussian, Interpolation, Trilinear
from pcseg.ops.maxima import group_max, linear_max
from pcseg.ops.neighbours import KNN, BallQuery, Neighbours, ball_query, knn
from pcseg.ops.pooling import pair_layer_pool, pair_pool, segment_pool
from pcseg.ops.sampling import FarthestPointSampler, GridSampler, farthest_point_sample, grid_sample
from pcseg.ops.sparse import KernelMap, down_map, sparse_conv, submanifold_map, up_map
from pcseg.ops.taps import TapMatrix, interp_conv, tap_matrix
from pcseg.ops.voxels import Voxels, grid_pool, voxelise

__all__ = [
    "KNN",
    "BallQuery",
    "FarthestPointSampler",
    "Gaussian",
    "GridSampler",
    "Groups",
    "Interpolation",
    "KernelMap",
    "Neighbours",
    "TapMatrix",
    "ThreeNN",
    "Trilinear",
    "Voxels",
    "backend_of",
    "ball_query",
    "batch_norm_add",
    "batch_norm_leaky",
    "batch_norm_relu",
    "choose_backend",
    "concatenate",
    "curve_keys",
    "descending_order",
    "down_map",
    "dropout",
    "edge_max",
    "farthest_point_sample",
    "feature_knn",
    "full_precision",
    "gelu",
    "grid_pool",
    "grid_sample",
    "group",
    "group_covariance",
    "group_max",
    "group_mlp",
    "group_moments",
    "interp_conv",
    "interpolate",
    "knn",
    "linear",
    "linear_add",
    "linear_max",
    "pair_layer_pool",
    "pair_pool",
    "reference_ops",
    "register_kernel",
    "scale_shift",
    "segment_pool",
    "sparse_conv",
    "submanifold_map",
    "tap_matrix",
    "up_map",
    "voxelise",
]
