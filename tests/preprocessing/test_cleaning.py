"""Noise, strays and repeats set no scale, no ground and no size."""

import numpy as np
import pytest

from pcseg import PointCloud
from pcseg.preprocessing import PartPreprocessor
from pcseg.preprocessing.cleaning import is_stray
from pcseg.preprocessing.measures import measure
from tests.scenes import room, terrestrial_scan


def sphere(count=2000):
    pos = np.random.default_rng(0).normal(size=(count, 3))
    return pos / np.linalg.norm(pos, axis=1, keepdims=True) + 5


@pytest.mark.parametrize(
    "strays",
    [
        [[5, 5, 6.45]],
        [[1e30, 0, 0]],
        np.full((400, 3), 20),
        np.zeros((3000, 3)),
        np.array([5, 5, 7]) + np.arange(30)[:, None] * [0.4, 0.1, 0.7],
    ],
    ids=["near", "far", "a clump", "no-returns", "a trail"],
)
def test_strays_leave_a_shape_as_it_was_and_take_the_nearest_label(strays):
    preprocessor = PartPreprocessor(pipeline=[dict(type="UnitBall")])
    (clean,) = preprocessor.sample(PointCloud(sphere()), "a").views
    (view,) = preprocessor.sample(PointCloud(np.vstack([sphere(), strays])), "a").views
    assert view.pos.equal(clean.pos)
    assert sorted(view.origins[0].points) == list(range(2000 + len(strays)))


def test_a_thin_long_part_is_no_stray():
    cord = np.linspace([5, 5, 6], [5, 5, 9], 40)
    assert not is_stray(np.vstack([sphere(), cord])).any()


ROOM = room(0).pos


@pytest.mark.parametrize(
    "pos",
    [
        np.vstack([ROOM + np.array([0, 0, 3.1 * storey]) for storey in range(6)]),
        np.vstack([ROOM] * 20),
        np.vstack([ROOM + 100, np.zeros((100_000, 3))]),
        np.vstack([ROOM, ROOM[::50] * [1, 1, -1], [[1e12, 0, 0]]]),
    ],
    ids=["six storeys", "repeats", "no-returns", "reflections and a stray"],
)
def test_measures_are_those_of_the_plain_room(pos):
    assert measure(ROOM, 2).height == pytest.approx(np.ptp(ROOM[:, 2]), rel=0.1)
    assert measure(pos, 2) == pytest.approx(measure(ROOM, 2), rel=0.1)


def test_a_terrestrial_scan_is_as_high_as_its_walls():
    assert measure(terrestrial_scan(wall=8), 2).height == pytest.approx(8, rel=0.15)
