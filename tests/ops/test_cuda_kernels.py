"""What is particular to the Triton kernels. It needs a GPU, or `test_cuda.py`'s interpreter."""

import itertools
import os

import pytest
import torch

from pcseg import ops
from pcseg.models.layers.group_mlp import GroupMLP
from pcseg.ops import selfcheck
from pcseg.ops.selfcheck import Example
from pcseg.structures.point_batch import offsets_of
from tests.ops.clouds import CLOUDS, RADIUS, assert_matches_reference, make_case, noise

INTERPRETED = os.environ.get("PCSEG_OPS") == "cuda"
DEVICE = torch.device("cpu" if INTERPRETED else "cuda")
# The interpreter cannot compute in bfloat16.
HALVES = [torch.float16] if INTERPRETED else [torch.float16, torch.bfloat16]
pytestmark = pytest.mark.skipif(
    not (INTERPRETED or torch.cuda.is_available()), reason="runs Triton kernels"
)


def make_groups(k, sizes=(50, 1, 9), radius=0.45):
    """Some groups are full and some have spare slots."""
    case = make_case("ragged", list(sizes)).to(DEVICE)
    with ops.reference_ops():
        neighbours = ops.ball_query(*case, radius, k)
    return ops.Groups(case.pos, case.centres, case.centre_offsets, *neighbours)


def mlp_example(groups, widths, moments=True, shares=True, activation="relu", dtype=None):
    """An MLP of the hidden `widths[:-1]` and a last layer of `widths[-1]`, which may be 0."""
    sizes = [(len(groups.pos), widths[0]), (len(groups.rows), widths[0])] if shares else []
    for inputs, outputs in itertools.pairwise([3, *widths]):
        sizes += [(outputs, inputs), (outputs,)]
    tensors = [noise(*size, seed=i) / size[-1] ** 0.5 for i, size in enumerate(sizes[:-1])]

    def call(*tensors):
        per_point, per_centre, *net = tensors if shares else (None, None, *tensors)
        last = net.pop() if widths[-1] else None
        layers = list(zip(net[::2], net[1::2], strict=True))
        result = ops.group_mlp(
            groups, per_point, layers, last, moments, per_centre, activation, dtype
        )
        return [part for part in result if part.numel()]

    return Example(call, *(tensor.to(DEVICE) for tensor in tensors if tensor.numel()))


@pytest.mark.parametrize(
    ("k", "widths", "options"),
    [
        (5, (20, 70, 67), {}),
        (9, (70, 3), dict(activation="leaky_relu", moments=False)),
        (3, (16, 5, 16, 0), dict(activation="gelu", shares=False)),
        (1, (1, 1), dict(activation="gelu")),
    ],
)
def test_kernel_of_group_mlp_matches_reference(k, widths, options):
    assert mlp_example(make_groups(k), widths, **options).disagreement() < 1e-5


def test_kernel_of_group_mlp_sums_pieces_and_runs(monkeypatch):
    from pcseg.ops.cuda import group_mlp, products

    monkeypatch.setattr(group_mlp, "PIECE_BYTES", 8000)
    monkeypatch.setattr(products, "RUN", 32)
    assert mlp_example(make_groups(5), (8, 8, 8)).disagreement() < 1e-5


def test_kernel_of_edge_max_names_a_winner_beyond_slot_255():
    pos = torch.linspace(0, 1, 260, device=DEVICE)[:, None].repeat(1, 3)
    rows = torch.arange(260, device=DEVICE)[None]
    assert_matches_reference(Example(lambda feat: ops.edge_max(feat, rows), pos))


@pytest.mark.parametrize("dtype", HALVES)
def test_kernel_of_group_mlp_in_half_precision(dtype):
    example = selfcheck.half_precision_mlp(make_groups(6), 32, dtype)
    assert example.disagreement() < torch.finfo(dtype).eps


def test_kernel_of_group_mlp_keeps_tiny_gradients_of_the_moments_in_float16():
    example = mlp_example(make_groups(4), (16, 0), dtype=torch.float16)
    per_point, per_centre, *rest = example.inputs
    # The gradient of the Gram matrix is below float16's range, and that of the activations is not.
    scaled = Example(lambda x: example.call(x, per_centre, *rest)[1] * 1e-8, per_point.abs() * 4e4)
    assert scaled.disagreement() < 1e-3


def test_kernel_of_group_mlp_keeps_nan_in_its_groups():
    groups = make_groups(4)
    example = mlp_example(groups, (4, 4), moments=False)
    example.inputs[0][groups.rows[0, 2]] = torch.nan
    is_spoilt = (groups.rows == groups.rows[0, 2]).any(1, keepdim=True)
    assert example.call(*example.inputs)[0].isnan().equal(is_spoilt.expand(-1, 4))


def test_kernel_of_group_moments_matches_reference():
    assert_matches_reference(Example(lambda: ops.group_moments(make_groups(30))), rtol=0, atol=1e-4)


