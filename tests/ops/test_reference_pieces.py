"""The reference works on many clouds at once, and gives what it would for each alone."""

import functools

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from pcseg import ops
from pcseg.ops.reference import clouds
from tests.ops.clouds import RADIUS, make_case, noise

TAPS = torch.tensor([[0, 0, 0], [RADIUS, 0, 0]])


def _pair_pool(case):
    return ops.pair_pool(case.pos - 0.5, case.offsets, case.centres - 0.5, case.centre_offsets)


@functools.cache
def _voxels(pos, offsets):
    return ops.voxelise(pos, offsets, RADIUS)


CALLS = {
    "sample": lambda case: ops.farthest_point_sample(case.pos, case.offsets, case.centre_offsets),
    "ball_query": lambda case: ops.ball_query(*case, RADIUS, 6),
    "knn": lambda case: ops.knn(*case, 6),
    "feature_knn": lambda case: ops.feature_knn(noise(len(case.pos), 5), case.offsets, 6),
    "tap_matrix": lambda case: ops.tap_matrix(*case, TAPS, "gaussian", 0.1),
    "max": lambda case: ops.segment_pool(case.pos, case.offsets, "max"),
    "mean": lambda case: ops.segment_pool(case.pos, case.offsets, "mean"),
    "sum": lambda case: ops.segment_pool(case.pos, case.offsets, "sum"),
    "pair_pool": _pair_pool,
    "submanifold_map": lambda case: ops.submanifold_map(_voxels(*case[:2]), 3).rows,
}


class Watch(TorchDispatchMode):
    calls = largest = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        self.calls += 1
        self.largest = max(self.largest, result.numel() if torch.is_tensor(result) else 0)
        return result


@pytest.mark.parametrize("most", [300, 2500, 10**6])
@pytest.mark.parametrize("op", CALLS)
def test_the_size_of_a_piece_changes_no_result(op, most, monkeypatch):
    case = make_case("lattice", [9, 1, 20, 20, 60, 4, 7])
    with ops.reference_ops():
        monkeypatch.setattr(clouds, "most_elements", lambda device: 1)
        alone = CALLS[op](case)
        monkeypatch.setattr(clouds, "most_elements", lambda device: most)
        torch.testing.assert_close(CALLS[op](case), alone)


@pytest.mark.parametrize("op", CALLS)
def test_more_clouds_take_no_more_calls(op):
    counts = []
    for case in (make_case("ragged", [12, 9] * repeats) for repeats in (1, 20)):
        _voxels(*case[:2])  # made outside the count
        with ops.reference_ops(), Watch() as watch:
            CALLS[op](case)
        counts.append(watch.calls)
    assert 10 < counts[1] == counts[0]


@pytest.mark.parametrize("op", ["ball_query", "knn", "feature_knn", "tap_matrix", "pair_pool"])
def test_a_large_cloud_among_small_ones_is_cut_and_pads_none(op, monkeypatch):
    monkeypatch.setattr(clouds, "most_elements", lambda device: 10_000)
    case = make_case("ragged", [3] * 20 + [600] + [3] * 20)
    with ops.reference_ops(), Watch() as watch:
        CALLS[op](case)
    assert 5_000 < watch.largest <= 3 * 10_000  # three axes
