"""With the defaults of `init`, labels hold on scans that differ from the training data."""

import dataclasses

import numpy as np
import pytest

from benchmarks.robustness import CHANGES, CLEAN, accuracy, as_las, changed
from pcseg import PointCloud, Predictor, io
from pcseg.cli.main import main
from pcseg.errors import PcsegError
from pcseg.inference.frames import check_frame
from tests.own.data import Setup, save, shape, trained
from tests.scenes import room, town

SHORT = ["dataset.crop.num_points=3000", "train_dataloader.dataset.blocks_per_epoch=400"]


def run_on(folder, clouds, name, *options, epochs=1):
    """A briefly trained model, and two files that it has not seen."""
    paths = [
        save(folder / "data" / ("train" if number > 1 else "test") / name.format(number), cloud)
        for number, cloud in enumerate(clouds)
    ]
    return trained(folder, epochs, "default_hooks.batch_norm.batches=12", *options), paths[:2]


@pytest.fixture(scope="module")
def aerial_run(tmp_path_factory):
    towns = (as_las(town(seed), "EPSG:2154") for seed in range(6))
    return run_on(tmp_path_factory.mktemp("aerial"), towns, "{}.laz", *SHORT)


@pytest.fixture(scope="module")
def room_run(tmp_path_factory):
    # After one epoch it cannot yet tell a room without colour from one on its side.
    return run_on(tmp_path_factory.mktemp("rooms"), map(room, range(6)), "{}.ply", *SHORT, epochs=3)


def lollipop(seed):
    """A ball on a stick: parts that their form tells apart, also when some of it is missing."""
    ball, stick = (shape(seed, is_ball, count=1024).pos for is_ball in (True, False))
    pos = np.vstack([0.4 * ball + (0, 1.3, 0), stick])
    return PointCloud(pos, dict(label=np.repeat([0, 1], 1024)))


@pytest.fixture(scope="module")
def shape_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shapes")
    (folder / "data").mkdir()
    (folder / "data/parts.json").write_text('{"Lollipop": ["ball", "stick"]}')
    upright = "train_dataloader.dataset.augment.6.probability=0"
    return run_on(folder, map(lollipop, range(18)), "Lollipop/{}.ply", upright, epochs=20)


@pytest.mark.parametrize(("kind", "name"), [(k, name) for k in CHANGES for name in CHANGES[k]])
def test_a_change_costs_no_more_than_its_limit(kind, name, request):
    run, paths = request.getfixturevalue(f"{kind}_run")
    predictor, change = Predictor(run), CHANGES[kind][name]
    clean, stops = accuracy(predictor, paths, CLEAN)
    assert clean > 93 and not stops
    score, stops = accuracy(predictor, paths, change)
    assert stops == len(paths) or score >= clean - change.limit


@pytest.mark.parametrize(
    ("matrix", "flags", "settled"),
    [
        (np.eye(3) / 0.3048, "--scale 0.3048,", dict(scale=0.3048)),
        (np.eye(3) * 100, "--scale 0.01,", dict(scale=0.01)),
        ([[1, 0, 0], [0, 0, -1], [0, 1, 0]], "--up-axis y,", dict(up_axis="y")),
        ([[1, 0, 0], [0, 0, 1], [0, -1, 0]], "--up-axis=-y,", dict(up_axis="-y")),
    ],
)
def test_the_flag_that_a_stop_names_gives_the_right_labels(room_run, matrix, flags, settled):
    run, (path, _) = room_run
    # Colour alone would tell the classes. The room is too wide to pass for one on its side.
    cloud = PointCloud(io.read(path).pos * (1.5, 1.5, 1))
    other = changed(cloud, cloud.pos @ matrix)
    with pytest.raises(PcsegError, match=flags):
        Predictor(run)(other)
    same = Predictor(run, **settled)(other).prediction == Predictor(run)(cloud).prediction
    assert same.mean() > 0.97
    assert len(Predictor(run, scale=1, up_axis="z")(other).prediction) == len(cloud)


def test_where_sizes_cannot_tell_the_pose_a_clearly_more_familiar_one_stops(room_run):
    run, (path, _) = room_run
    preprocessor, pos = Predictor(run).preprocessor, io.read(path).pos
    pos = pos / np.ptp(pos, axis=0) * (3.4, 3.4, 2.7)  # any side could be a storey's height
    lying = PointCloud(pos[:, [0, 2, 1]] * (1, 1, -1))

    def check(ratio):
        def unfamiliarity(batch):
            return ratio if np.ptp(batch.pos[:, 2].numpy()) < 3 * preprocessor.scale else 1

        check_frame(unfamiliarity, preprocessor, lying, "scan", True, False)

    check(0.8)
    with pytest.raises(PcsegError, match="--up-axis y,"):
        check(0.6)