@pytest.mark.parametrize("amp", [False, True])
def test_kernel_trains_a_group_layer_as_the_unfused_one_does(amp, monkeypatch):
    from pcseg.ops.cuda import group_mlp, products

    types, pool = [], products.pool
    monkeypatch.setattr(products, "pool", lambda *args: types.append(args[2].dtype) or pool(*args))
    torch.manual_seed(0)
    layer, groups = GroupMLP(5, (16, 16, 8)).to(DEVICE), make_groups(6)

    def call(feat):
        is_fused = ops.backend_of("group_mlp", feat) == "cuda"
        with torch.autocast(DEVICE.type, torch.float16, enabled=amp and is_fused):
            return layer(feat, groups).float()

    error = Example(call, noise(len(groups.pos), 5).to(DEVICE)).disagreement()
    assert error < (0.05 if amp else 1e-4)
    assert set(types) == {
        torch.float16 if amp and group_mlp.has_tensor_cores(DEVICE) else torch.float32
    }


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
@pytest.mark.parametrize(("k", "width"), [(1, 1), (7, 70)])
def test_kernel_of_maxima_matches_reference_among_ties(k, width, dtype):
    groups = make_groups(k, sizes=(90, 1, 12))
    per_point = noise(len(groups.pos), width).round().to(DEVICE, dtype)
    per_centre = noise(len(groups.rows), width).round().to(DEVICE, dtype)
    for call in (
        lambda x, y: ops.edge_max(x, groups.rows) + y,
        lambda x, y: ops.group_max(groups, x, y).maximum,
        lambda x, y: ops.group_max(groups, x, y, statistics=True),
    ):
        example = Example(call, per_point, per_centre)
        assert {result.dtype for result in example.run()} == {dtype}
        assert example.disagreement() < 16 * torch.finfo(dtype).eps


def test_kernel_of_maxima_keeps_nan_and_a_small_variance_beside_a_large_mean():
    groups = make_groups(5)
    per_point, per_centre = noise(len(groups.pos), 3).to(DEVICE) + 1000, groups.centres
    per_point[::9, 0] = torch.nan
    edges = per_point.double()[groups.rows] + per_centre[:, None]
    expected = edges.max(1).values, edges.mean((0, 1)), edges.var((0, 1), correction=0)
    actual = [part.double() for part in ops.group_max(groups, per_point, per_centre, True)]
    torch.testing.assert_close(actual, list(expected), rtol=1e-4, atol=0, equal_nan=True)


@pytest.mark.parametrize("curve", ["morton", "hilbert"])
def test_kernel_of_curve_keys_matches_reference(curve):
    pos = (noise(300, 3) * 4e5).clamp(17 - 2**20, 2**20 - 17).to(DEVICE)
    assert_matches_reference(Example(lambda: ops.curve_keys(pos, curve)))


@pytest.mark.parametrize("size", [0.01, 1, 64])
def test_kernel_of_grid_sample_matches_reference(size):
    pos = (noise(512, 3) * 8).round() / 8  # with repeats, ties, -0 and points on cells' walls
    pos[300:303] = pos[0]  # in other clouds
    offsets = offsets_of([300, 1, 2, 209])
    assert_matches_reference(Example(lambda: ops.grid_sample(pos.to(DEVICE), offsets, size)))


@pytest.fixture
def small_tree(monkeypatch):
    """Every cloud gets a tree, and one of over 64 points has several blocks of branches."""
    from pcseg.ops.cuda import neighbours, tree

    monkeypatch.setattr(neighbours, "LARGEST_SCAN", 0)
    monkeypatch.setattr(tree, "FAN", 4)


@pytest.mark.parametrize("name", CLOUDS)
def test_kernel_of_a_tree_walk_matches_reference(name, small_tree):
    pos, offsets, centres, _ = make_case(name, [2, 67, 5]).to(DEVICE)
    case = pos, offsets, centres[[0, 1, 2, 7, 8, 12, -1]], offsets_of([1, 5, 1])
    assert_matches_reference(Example(lambda: ops.knn(*case, 6)))
    assert_matches_reference(Example(lambda: ops.ball_query(*case, 1.5 * RADIUS, 3)))


def test_kernel_of_a_tree_walk_serves_points_that_are_their_own_centres(small_tree):
    pos, offsets, *_ = make_case("lattice", [13, 6]).to(DEVICE)
    assert_matches_reference(Example(lambda: ops.knn(pos, offsets, pos, offsets, 2)))


def test_kernel_of_a_tree_has_tight_leaves_despite_far_points():
    from pcseg.ops.cuda import tree

    pos = torch.rand(4096, 3, generator=torch.Generator().manual_seed(0)) + 100
    pos[0], pos[128], pos[256] = 3e38, -1e9, torch.nan
    _, leaves, _ = tree.build(pos.to(DEVICE), offsets_of([len(pos)]))
    assert (leaves.high - leaves.low).prod(1).median() < 3 / 64  # 0.9 in no order


def test_kernel_variants_that_env_checks_agree():
    case = make_case("ragged", [20, 3]).to(DEVICE)
    for name, example in selfcheck.cuda_variants(case.pos, case.offsets, width=16, k=4).items():
        assert example.disagreement() < selfcheck.TOLERANCE, name
