"""An example call of each op, to compare its kernel with its reference on this machine."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from pcseg import ops
from pcseg.structures.point_batch import offsets_of

TOLERANCE = 1e-3  # of `disagreement`; a rounded sum may pass a ReLU on the other side of 0
LARGE_CLOUD = 5000  # points, enough for a GPU to search them with a tree


class Example:
    """A call of an op on the `inputs` that get gradients."""

    def __init__(self, call: Callable[..., Any], *inputs: Tensor) -> None:
        self.call, self.inputs = call, inputs
        self._slopes: list[Tensor] = []  # the outputs' gradients, kept so that timings omit them

    def run(self) -> list[Tensor]:
        """The outputs, then the inputs' gradients."""
        inputs = [tensor.detach().requires_grad_() for tensor in self.inputs]
        result = self.call(*inputs)
        outputs = [result] if isinstance(result, Tensor) else list(result)
        if not inputs:
            return outputs
        ends = [output for output in outputs if output.requires_grad]
        self._slopes = self._slopes or [
            torch.arange(end.numel(), device=end.device).cos().view(end.shape) for end in ends
        ]
        return [*outputs, *torch.autograd.grad(ends, inputs, self._slopes)]

    def disagreement(self) -> float:
        """The largest relative error against the reference. A wrong index counts as infinite."""
        with ops.reference_ops():
            expected = self.run()
        return max(map(_error, self.run(), expected))

    def seconds(self) -> float:
        """The best time of a forward and backward pass, in up to five tries or about a second."""
        times: list[float] = []
        while len(times) < 5 and sum(times) < 1:
            start = time.perf_counter()
            self.run()[-1].flatten()[:1].cpu()  # waits for the device
            times.append(time.perf_counter() - start)
        return min(times)


