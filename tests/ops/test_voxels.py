"""Curves, pooling and convolution on voxels, against dense tensors and plain loops."""

import contextlib
import dataclasses
import itertools

import pytest
import torch
from torch.nn import functional

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.ops.selfcheck import Example
from pcseg.structures.point_batch import offsets_of, segment_of_row
from tests.ops.clouds import noise

SIDE = 12  # of the grids, which start at -SIDE / 2 and so cross the borders of bricks


@pytest.fixture(params=["kernel", "reference"])
def backend(request):
    with ops.reference_ops() if request.param == "reference" else contextlib.nullcontext():
        yield


def cube(side):
    return torch.cartesian_prod(*[torch.arange(side) - side // 2] * 3).float()


def voxels_of(shares, device="cpu", side=SIDE):
    """A cloud for each share of the grid that is occupied, with at least one voxel."""
    generator = torch.Generator().manual_seed(0)
    counts = [max(1, int(share * side**3)) for share in shares]
    clouds = [cube(side)[torch.randperm(side**3, generator=generator)[:n]] for n in counts]
    return ops.voxelise((torch.cat(clouds) + 0.5).to(device) / 4, offsets_of(counts), 0.25)


def places(voxels, side):
    """Where the voxels lie in a dense (B, X, Y, Z, C) tensor."""
    cells = voxels.cells.long() + side // 2
    return segment_of_row(voxels.offsets, cells.device), *cells.T


def densely(convolve, feat, source, target, sides):
    volume = feat.new_zeros(len(source.offsets) - 1, *[sides[0]] * 3, feat.shape[1])
    volume = volume.index_put(places(source, sides[0]), feat)
    return convolve(volume.movedim(4, 1)).movedim(1, 4)[places(target, sides[1])]


def assert_same_with_gradients(actual, expected, *inputs):
    slope = torch.arange(actual.numel()).cos().view(actual.shape).to(actual)
    results = [(x, *torch.autograd.grad(x, inputs, slope)) for x in (actual, expected)]
    torch.testing.assert_close(*results, atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize("size", [1, 3, 5])
@pytest.mark.parametrize("shares", [[1], [0.3, 0, 0.02]])
def test_a_submanifold_convolution_is_conv3d_at_the_occupied_voxels(shares, size, backend, device):
    voxels = voxels_of(shares, device)
    feat = noise(len(voxels.cells), 5).to(device).requires_grad_()
    weight = noise(size**3, 5, 19).to(device).requires_grad_()

    def convolve(volume):
        kernel = weight.permute(2, 1, 0).unflatten(2, [size] * 3)
        return functional.conv3d(volume, kernel, padding=size // 2)

    actual = ops.sparse_conv(feat, ops.submanifold_map(voxels, size), weight)
    expected = densely(convolve, feat, voxels, voxels, (SIDE, SIDE))
    assert_same_with_gradients(actual, expected, feat, weight)


@pytest.mark.parametrize("shares", [[1], [0.3, 0, 0.02]])
def test_down_and_up_are_a_strided_conv3d_and_its_transpose(shares, backend, device):
    fine = voxels_of(shares, device, side=8)
    coarse = ops.voxelise(fine.cells, fine.offsets, 2)
    feat = noise(len(fine.cells), 3).to(device).requires_grad_()
    down, up = (noise(8, *shape).to(device).requires_grad_() for shape in [(3, 7), (7, 2)])

    def convolve(volume):
        pooled = functional.conv3d(volume, down.permute(2, 1, 0).unflatten(2, [2] * 3), stride=2)
        return functional.conv_transpose3d(
            pooled, up.permute(1, 2, 0).unflatten(2, [2] * 3), stride=2
        )

    pooled = ops.sparse_conv(feat, ops.down_map(fine, coarse), down)
    actual = ops.sparse_conv(pooled, ops.up_map(fine, coarse), up)
    assert_same_with_gradients(actual, densely(convolve, feat, fine, fine, (8, 8)), feat, down, up)


def test_a_map_with_a_tap_left_out_is_not_taken_for_symmetric():
    torch.manual_seed(0)
    voxels = ops.voxelise(torch.rand(200, 3), torch.tensor([0, 200]), 0.2)
    whole, weight = ops.submanifold_map(voxels), torch.randn(27, 4, 5)
    masked = dataclasses.replace(whole, rows=whole.rows.index_fill(1, torch.tensor(4), -1))
    feat = torch.randn(whole.inputs, 4, requires_grad=True)
    outputs = [
        ops.sparse_conv(feat, masked, weight),
        ops.sparse_conv(feat, whole, weight.index_fill(0, torch.tensor(4), 0)),
    ]
    slopes = [torch.autograd.grad(out.square().sum(), feat) for out in outputs]
    torch.testing.assert_close(*slopes, atol=1e-2, rtol=1e-4)


def test_kernel_of_a_convolution_agrees_with_the_reference(device):
    near = ops.submanifold_map(voxels_of([0.3, 0], device, side=3))
    inputs = noise(near.inputs, 3).to(device), noise(27, 3, 5).to(device)
    assert Example(lambda x, w: ops.sparse_conv(x, near, w), *inputs).disagreement() < 1e-5


@pytest.mark.parametrize("size", [700, 13_000])  # threads share the channels, or the voxels
def test_threads_share_a_convolution(size, threads):
    voxels = voxels_of([size / 24**3], side=24)
    near = ops.submanifold_map(voxels)
    example = Example(
        lambda x, w: ops.sparse_conv(x, near, w), noise(near.inputs, 3), noise(27, 3, 70)
    )
    assert example.disagreement() < 1e-5
    assert all(map(torch.equal, example.run(), example.run()))


def test_neighbours_are_found_at_the_edge_of_the_range(backend):
    far = 2**20 - 17
    pos = torch.tensor([[far, -far, 0], [far - 1, -far, 1], [-far, far, far]]).float()
    rows = ops.submanifold_map(ops.voxelise(pos, offsets_of([3]), 1), 17).rows
    assert rows[rows >= 0].tolist() == [0, 1, 2, 1, 2]


@pytest.mark.parametrize("reduce", ["max", "mean", "sum"])
def test_pooling_reduces_the_points_of_each_cell_of_each_cloud(reduce, backend, device):
    pos, offsets = noise(62, 3).to(device), offsets_of([60, 1, 1])
    pos[59:] = 9  # three clouds end or lie in one cell
    feat = noise(62, 4).round().to(device).requires_grad_()  # with ties
    groups = {}
    clouds = segment_of_row(offsets, "cpu").tolist()
    for row, (cloud, cell) in enumerate(zip(clouds, (pos / 1.5).floor().tolist(), strict=True)):
        groups.setdefault((cloud, *cell), []).append(row)

    voxels = ops.voxelise(pos, offsets, 1.5)
    found = zip(segment_of_row(voxels.offsets, "cpu").tolist(), voxels.cells.tolist(), strict=True)
    members = [groups.pop((cloud, *cell)) for cloud, cell in found]
    assert not groups and max(map(len, members)) > 3
    assert all((voxels.inverse[rows] == voxel).all() for voxel, rows in enumerate(members))
    reduced = [getattr(feat[rows], reduce)(0) for rows in members]
    expected = torch.stack([x.values if reduce == "max" else x for x in reduced])
    assert_same_with_gradients(ops.grid_pool(feat, voxels, reduce), expected, feat)

    with_nan = feat.detach().index_fill(0, torch.tensor(members[0][-1:], device=device), torch.nan)
    is_nan = ops.grid_pool(with_nan, voxels, reduce).isnan()
    assert is_nan[0].all() and not is_nan[1:].any()


def test_a_morton_key_interleaves_the_bits(backend):
    pos = noise(50, 3) * 200_000
    expected = []
    for cell in pos.floor().long().tolist():
        digits = zip(*(f"{coordinate + 2**20:021b}" for coordinate in cell), strict=True)
        expected.append(int("".join(itertools.chain(*digits)), 2))
    assert ops.curve_keys(pos, "morton").tolist() == expected


@pytest.mark.parametrize("corner", [(0, 0, 0), (-16, 32, -16), (524_288, -700_000, 123_456)])
def test_a_hilbert_curve_fills_each_cube_face_to_face(corner, backend):
    cells = cube(16) + 8 + torch.tensor(corner)
    keys, order = ops.curve_keys(cells + 0.5, "hilbert").sort()
    assert keys[0] % 16**3 == 0 and (keys.diff() == 1).all()
    assert (cells[order].diff(dim=0).abs().sum(1) == 1).all()
    parents = (cells[order] / 2).floor().view(-1, 8, 3)
    assert (parents == parents[:, :1]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda v: ops.voxelise(v.cells * torch.nan, v.offsets, 1), "finite positions"),
        (lambda v: ops.voxelise(v.cells + 6e5, v.offsets, 0.5), "Centre each cloud"),
        (lambda v: ops.voxelise(v.cells, v.offsets, 0), "positive size"),
        (lambda v: ops.curve_keys(v.cells, "hilbrt"), "Did you mean 'hilbert'"),
        (lambda v: ops.grid_pool(v.cells[1:], v), "features"),
        (lambda v: ops.submanifold_map(v, 4), "must be odd"),
        (lambda v: ops.KernelMap(ops.submanifold_map(v).rows, v.offsets, 5), "its 5 inputs"),
        (lambda v: ops.down_map(v, v), "coarse voxels must be"),
        (lambda v: ops.up_map(v, ops.voxelise(v.cells, v.offsets, 4)), "coarse voxels must be"),
        (lambda v: ops.sparse_conv(v.cells[1:], ops.submanifold_map(v), noise(27, 3, 2)), "fit"),
        (lambda v: ops.sparse_conv(v.cells, ops.submanifold_map(v), noise(8, 3, 2)), "27 taps"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(PcsegError, match=message):
        call(voxels_of([0.1]))