@pytest.mark.parametrize("seed", range(10, 14))
def test_unusual_scans_in_the_right_frame_are_labelled(room_run, seed):
    cloud, predictor = room(seed), Predictor(room_run[0])
    z = cloud.pos[:, 2]
    for scan in (
        cloud.select(z < 1.2),
        cloud.select(cloud.fields["label"] == 0),
        cloud.select(cloud.pos[:, 1] < 1.5),
        changed(cloud, cloud.pos * (3, 0.5, 1)),
        room(seed, density=10),
        PointCloud(cloud.pos),
    ):
        assert (predictor(scan).index >= 0).all()


def test_each_axis_takes_its_unit_from_the_crs_also_beside_scale(aerial_run):
    run, (path, _) = aerial_run
    cloud = io.read(path)
    expected = Predictor(run)(cloud).prediction
    mixed = as_las(changed(cloud, cloud.pos / (1, 1, 1200 / 3937)), "EPSG:26910+6360")
    feet = as_las(changed(cloud, cloud.pos / 0.3048), "EPSG:2994")
    for scan, scale in [(mixed, None), (mixed, 1), (feet, 0.3048)]:
        assert (Predictor(run, scale=scale)(scan).prediction == expected).mean() > 0.99


def test_withheld_points_come_back_unlabelled_and_change_nothing(aerial_run):
    run, (path, _) = aerial_run
    cloud = io.read(path)
    withheld = cloud.fields["withheld"] = np.arange(len(cloud)) % 7 == 0
    cloud.pos[withheld] -= 30
    labels = Predictor(run)(cloud)
    assert set(labels.prediction[withheld]) == {-1} and not labels.confidence[withheld].any()
    alone = Predictor(run)(cloud.select(~withheld))
    assert np.array_equal(labels.confidence[~withheld], alone.confidence)


def test_strays_and_no_returns_get_a_label_and_cost_nothing(aerial_run):
    run, (path, _) = aerial_run
    cloud = io.read(path)
    cloud.pos[:500], cloud.pos[500] = 0, 1e20
    labels = Predictor(run)(cloud)
    assert labels.index.min() >= 0
    assert (labels.prediction == cloud.fields["classification"])[501:].mean() > 0.93


def test_tiles_give_the_labels_of_the_uncut_scene(aerial_run):
    predictor, cloud = Predictor(aerial_run[0]), town(7, side=120)
    whole = predictor(cloud).prediction
    predictor.preprocessor.cropping.tile_points = 10_000
    assert len(list(predictor.prepare(cloud, None, None).views)) > 4
    assert (predictor(cloud).prediction == whole).mean() > 0.999


def test_fine_tuning_takes_data_with_other_signals(room_run, tmp_path, capsys):
    for seed in range(2):
        cloud = room(seed)
        fields = dict(intensity=cloud.fields["blue"], label=cloud.fields["label"])
        save(tmp_path / f"data/{seed}.ply", PointCloud(cloud.pos, fields))
    assert main(["init", str(tmp_path / "data"), "--out", str(tmp_path / "new.py")]) == 0
    flags = ["--load-from", str(room_run[0]), "--work-dir", str(tmp_path / "run"), "--epochs", "1"]
    options = [SHORT[0], "train_dataloader.dataset.blocks_per_epoch=16"]
    options += ["default_hooks.batch_norm.batches=0", "optim_wrapper.optimizer.lr=1e-5"]
    assert main(["train", str(tmp_path / "new.py"), *flags, "--cfg-options", *options]) == 0
    assert accuracy(Predictor(tmp_path / "run"), [tmp_path / "data/0.ply"], CLEAN)[0] > 88


def test_a_far_sparser_survey_is_labelled(aerial_run):
    cloud = town(8, side=300, density=0.1)
    labels = Predictor(aerial_run[0])(as_las(cloud, "EPSG:2154"))
    assert (labels.prediction == cloud.fields["classification"]).mean() > 0.9


def test_a_file_with_a_crs_is_z_up_and_its_stop_names_the_whole_factor(room_run):
    run, (path, _) = room_run
    cloud, predictor = io.read(path), Predictor(run)
    predictor.preprocessor = dataclasses.replace(predictor.preprocessor, up_axis="y")
    labels = predictor(as_las(cloud, "EPSG:2154"))
    assert (labels.prediction == cloud.fields["label"]).mean() > 0.93
    with pytest.raises(PcsegError, match=r"--scale 1, or --scale 0\.3048 if"):
        predictor(as_las(cloud, "EPSG:2994"))  # in metres, whatever the CRS says


def test_a_file_of_withheld_points_comes_back_unlabelled_and_is_not_trained_on(aerial_run, root):
    deleted = as_las(changed(town(0), withheld=np.ones(8000, np.uint8)), "EPSG:2154")
    assert set(Predictor(aerial_run[0])(deleted).prediction) == {-1}
    for name, cloud in [("train/a", deleted), ("train/b", town(1)), ("test/c", town(2))]:
        save(root / f"{name}.laz", cloud)
    setup = Setup(root)
    assert "a.laz: all points are withheld" in setup.report and setup.names() == ["train/b.laz"]
