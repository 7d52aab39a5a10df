"""The ops in PyTorch's own operators, for graphs that run without pcseg.

The reference loops in Python, so a trace of it would fit one size only. These forms loop inside
the graph, and hold a few rows' pairs at a time. Each takes the arguments of its namesake in
`torch.ops.pcseg`. They check nothing, positions must be finite, and they have no gradients.
"""

from collections.abc import Callable
from typing import Any

import torch

import pcseg.models  # noqa: F401  (it defines torch.ops.pcseg)
from pcseg.inference.export.portable import features, sampling, search

FORMS: dict[Any, Callable[..., Any]] = {
    getattr(torch.ops.pcseg, form.__name__).default: form
    for form in (
        sampling.farthest_point_sample,
        sampling.grid_sample,
        sampling.partner_rows,
        search.ball_query,
        search.knn,
        search.feature_knn,
        search.tap_matrix,
        features.group,
        features.interpolate,
        features.group_covariance,
        features.edge_max,
        features.group_max,
        features.group_mlp,
        features.segment_pool,
        features.linear_max,
        features.pair_pool,
        features.pair_layer_pool,
        features.interp_conv,
        features.align,
    )
}
