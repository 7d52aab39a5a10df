"""InterpConv's two ops on every backend."""

import pytest
import torch

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.ops.cpu import tap_matrix
from pcseg.ops.selfcheck import Example
from pcseg.structures.point_batch import offsets_of
from tests.ops.clouds import RADIUS, assert_matches_reference, make_case, noise

TAPS = torch.tensor([[0, 0, 0], [1, 0, 0], [0, -1, 1], [-1, 1, 1], [0.5, 0.3, 0]]) * RADIUS


def convolution(case, device, width):
    with ops.reference_ops():
        matrix = ops.tap_matrix(*case.to(device), TAPS, "gaussian", RADIUS / 3)

    def convolve(feat, weights, scale, weight):
        entries = matrix._replace(weights=weights)
        return ops.interp_conv(feat, entries, scale, case.centre_offsets, weight)

    feat, scale = noise(len(case.pos), width), noise(len(case.centres), len(TAPS)) / 10
    inputs = feat, matrix.weights, scale, noise(len(TAPS), width, 6)
    return Example(convolve, *(tensor.to(device) for tensor in inputs))


@pytest.mark.parametrize(
    ("shape", "width"), [("gaussian", RADIUS / 2), ("trilinear", RADIUS), ("box", RADIUS)]
)
def test_kernel_of_tap_matrix_matches_reference(case, device, shape, width):
    assert_matches_reference(Example(lambda: ops.tap_matrix(*case.to(device), TAPS, shape, width)))


@pytest.mark.parametrize(
    ("shape", "width"), [("gaussian", RADIUS / 9), ("trilinear", RADIUS), ("box", RADIUS / 3)]
)
@pytest.mark.parametrize("largest_scanned", [0, 10_000])
def test_trees_and_scans_find_the_same_entries(case, shape, width, largest_scanned, monkeypatch):
    monkeypatch.setattr(tap_matrix, "MAX_SCAN", largest_scanned)
    assert_matches_reference(Example(lambda: ops.tap_matrix(*case, TAPS, shape, width)))


def test_entries_that_the_trial_does_not_foresee_are_all_listed(threads):
    pos, centres = noise(200, 3) / 100, torch.zeros(130, 3)
    centres[:: tap_matrix.TRIAL_STEP] = 9  # far from all points
    case = pos, offsets_of([200]), centres, offsets_of([130])
    matrix = ops.tap_matrix(*case, torch.zeros(1, 3), "box", 1)
    assert matrix.starts.diff().tolist() == [0 if x else 200 for x in centres[:, 0]]
    assert matrix.points.tolist() == list(range(200)) * 127


def test_tap_matrix_of_a_scene(threads):
    pos, offsets, centres, _ = make_case("ragged", [20_000, 3, 900])
    case = pos, offsets, centres[::200][:30], offsets_of([25, 2, 3])
    assert_matches_reference(Example(lambda: ops.tap_matrix(*case, TAPS / 2, "gaussian", 0.03)))


def test_kernel_of_interp_conv_matches_reference(case, device):
    assert_matches_reference(convolution(case, device, 70), rtol=1e-4, atol=1e-4)


def test_kernel_of_interp_conv_with_no_entries(device):
    case = make_case("tiny")
    out, *gradients = convolution(case._replace(centres=case.centres + 9), device, 3).run()
    assert not any(tensor.any() for tensor in (out, *gradients))


@pytest.mark.parametrize(
    "changes", [dict(starts=torch.tensor([0, 1, 10**9])), dict(weights=torch.ones(1))]
)
def test_a_matrix_that_a_kernel_would_read_past_is_refused(changes):
    matrix = ops.TapMatrix(torch.tensor([0, 1, 2]), torch.tensor([0, 1]), torch.ones(2))
    rest = torch.ones(2, 1), torch.tensor([0, 2]), torch.ones(1, 3, 1)
    assert ops.interp_conv(torch.ones(2, 3), matrix, *rest).tolist() == [[3], [3]]
    with pytest.raises(PcsegError):
        ops.interp_conv(torch.ones(2, 3), matrix._replace(**changes), *rest)


def test_kernel_of_interp_conv_under_autocast(device):
    example = convolution(make_case("ragged"), device, 8)
    example.inputs = example.inputs[0].bfloat16(), *example.inputs[1:]
    with torch.autocast(device.type, torch.bfloat16):
        actual = example.run()
    exact = Example(example.call, *(tensor.double() for tensor in example.inputs)).run()
    for result, wanted in zip(actual, exact, strict=True):
        assert (result - wanted).norm() < 0.02 * wanted.norm()
