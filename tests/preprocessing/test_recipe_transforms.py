"""The transforms of the scene recipes, each against a plain computation of its definition."""

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import uniform_filter
from scipy.spatial.distance import cdist

from pcseg.datasets import S3DIS
from pcseg.errors import PcsegError
from pcseg.preprocessing import transforms as T
from pcseg.structures import PointCloud


def seeded(seed=0):
    return np.random.default_rng(seed)


@pytest.fixture
def cloud():
    """Far from the origin, with dull colours and a constant blue."""
    rng = seeded(9)
    colour = np.float32(rng.uniform((0.2, 0.4, 0.99), (0.6, 0.5, 0.99), (400, 3)))
    fields = dict(colour=colour, normal=np.ones((400, 3), np.float32), label=np.arange(400))
    return PointCloud(rng.uniform(0, (3, 2, 1), (400, 3)) + 5e6, fields)


def test_elastic_distortion_is_blurred_noise_interpolated(cloud):
    rng, pos = seeded(), cloud.pos
    rng.random()
    for cell, magnitude in [(0.2, 0.4), (0.8, 1.6)]:
        nodes = (np.ptp(pos, axis=0) // cell).astype(int) + 3
        noise = np.moveaxis(rng.standard_normal((3, *nodes), np.float32), 0, -1).astype(float)
        for _ in range(2):
            noise = uniform_filter(noise, (3, 3, 3, 1), mode="constant")
        axes = [low + cell * np.arange(-1, n - 1) for low, n in zip(pos.min(0), nodes, strict=True)]
        pos = pos + magnitude * RegularGridInterpolator(axes, noise)(pos)
    assert np.allclose(T.ElasticDistortion()(cloud, seeded()).pos, pos, atol=1e-5, rtol=0)
    assert (pos - cloud.pos).std() > 0.05


def test_elastic_distortion_in_the_wrong_unit_is_refused(cloud):
    with pytest.raises(PcsegError, match=r"cell of 0\.2 is too small"):
        T.ElasticDistortion()(PointCloud(cloud.pos * 1000), seeded())


def test_contrast_blends_with_the_full_stretch(cloud):
    colour, share = cloud.fields["colour"], seeded().random(2)[1]
    stretched = [np.interp(x, (x.min(), x.max()), (0, 1)) for x in colour.T[:2]]
    expected = (1 - share) * colour + share * np.stack([*stretched, colour[:, 2]], 1)
    assert np.allclose(T.ColourContrast(1)(cloud, seeded()).fields["colour"], expected, atol=1e-6)


def test_colour_shift_is_uniform_per_channel_and_clipped(cloud):
    rng, shift = seeded(), T.ColourShift(0.05, 1)
    colours = np.array([shift(cloud, rng).fields["colour"] for _ in range(200)])
    moves = colours - cloud.fields["colour"]
    assert np.allclose(moves, moves[:, :1], atol=1e-6) and colours.max() == 1
    assert np.allclose([moves[..., 0].min(), moves[..., 0].max()], [-0.05, 0.05], atol=0.003)
    assert abs(np.corrcoef(moves[:, 0, :2].T)[0, 1]) < 0.2


def test_colour_noise_is_gaussian_per_point_and_clipped(cloud):
    colour = T.ColourNoise(0.05, 1)(cloud, seeded()).fields["colour"]
    noise = (colour - cloud.fields["colour"])[:, :2]
    assert np.allclose(noise.std(0), 0.05, rtol=0.1) and abs(noise.mean()) < 0.006
    assert colour.max() == 1 and colour.dtype == np.float32


@pytest.mark.parametrize(
    "transform",
    [
        *(kind(probability=0.3) for kind in (T.ColourContrast, T.ColourShift, T.ColourNoise)),
        *(kind(probability=0.3) for kind in (T.DropNormals, T.DropPoints)),
        T.ElasticDistortion([(2, 1)], 0.3),
        T.RandomApply([T.Jitter()], 0.3),
    ],
)
def test_the_rate_is_the_probability(transform, cloud):
    rng = seeded()
    rate = np.mean([transform(cloud, rng) is not cloud for _ in range(300)])
    assert rate == pytest.approx(0.3, abs=0.07)


def test_random_apply_keeps_the_order():
    steps = [dict(type="RandomScale", low=2, high=2), T.ClipPositions((0, 0, -1), (3, 3, 3))]
    assert T.RandomApply(steps, 1)(PointCloud([[1, 2, -3]]), seeded()).pos.tolist() == [[2, 3, -1]]


def test_farthest_points(cloud):
    rows = T.FarthestPoints(40)(cloud, seeded()).fields["label"].tolist()
    distances, expected = cdist(cloud.pos, cloud.pos), rows[:1]
    while len(expected) < 40:
        expected.append(distances[expected].min(0).argmax())
    assert rows == expected
    assert T.FarthestPoints(40)(cloud, seeded(1)).fields["label"][0] != rows[0]
    assert len(T.FarthestPoints(999)(cloud, seeded())) == 400


@pytest.mark.parametrize(
    ("most", "share", "count"), [(50, 0.6, 50), (None, 0.6, 240), (999, 1, 400)]
)
def test_keep_nearest(cloud, most, share, count):
    rows = T.KeepNearest(most, share)(cloud, seeded()).fields["label"]
    balls = np.sort(cdist(cloud.pos, cloud.pos).argsort(1)[:, :count])
    assert (balls == rows).all(1).any()


def test_drop_points(cloud):
    rng = seeded()
    rows = np.array([T.DropPoints(0.2, 1)(cloud, rng).fields["label"] for _ in range(100)])
    assert rows.shape[1] == 320 and (np.diff(rows) > 0).all()
    assert abs(np.bincount(rows.ravel()) - 80).max() < 18


def test_drop_balls(cloud):
    rng = seeded()
    centres = rng.integers(400, size=rng.integers(1, 11))
    expected = np.flatnonzero(cdist(cloud.pos[centres], cloud.pos).min(0) > 0.3)
    assert np.array_equal(T.DropBalls(0.3)(cloud, seeded()).fields["label"], expected)
    assert 0 < len(expected) < 400 == len(T.DropBalls(99)(cloud, seeded()))


def test_uneven_thinning_fades_towards_either_side_and_leaves_a_point():
    line, rng = PointCloud(np.arange(500.0)[:, None] * (1, 0, 0)), seeded()
    kept = [T.UnevenThin(0.4, 1)(line, rng).pos[:, 0] for _ in range(400)]
    assert all((np.diff(x) > 0).all() for x in kept)
    is_rising = np.array([x.mean() > 249.5 for x in kept])
    assert is_rising.mean() == pytest.approx(0.5, abs=0.08)
    ranks = np.concatenate([x if up else 499 - x for x, up in zip(kept, is_rising, strict=True)])
    shares = np.histogram(ranks, 5, (0, 500))[0] / (100 * len(kept))
    assert shares[0] < 0.15 and (np.diff(shares) > 0).all() and shares[-1] > 0.98
    # On average 0.2 is missing, and half of the rest fades from 0 to 1.
    assert shares.mean() == pytest.approx(1 - 0.2 - 0.8 / 4, abs=0.025)
    assert all(len(T.UnevenThin(0.99, 1)(line.select([0]), rng)) == 1 for _ in range(20))
    with pytest.raises(PcsegError, match="missing"):
        T.UnevenThin(missing=1)


def test_light_changes_exposure_and_gamma_and_leaves_black_and_unknown():
    greys = np.float32([0, 0.01, 0.02, 0.04, 1, np.nan])
    cloud = PointCloud(np.zeros((6, 3)), dict(colour=2 * greys[:, None].repeat(3, 1) - 1))
    jitter, rng = T.JitterSignals(colour=0, light=0.1), seeded()
    lit = np.array([jitter(cloud, rng).fields["colour"][:, 0] for _ in range(500)]) / 2 + 0.5
    assert not lit[:, 0].any() and lit[:, 4].max() == 1 and np.isnan(lit[:, 5]).all()
    gamma, exposure = np.polyfit(np.log(greys[1:4]), np.log(lit[:, 1:4].T), 1)
    assert [abs(np.log(gamma)).mean(), abs(exposure).mean()] == pytest.approx([0.1, 0.1], rel=0.15)


def test_normals_are_dropped_whole(cloud):
    assert not T.DropNormals(1)(cloud, seeded()).fields["normal"].any()


def test_elevation_outlasts_normalising_and_shifts_as_a_whole():
    cloud, rng = PointCloud([[0, 5, 0], [9, 7, 0]]), seeded()
    assert T.UnitBall()(T.Elevation()(cloud, rng), rng).fields["elevation"].tolist() == [[0], [2]]
    shifted = np.hstack([T.Elevation("x", 0.8)(cloud, rng).fields["elevation"] for _ in range(200)])
    assert np.allclose(np.diff(shifted, axis=0), 9)
    assert np.allclose([shifted[0].min(), shifted[0].max()], [-0.8, 0.8], atol=0.03)


@pytest.mark.parametrize(
    "step", [T.DropColour(), T.DropNormals(), T.RandomApply([T.ColourContrast()])]
)
def test_a_change_of_a_feature_is_refused_for_a_signal(step):
    S3DIS(features=["colour", "normal"], augment=[step])
    with pytest.raises(PcsegError, match="is a signal here"):
        S3DIS(signals=["colour", "normal"], augment=[step])


@pytest.mark.parametrize(("feature", "signal"), [("colour", "normal"), ("intensity", "colour")])
def test_a_change_of_signals_spares_a_feature_of_a_signals_name(cloud, feature, signal):
    drop = dict(type="RandomApply", transforms=[dict(type="DropSignals", probability=1)])
    augment = [dict(type="JitterSignals"), dict(drop, probability=1)]
    dataset = S3DIS(features=[feature], signals=[signal], shuffle=False, augment=augment)
    given = PointCloud(cloud.pos, dict.fromkeys([feature, signal], cloud.fields["colour"]))
    fields = dataset.preprocessor.for_training(given, "room", seeded()).fields
    assert np.array_equal(fields[feature], given.fields[feature])
    assert np.isnan(fields[signal]).all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ElasticDistortion", dict(fields=(0.2, 0.4))),
        ("ElasticDistortion", dict(fields=[(0, 1)])),
        ("KeepNearest", dict(share=60)),
        ("DropPoints", dict(share=1)),
        ("ClipPositions", dict(low=(1, 1, 1), high=(2, 2, 0))),
    ],
)
def test_bad_options_are_refused(name, options):
    with pytest.raises(PcsegError):
        getattr(T, name)(**options)
