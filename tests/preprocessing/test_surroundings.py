"""Transforms that change a crop's heights give about those of a scene that is really so."""

import numpy as np
import pytest

from pcseg import PointCloud
from pcseg.preprocessing import transforms as T
from tests.preprocessing.test_heights import heights_of


@pytest.fixture(scope="module")
def field():
    pos = np.random.default_rng(0).uniform(0, (60, 60, 0), (5000, 3))
    return PointCloud(pos, dict(heights=np.zeros((len(pos), 3), np.float32)))


@pytest.mark.parametrize("seed", range(4))
def test_noise_lifts_heights_as_it_does_in_a_noisy_scene(field, seed):
    noisy = T.ScannerNoise(probability=1)(field, np.random.default_rng(seed))
    sigma, real = noisy.pos[:, 2].std(), heights_of(noisy.pos)
    assert 0 < sigma < 0.52 and not field.fields["heights"].any()
    assert np.abs(noisy.fields["heights"] - real).mean() < sigma
    assert real.mean() > sigma  # so heights that were left at 0 would fail


def test_a_slope_keeps_walls_upright_and_has_ledges_as_often_as_it_is_steep(field):
    rng, gradients, has_ledge = np.random.default_rng(0), [], []
    for _ in range(300):
        sloped = T.RandomSlope(probability=1)(field, rng)
        assert np.array_equal(sloped.pos[:, :2], field.pos[:, :2])
        assert not sloped.fields["heights"][:, :2].any()
        gradients.append(np.linalg.lstsq(field.pos[:9, :2], sloped.pos[:9, 2], rcond=None)[0])
        has_ledge.append(sloped.fields["heights"].any())
    steepness = np.linalg.norm(gradients, axis=1)
    assert np.std(gradients) == pytest.approx(0.3, rel=0.1)
    for some in (steepness < 0.3, steepness > 0.45):
        assert np.mean(has_ledge, where=some) == pytest.approx(steepness[some].mean(), abs=0.12)


def test_floating_noise_fills_the_box_and_has_its_own_heights_and_no_labels(field):
    pos = np.vstack([field.pos, np.add(field.pos, (0, 0, 30))])
    fields = dict(heights=np.float32(pos[:, 2:].repeat(3, 1)), label=np.ones(len(pos), int))
    room, rng = PointCloud(pos, fields), np.random.default_rng(0)
    clouds = [T.FloatingNoise(probability=1)(room, rng) for _ in range(40)]
    for cloud in clouds:
        assert np.array_equal(cloud.pos[: len(room)], room.pos)
        assert np.array_equal(cloud.fields["label"] == -1, np.arange(len(cloud)) >= len(room))
        assert np.allclose(cloud.fields["heights"], cloud.pos[:, 2:], atol=1e-4)
    noise = np.vstack([cloud.pos[len(room) :] for cloud in clouds]) / (60, 60, 30)
    assert len(noise) / len(clouds) / len(room) == pytest.approx(0.15 / 2, rel=0.25)
    assert np.allclose(np.quantile(noise, [0.1, 0.5, 0.9], 0).T, [0.1, 0.5, 0.9], atol=0.02)


def test_a_slope_without_ledges_leaves_the_heights(field):
    slope, rng = T.RandomSlope(sigma=5, probability=1, ledges=False), np.random.default_rng(0)
    assert not any(slope(field, rng).fields["heights"].any() for _ in range(10))