def examples(
    pos: Tensor, offsets: Tensor, width: int = 64, k: int = 32, radius: float = 0.25
) -> dict[str, Example]:
    """Each op by name, on the clouds `pos` (N, 3), a quarter of them as centres, and features."""
    generator = torch.Generator().manual_seed(0)

    def noise(*shape: int) -> Tensor:
        return torch.randn(shape, generator=generator).to(pos.device)

    centre_offsets = offsets_of((offsets.diff() + 3) // 4)
    partner_offsets = offsets_of(centre_offsets.diff().clamp_max(32))
    taps = torch.cartesian_prod(*[torch.tensor([-1.0, 0.0, 1.0])] * 3) * radius / 2
    with ops.reference_ops():
        centres = pos[ops.farthest_point_sample(pos, offsets, centre_offsets)]
        search = pos, offsets, centres, centre_offsets
        rows, found = ops.ball_query(*search, radius, k)
        nearest = ops.knn(centres, centre_offsets, pos, offsets, 3).rows
        matrix = ops.tap_matrix(*search, taps, "gaussian", radius / 6)
        voxels = ops.voxelise(pos, offsets, radius / 4)
        near = ops.submanifold_map(voxels)
        down = ops.down_map(voxels, ops.voxelise(voxels.cells, voxels.offsets, 2))
    groups = ops.Groups(pos, centres, centre_offsets, rows, found)
    feat, coarse = noise(len(pos), width), noise(len(centres), width)
    weight, bias, shares = noise(width, width) / width**0.5, noise(width), noise(len(pos), 3)

    def convolve(feat: Tensor, weights: Tensor, scale: Tensor, weight: Tensor) -> Tensor:
        return ops.interp_conv(
            feat, matrix._replace(weights=weights), scale, centre_offsets, weight
        )

    def group_mlp(per_point: Tensor, first: Tensor, bias: Tensor, last: Tensor) -> Any:
        layers = [(first, bias)]
        return [
            *ops.group_mlp(groups, per_point, [*layers, (last, bias)], last, moments=True),
            *ops.group_mlp(groups, per_point, layers, last, True, activation="leaky_relu"),
            *ops.group_mlp(groups, None, layers, last, True, per_point[: len(rows)], "gelu"),
        ]

    def group_max(per_point: Tensor, per_centre: Tensor) -> list[Tensor]:
        without_gradient = ops.group_max(groups, feat, coarse).maximum
        return [without_gradient, *ops.group_max(groups, per_point, per_centre, statistics=True)]

    def feature_knn() -> Tensor:
        """Backends may order equal neighbours differently, so their distances are compared."""
        nearest = ops.feature_knn(feat, offsets, k).rows[::8]
        return (feat[nearest] - feat[::8, None]).norm(dim=2)

    def pair_layer_pool(p: Tensor, q: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return ops.pair_layer_pool(p, centre_offsets, q, partner_offsets, weight, bias)

    def dropout() -> Tensor:
        """Backends draw different masks, so only the values and their rough mean can agree."""
        dropped = ops.dropout(pos.new_ones(4096, width), 0.2)
        return torch.stack([*dropped.aminmax(), dropped.mean().round(decimals=1)])

    partners, scale = noise(int(partner_offsets[-1]), width), noise(len(centres), len(taps))
    return {
        "farthest_point_sample": Example(
            lambda: ops.farthest_point_sample(pos, offsets, centre_offsets)
        ),
        "grid_sample": Example(lambda: ops.grid_sample(pos, offsets, radius)),
        "ball_query": Example(lambda: ops.ball_query(*search, radius, k)),
        "knn": Example(lambda: ops.knn(*search, k)),
        "feature_knn": Example(feature_knn),
        "group_max": Example(group_max, feat, coarse),
        "linear_max": Example(partial(ops.linear_max, offsets=offsets), feat, weight),
        "group": Example(lambda feat: ops.group(feat, rows), feat),
        "edge_max": Example(lambda feat: ops.edge_max(feat, rows), feat),
        "group_covariance": Example(lambda: ops.group_covariance(pos, rows)),
        "interpolate": Example(lambda feat: ops.interpolate(feat, nearest, shares), coarse),
        "descending_order": Example(
            lambda: feat.T.abs().gather(1, ops.descending_order(feat.T.abs()))
        ),
        "segment_pool": Example(
            lambda feat: [ops.segment_pool(feat, offsets, how) for how in ("max", "mean", "sum")],
            feat,
        ),
        "pair_pool": Example(
            lambda p, q: ops.pair_pool(p, offsets, q, partner_offsets), feat, partners
        ),
        "pair_layer_pool": Example(pair_layer_pool, coarse, partners, weight, bias),
        "tap_matrix": Example(lambda: ops.tap_matrix(*search, taps, "gaussian", radius / 6)),
        "interp_conv": Example(
            convolve, feat, matrix.weights, scale, noise(len(taps), width, width)
        ),
        "curve_keys": Example(
            lambda: [ops.curve_keys(pos * 1000, curve) for curve in ("morton", "hilbert")]
        ),
        "grid_pool": Example(
            lambda feat: [ops.grid_pool(feat, voxels, how) for how in ("max", "mean", "sum")], feat
        ),
        "submanifold_map": Example(lambda: ops.submanifold_map(voxels).rows),
        "linear": Example(partial(ops.linear, relu=True), feat, weight, bias),
        "linear_add": Example(lambda: ops.linear_add(feat, weight, bias, feat.flip(0), relu=True)),
        "batch_norm_relu": Example(
            partial(ops.batch_norm_relu, eps=1e-5), feat, noise(width), bias
        ),
        "batch_norm_leaky": Example(
            partial(ops.batch_norm_leaky, eps=1e-5, leak=0.2), feat, weight[0], bias
        ),
        "gelu": Example(ops.gelu, feat),
        "batch_norm_add": Example(
            lambda x, gain, shift, trunk: ops.batch_norm_add(x, gain, shift, 1e-5, trunk),
            *(feat, noise(width), bias, noise(len(pos), width)),
        ),
        "scale_shift": Example(
            lambda: [ops.scale_shift(feat, weight[0], bias, trunk) for trunk in (None, feat)]
        ),
        "concatenate": Example(lambda *feats: ops.concatenate(feats), feat, shares, feat),
        "dropout": Example(dropout),
        "group_moments": Example(lambda: ops.group_moments(groups)),
        "group_mlp": Example(group_mlp, feat, noise(width, 3), bias, weight),
        "sparse_conv": Example(
            lambda feat, weight: [
                ops.sparse_conv(feat, near, weight),
                ops.sparse_conv(feat, down, weight[:8]),
            ],
            *(noise(len(voxels.cells), width), noise(27, width, width)),
        ),
    }


def cuda_variants(pos: Tensor, offsets: Tensor, width: int = 64, k: int = 32) -> dict[str, Example]:
    """Calls that take Triton kernels which `examples` do not reach, as '<op>:<variant>'."""
    with ops.reference_ops():
        groups = ops.Groups(pos, pos, offsets, *ops.knn(pos, offsets, pos, offsets, k))
    large = torch.rand(LARGE_CLOUD, 3, generator=torch.Generator().manual_seed(0)).to(pos.device)
    centres = large[: len(pos) // 32 + 1]
    search = large, offsets_of([len(large)]), centres, offsets_of([len(centres)])
    return {
        "group_mlp:float16": half_precision_mlp(groups, width, torch.float16),
        "ball_query:large": Example(lambda: ops.ball_query(*search, 0.1, k)),
        "knn:large": Example(lambda: ops.knn(*search, k)),
    }


def half_precision_mlp(groups: ops.Groups, width: int, dtype: torch.dtype) -> Example:
    """Three layers on whole numbers so small that `dtype` is exact, and the same slots win."""
    generator = torch.Generator().manual_seed(0)

    def signs(*shape: int) -> Tensor:
        return torch.randint(-1, 2, shape, generator=generator).to(groups.pos)

    def call(per_point: Tensor, first: Tensor, second: Tensor, bias: Tensor, last: Tensor) -> Any:
        layers = [(first, bias), (second, bias)]
        return ops.group_mlp(rounded, per_point, layers, last, moments=True, dtype=dtype)

    rounded = groups._replace(pos=groups.pos.round(), centres=groups.centres.round())
    shapes = (len(groups.pos), width), (width, 3), (width, width), (width,), (width, width)
    return Example(call, *(signs(*shape) for shape in shapes))


def _error(actual: Tensor, expected: Tensor) -> float:
    if actual.shape != expected.shape:
        return math.inf
    if not expected.is_floating_point():
        return 0 if torch.equal(actual, expected) else math.inf
    actual, expected = actual.detach().float(), expected.detach().float()
    error = (actual - expected).norm() / expected.norm().clamp_min(1e-30)
    return float(error.nan_to_num(math.inf, math.inf))
