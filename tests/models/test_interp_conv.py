import pytest
import torch

from benchmarks import plain_torch as plain
from pcseg import PointBatch, ops
from pcseg.errors import PcsegError
from pcseg.models import InterpConv
from pcseg.registry import OPS
from tests.models.building import ragged, relative_error, surfaces

GAUSSIAN, TRILINEAR = dict(type="Gaussian", sigma=0.1), dict(type="Trilinear")
INTERPOLATIONS = pytest.mark.parametrize(
    "interpolation", [GAUSSIAN, TRILINEAR], ids=["gauss", "tri"]
)


@pytest.fixture(autouse=True, params=["", "reference"])
def backend(request, monkeypatch):
    monkeypatch.setenv("PCSEG_OPS", request.param)
    torch.manual_seed(0)


@OPS.register_module(force=True)
class Pointed(ops.Interpolation):
    def __call__(self, delta, length):
        return (1 - delta.norm(dim=-1) / length).clamp_min(0)

    def support(self, length):
        return "box", length


@INTERPOLATIONS
@pytest.mark.parametrize("length", [0.25, 2.0])
def test_equals_the_dense_equation_with_gradients(interpolation, length):
    conv = InterpConv(37, 40, kernel_length=length, interpolation=interpolation)
    pos, centres = surfaces(3, 200), surfaces(3, 150, seed=1)
    feat = torch.randn(3, 200, 37, requires_grad=True)
    actual = conv(PointBatch.from_dense(pos, feat), PointBatch.from_dense(centres))
    sigma = interpolation.get("sigma")
    expected = plain.interp_conv(pos, feat, centres, conv.weight, length, sigma).flatten(0, 1)
    direction = torch.randn_like(actual)
    results = [
        (y, *torch.autograd.grad(y, (feat, conv.weight), direction)) for y in (actual, expected)
    ]
    assert max(map(relative_error, *results)) < 1e-5


@pytest.mark.parametrize(("length", "sigma"), [(0.2, 0.1), (0.8, 0.2)])
@pytest.mark.parametrize("learn_taps", [False, True])
def test_a_gaussian_with_a_share_widens_with_long_kernels(length, sigma, learn_taps):
    interpolation = dict(GAUSSIAN, share=0.25)
    conv = InterpConv(3, 4, 3, length, interpolation=interpolation, learn_taps=learn_taps)
    pos, feat, centres = surfaces(2, 100), torch.randn(2, 100, 3), surfaces(2, 20, seed=1)
    actual = conv(PointBatch.from_dense(pos, feat), PointBatch.from_dense(centres))
    expected = plain.interp_conv(pos, feat, centres, conv.weight, length, sigma).flatten(0, 1)
    assert relative_error(actual, expected) < 1e-5


@pytest.mark.parametrize("size", [1, 3, 5])
def test_trilinear_on_a_full_grid_is_conv3d(size):
    conv = InterpConv(2, 3, size, 0.1, interpolation=TRILINEAR, bias=True)
    conv.bias.data.normal_()
    pos = torch.cartesian_prod(*(torch.arange(n) * 0.1 for n in (4, 5, 6)))
    volume = torch.randn(1, 2, 4, 5, 6)
    grid = PointBatch.from_dense(pos[None], volume.flatten(2).mT)
    kernel = conv.weight.permute(2, 1, 0).unflatten(2, (size,) * 3)
    expected = torch.nn.functional.conv3d(volume, kernel, conv.bias, padding="same")
    torch.testing.assert_close(conv(grid, grid), expected[0].flatten(1).T)


@pytest.mark.parametrize("over", ["tap", "kernel"])
@pytest.mark.parametrize("normalize", ["count", "weight"])
@pytest.mark.parametrize("interpolation", [GAUSSIAN, TRILINEAR, dict(type="Pointed")], ids=str)
def test_free_taps_and_each_normalisation_follow_algorithm_1(interpolation, normalize, over):
    taps = 0.3 * torch.randn(4, 3)
    options = dict(normalize=normalize, normalize_over=over, interpolation=interpolation)
    conv = InterpConv(3, 2, kernel_length=0.3, taps=taps.tolist(), **options)
    points, centres = ragged([90, 1, 40], 3), ragged([6, 2, 1], seed=5)
    delta = points.pos - centres.pos[:, None, None] - taps[:, None]
    t = {
        "Gaussian": (-delta.square().sum(-1) / 0.02).exp() * (delta.norm(dim=-1) < 0.3),
        "Trilinear": torch.threshold((1 - delta.abs() / 0.3).relu().prod(-1), 1e-4, 0),
        "Pointed": (1 - delta.norm(dim=-1) / 0.3).relu(),
    }[interpolation["type"]] * (points.cloud_of_point == centres.cloud_of_point[:, None, None])
    n = (t if normalize == "weight" else t > 0).sum(2 if over == "tap" else (1, 2), keepdim=True)
    expected = torch.einsum("mtn,nc,tcd->md", (t / n).nan_to_num(), points.feat, conv.weight)
    assert expected.count_nonzero() > 6
    torch.testing.assert_close(conv(points, centres), expected)


@INTERPOLATIONS
def test_order_and_duplication_change_nothing(interpolation):
    conv = InterpConv(4, 5, kernel_length=0.3, interpolation=interpolation)
    pos, feat, centres = surfaces(1, 300), torch.randn(1, 300, 4), ragged([20], seed=1)
    expected = conv(PointBatch.from_dense(pos, feat), centres)
    for rows in (torch.randperm(300), torch.arange(300).repeat(2), torch.arange(300).repeat(20)):
        actual = conv(PointBatch.from_dense(pos[:, rows], feat[:, rows]), centres)
        torch.testing.assert_close(actual, expected)


@INTERPOLATIONS
@pytest.mark.parametrize("normalize", ["count", "weight"])
def test_learned_taps_pass_gradcheck_and_float32_agrees(interpolation, normalize):
    conv = InterpConv(2, 2, 3, 0.3, normalize, interpolation, learn_taps=True)
    conv.tap_shift.data.normal_(0, 0.1)
    points, centres = ragged([30, 12], 2), ragged([3, 2], seed=4)
    conv(points, centres).square().sum().backward()
    single = conv.tap_shift.grad.clone()

    conv.double()
    points, centres = (
        x.replace(pos=x.pos.double(), feat=x.feat.double()) for x in (points, centres)
    )

    def run(shift):
        return torch.func.functional_call(conv, dict(tap_shift=shift), (points, centres))

    shift = conv.tap_shift.detach().requires_grad_()
    assert torch.autograd.gradcheck(run, shift, fast_mode=True)
    exact = torch.autograd.grad(run(shift).square().sum(), shift)[0]
    assert exact.count_nonzero() > 10
    assert relative_error(single, exact) < 1e-3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(kernel_size=2), "odd"),
        (dict(kernel_size=-1), "odd and positive"),
        (dict(kernel_length=0), "positive"),
        (dict(normalize="cont"), "Did you mean 'count'"),
        (dict(interpolation=dict(type="Gausian")), "Did you mean 'Gaussian'"),
        (dict(interpolation=dict(type="Gaussian", sigma=0)), "sigma"),
        (dict(interpolation=dict(GAUSSIAN, share=-1)), "share"),
        (dict(taps=[[0, 0]]), r"\(T, 3\)"),
    ],
)
def test_bad_options_are_refused_when_built(options, message):
    with pytest.raises(PcsegError, match=message):
        InterpConv(2, 2, **options)
