"""Each portable form gives what its op does, on awkward clouds and in several pieces."""

import pytest
import torch

from pcseg import ops
from pcseg.inference.export.portable import FORMS, features, search
from tests.ops.clouds import CLOUDS, RADIUS, make_case, noise


def calls(case):
    """Each op's name, and its arguments."""
    count, centres = len(case.pos), len(case.centres)
    feat, taps, near = noise(count, 4), RADIUS * noise(5, 3).round(), ops.knn(*case, 4)
    groups = [case.pos, case.centres, case.centre_offsets, *near]
    pairs = feat, case.offsets, noise(centres, 4, seed=1), case.centre_offsets
    layers = [noise(4, 3), noise(4), noise(6, 4), noise(6)]
    yield "farthest_point_sample", case.pos, case.offsets, case.centre_offsets
    yield "partner_rows", case.offsets, 18, False
    yield "grid_sample", case.pos, case.offsets, 0.3
    yield "knn", *case, 5
    yield "ball_query", *case, RADIUS, 5
    yield "feature_knn", feat, case.offsets, 5
    for shape in ("gaussian", "trilinear", "box"):
        yield "tap_matrix", *case, taps, shape, RADIUS / 2
    yield "group", feat, near.rows
    yield "interpolate", feat, near.rows, noise(centres, 4)
    yield "group_covariance", case.pos, near.rows
    yield "edge_max", feat, near.rows
    yield "group_max", groups, feat, pairs[2]
    yield "group_mlp", groups, feat, layers, noise(2, 6), False, pairs[2], "gelu"
    yield "group_mlp", groups, None, layers, noise(2, 6), False
    for reduce in ("max", "mean", "sum"):
        yield "segment_pool", feat, case.offsets, reduce
    yield "linear_max", feat, noise(6, 4), case.offsets
    yield "pair_pool", *pairs
    yield "pair_layer_pool", *pairs, noise(6, 4), noise(6)
    for width in (RADIUS, 1e-9):  # the second leaves most taps empty
        matrix = list(ops.tap_matrix(*case, taps, "trilinear", width))
        yield "interp_conv", feat, matrix, noise(centres, 5), case.centre_offsets, noise(5, 4, 2)
    yield "align", feat, case.offsets, noise(len(case.offsets) - 1, 3, 3)


@pytest.mark.parametrize("clouds", [name for name in CLOUDS if name != "non_finite"])
def test_forms_match_the_reference(clouds, monkeypatch):
    monkeypatch.setattr(search, "_PIECE", 4)
    monkeypatch.setattr(features, "_GROUPS", 16)
    seen = set()
    with ops.reference_ops():
        for name, *arguments in calls(make_case(clouds)):
            seen.add(op := getattr(torch.ops.pcseg, name).default)
            actual, expected = FORMS[op](*arguments), op(*arguments)
            torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-4, msg=name)
    assert seen == set(FORMS)


def test_knn_finds_a_point_whose_distance_overflows():
    pos, offsets = torch.tensor([[3e38, 0, 0], [0, 0, 0], [1, 0, 0]]), torch.tensor([0, 3])
    rows, found = search.knn(pos, offsets, pos, offsets, 4)
    assert rows.tolist() == [[0, 1, 2, 0], [1, 2, 0, 1], [2, 1, 0, 2]]
    assert found.tolist() == [3, 3, 3]
