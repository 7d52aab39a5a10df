"""Heights count from the true ground: over noise, under roofs and on hills."""

import numpy as np
import pytest

from pcseg import PointCloud
from pcseg.preprocessing import ScenePreprocessor

TERRAINS = {
    "slope": lambda x, y: 0.3 * x - 0.4 * y,
    "ridge": lambda x, y: -0.4 * np.hypot(x, 20),
    "valley": lambda x, y: 0.4 * np.hypot(y, 20),
    "hills": lambda x, y: 40 * np.sin(x / 110) * np.cos(y / 130),
}


def heights_of(pos):
    """(N, 3) in voxels, from a scene whose voxels are 1."""
    preprocessor = ScenePreprocessor(features=["heights"], voxel_size=1)
    scene, inverse = preprocessor.index(PointCloud(pos), "a")
    result = np.empty((len(pos), 3))
    points, rows = inverse.follow(np.arange(len(scene.cloud)))
    result[points] = scene.cloud.fields["heights"][rows]
    return result


@pytest.mark.parametrize("density", [2, 0.25])
@pytest.mark.parametrize("noise", ["none", "deep", "sheet", "repeated"])
def test_heights_count_from_the_ground_whatever_lies_under_it(noise, density):
    rng = np.random.default_rng(0)
    xy = rng.uniform(0, 200, (int(density * 200**2), 2))
    is_roof = (abs(xy - 100) < 40).all(1)
    pos, count = np.c_[xy, 30 * is_roof + rng.uniform(0, 0.3, len(xy))], len(xy) // 50
    extra = {
        "none": np.empty((0, 3)),
        "deep": rng.uniform([0, 0, -90], [200, 200, -3], (count, 3)),
        "sheet": rng.uniform([0, 0, -11], [200, 200, -10], (count, 3)),
        "repeated": np.tile([100, 20, -50], (50_000, 1)),
    }[noise]
    heights = heights_of(np.vstack([pos, extra]))
    assert np.isclose(heights[: len(pos), 2], pos[:, 2], atol=0.5).mean() > 0.99
    assert np.allclose(heights[: len(pos)][(abs(xy - 100) < 8).all(1), 0], 0, atol=0.5)
    assert (heights[len(pos) :, 2] > -2).sum() <= len(extra) / 20


def test_heights_follow_a_slope_across_sheets():
    xy = np.random.default_rng(0).uniform([3800, 0], [4400, 60], (60_000, 2))
    roof = 20 * (abs(xy[:, 0] - 4096) < 20)
    heights = heights_of(np.vstack([np.c_[xy, 0.1 * xy[:, 0] + roof], [0, 0, 0]]))[:-1]
    assert np.allclose(heights[:, 2], roof, atol=5)
    assert np.allclose(heights[(roof == 0) & (xy[:, 0] < 4350), 2], 0, atol=1)


@pytest.mark.parametrize("width", [40, 100, 400])
def test_the_middle_of_a_roof_has_the_same_heights_at_any_width(width):
    xy = np.random.default_rng(0).uniform(-350, 350, (150_000, 2))
    reach = abs(xy).max(1)
    heights = heights_of(np.c_[xy, 40 * (reach < width / 2)])
    assert np.allclose(heights[reach < 10], [0, 0, 40]) and not heights[reach > width / 2 + 8].any()


@pytest.mark.parametrize("terrain", TERRAINS)
def test_a_hill_is_ground_and_a_house_on_it_is_not(terrain):
    x, y = np.random.default_rng(0).uniform(-300, 300, (2, 400_000))
    reach = np.maximum(abs(x - 110), abs(y + 120))
    z = np.where(reach < 25, TERRAINS[terrain](110, -120) + 40, TERRAINS[terrain](x, y))
    heights = heights_of(np.c_[x, y, z])
    # The rest lies at an uphill edge, or where a window's corner slides off the house.
    assert (abs(heights[reach > 35, 2]) < 2).mean() > (0.9 if terrain == "slope" else 0.95)
    assert (heights[reach < 20, 2] > 20).all()


@pytest.mark.parametrize(
    ("width", "eaves", "pitch"),
    [(50, 10, 0.6), (80, 8, 0.6), (80, 14, 0.6), (160, 14, 0.6), (200, 14, 0.6), (220, 20, 0.3)],
)
def test_a_pitched_roof_counts_from_the_foot_of_its_walls(width, eaves, pitch):
    x, y = np.random.default_rng(0).uniform(-170, 170, (2, 100_000))
    inwards = np.minimum(width / 2 - abs(x), 140 - abs(y))
    z = np.where(inwards > 0, eaves + pitch * (width / 2 - abs(x)), 0)
    is_right = np.isclose(heights_of(np.c_[x, y, z])[:, 2], z, atol=3)
    assert is_right[inwards > 8].mean() > 0.97 and is_right[inwards < -8].all()


@pytest.mark.parametrize(("lower", "upper"), [(170, 136), (136, 116), (100, 90)])
def test_each_tier_of_a_building_counts_from_the_ground(lower, upper):
    xy = np.random.default_rng(0).uniform(-170, 170, (100_000, 2))
    width = 2 * abs(xy).max(1)
    z = 15.0 * (width < lower) + 15 * (width < upper)
    assert np.allclose(heights_of(np.c_[xy, z])[width < upper - 16, 2], 30)


@pytest.mark.parametrize("gradient", [(0.5, 0), (-0.3, 0.4), (0, -0.8)])
def test_a_slope_within_a_column_is_no_height(gradient):
    xy = np.random.default_rng(0).uniform(-100, 100, (80_000, 2))
    heights = heights_of(np.c_[xy, xy @ gradient])[abs(xy).max(1) < 70]
    assert np.quantile(abs(heights), 0.99) < 1  # the column's own rise is 2 to 3.2
