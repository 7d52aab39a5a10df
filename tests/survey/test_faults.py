"""Damaged tiles, full disks, and runs that are killed."""

import errno
import pickle
import shutil
from unittest.mock import Mock

import numpy as np
import pytest
from tqdm import tqdm

from pcseg import PointCloud, Predictor, io, predict
from pcseg.cli.main import main
from pcseg.errors import PcsegError
from pcseg.inference import progress
from pcseg.inference.survey import planning, scratch, stages, tiles
from pcseg.io import las_writer
from pcseg.preprocessing.bins import BinWriter
from tests.own.data import save
from tests.survey.files import assert_labelled, cut, scratch_in, site, with_options

pytestmark = pytest.mark.usefixtures("small_parts")
CLOUD, SMALL = site(side=48), site(side=36)


@pytest.fixture
def labelled(monkeypatch):
    """The boxes of the tiles that are labelled. The one at the place `stop` is interrupted."""

    class Boxes(list):
        stop = None

    def label_tile(part, target, real=tiles.label_tile):
        if len(boxes) == boxes.stop:
            raise KeyboardInterrupt
        real(part, target)
        boxes.append(part.box.tolist())

    boxes = Boxes()
    monkeypatch.setattr(tiles, "label_tile", label_tile)
    return boxes


@pytest.fixture
def finer(model, tmp_path):
    crop = dict(type="NearestPoints", tile_points=2000, margin=4)
    return with_options(model, tmp_path / "finer.pth", crop=crop)


def interrupt(labelled, *arguments):
    labelled.stop = 2
    with pytest.raises(KeyboardInterrupt):
        predict(*arguments, workers=0)
    labelled.stop = None


def test_a_damaged_tile_is_named_and_the_others_are_one_survey(model, tmp_path, capsys):
    rows_of = cut(CLOUD, tmp_path / "tiles", suffixes=(".laz",), crs="EPSG:2154")
    bad, *good = rows_of
    bad.write_bytes(bad.read_bytes()[:-3000])
    (tmp_path / "tiles/empty.laz").touch()
    deleted = PointCloud(CLOUD.pos[:9], {"withheld": np.ones(9, np.uint8)})
    save(tmp_path / "tiles/withheld.ply", deleted)
    out = tmp_path / "out"
    assert main(["predict", str(model), str(bad.parent), "--out", str(out)]) == 1
    title, first, second = capsys.readouterr().err.strip().splitlines()[-3:]
    assert "2 of 6" in title and "0.laz" in first and "empty.laz" in second
    assert set(io.read(out / "withheld.ply").fields["prediction"]) == {-1}
    rest = PointCloud.cat([io.read(path) for path in good])
    found = np.concatenate([io.read(out / path.name).fields["confidence"] for path in good])
    np.testing.assert_allclose(found, Predictor(model)(rest).confidence, atol=1e-5)
    assert not scratch_in(out)


@pytest.mark.parametrize("cloud", [CLOUD, site(side=200, density=0.1)], ids=["dense", "sparse"])
def test_too_little_space_is_refused_with_an_amount_that_is_enough(
    model, tmp_path, monkeypatch, cloud
):
    path, usage = save(tmp_path / "a.ply", cloud), shutil.disk_usage(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(PcsegError, match="--scratch") as refusal:
        patch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
        patch.setattr(io, "read_chunks", None)  # before any point is read
        predict(model, path, tmp_path / "out", scratch=tmp_path / "disk")
    assert not list(tmp_path.glob("disk/*"))
    used, write = [], stages._write

    def measure_and_write(*arguments):
        used.append(sum(file.stat().st_size for file in tmp_path.glob("disk/**/*.bins")))
        return write(*arguments)

    monkeypatch.setattr(stages, "_write", measure_and_write)
    predict(model, path, tmp_path / "out", scratch=tmp_path / "disk", scale=1)
    needed = float(str(refusal.value).split()[2]) * 1e9 - path.stat().st_size - 8 * len(cloud)
    assert used[0] < needed < 3 * used[0]


def test_too_little_space_for_the_outputs_on_another_disk_is_refused(tmp_path, monkeypatch):
    out, usage = Mock(stat=lambda: Mock(st_dev=-1)), shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=10**9))
    scratch.require_space(tmp_path, 9 * 10**8, out, 9 * 10**8)
    with pytest.raises(PcsegError, match="outputs need 2 GB"):
        scratch.require_space(tmp_path, 1, out, 2 * 10**9)


@pytest.mark.parametrize(
    ("writer", "message"),
    [((las_writer, "write"), "No space"), ((BinWriter, "_write"), "is full.*--scratch")],
    ids=["outputs", "scratch"],
)
def test_a_full_disk_loses_no_work(finer, tmp_path, labelled, monkeypatch, writer, message):
    path, out = save(tmp_path / "a.laz", SMALL), tmp_path / "out"
    with monkeypatch.context() as patch, pytest.raises(PcsegError, match=message):
        patch.setattr(*writer, Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        predict(finer, path, out)
    assert scratch_in(out)
    assert_labelled(predict(finer, path, out), {path: slice(None)}, Predictor(finer)(path))
    assert len(labelled) == len({str(box) for box in labelled}) and not scratch_in(out)


def test_damaged_scratch_files_are_made_again(finer, tmp_path, labelled):
    path, out = save(tmp_path / "a.ply", SMALL), tmp_path / "out"
    interrupt(labelled, finer, path, out)
    next(out.glob(".*/points/0.bins")).unlink()
    next(out.glob(".*/*/voxels/0.bins")).write_bytes(b"")
    for result in out.glob(".*/*/labels/0.done"):
        result.write_bytes(result.read_bytes()[:-3])
    assert_labelled(predict(finer, path, out), {path: slice(None)}, Predictor(finer)(SMALL))
    assert labelled.count(labelled[0]) == 2 and labelled.count(labelled[1]) == 1


def test_an_interrupted_file_goes_on_with_the_missing_tiles(finer, tmp_path, labelled, monkeypatch):
    path, out = save(tmp_path / "a.ply", CLOUD), tmp_path / "out"
    interrupt(labelled, finer, path, out)
    assert scratch_in(out) and not (out / "a.ply").exists()
    monkeypatch.setattr(tiles, "thin_region", lambda *_, **__: pytest.fail("thinned again"))
    assert_labelled(predict(finer, path, out), {path: slice(None)}, Predictor(finer)(CLOUD))
    assert len(labelled) == len({str(box) for box in labelled}) > 4
    assert not scratch_in(out)


@pytest.mark.parametrize("change", ["input", "model"])
def test_stale_tiles_are_not_used(finer, tmp_path, labelled, change):
    cloud, out = CLOUD.select(np.arange(5000)), tmp_path / "out"
    interrupt(labelled, finer, path := save(tmp_path / "a.ply", cloud), out)
    if change == "input":
        cloud.fields["intensity"] = cloud.fields["intensity"][::-1]
        save(path, cloud)
    else:
        with_options(finer, finer, signals=["nir"])
    assert_labelled(predict(finer, path, out), {path: slice(None)}, Predictor(finer)(cloud))
    assert not scratch_in(out)


def test_finished_files_stay_until_a_neighbour_changes(
    finer, tmp_path, labelled, capsys, monkeypatch
):
    rows_of, out = cut(CLOUD, tmp_path / "tiles"), tmp_path / "out"
    first, *_, last = rows_of
    outputs, all_tiles = predict(finer, rows_of, out), len(labelled)
    with monkeypatch.context() as patch:
        patch.setattr(BinWriter, "add", None)
        patch.setattr(planning, "require_space", None)
        predict(finer, rows_of, out)
    assert capsys.readouterr().out.count("labelled before") == 4
    outputs[first].unlink()
    assert_labelled(predict(finer, rows_of, out), rows_of, Predictor(finer)(CLOUD))
    assert len(labelled) < 2 * all_tiles and capsys.readouterr().out.count("labelled before") == 3
    del rows_of[last]
    predict(finer, rows_of, out)
    assert "labelled before" not in capsys.readouterr().out


def test_an_input_that_changes_meanwhile_gets_no_labels(model, tmp_path, monkeypatch):
    path, write = save(tmp_path / "a.ply", CLOUD), stages._write
    monkeypatch.setattr(stages, "_write", lambda *a: save(path, site(6, 48)) and write(*a))
    with pytest.raises(PcsegError, match="changed while"):
        predict(model, path, tmp_path / "out")


def test_a_scratch_folder_is_one_runs_alone_and_runs_no_code(tmp_path):
    with scratch.run_folder(tmp_path, "one", [tmp_path / "a"]) as folder:
        with (
            pytest.raises(PcsegError, match="Another run"),
            scratch.run_folder(tmp_path, "one", []),
        ):
            pass
        with scratch.run_folder(tmp_path, "two", [tmp_path / "a"]):
            assert folder.exists()
        (folder / "result").write_bytes(pickle.dumps((None, print)))
        assert scratch.saved_result(folder / "result", list) == []


def test_one_bar_fills_over_all_files_and_a_resumed_one_counts_what_is_missing(
    finer, tmp_path, labelled, monkeypatch
):
    bars = []

    def bar(**options):
        bars.append(tqdm(**options))
        return bars[-1]

    monkeypatch.setattr(progress, "tqdm", bar)
    cut(CLOUD, tmp_path / "tiles", suffixes=(".laz",), crs="EPSG:2154")
    predict(finer, tmp_path / "tiles", tmp_path / "whole", workers=0)
    labelled.clear()
    interrupt(labelled, finer, tmp_path / "tiles", tmp_path / "out")
    predict(finer, tmp_path / "tiles", tmp_path / "out", workers=0)
    whole, stopped, resumed = bars
    assert whole.n == pytest.approx(len(CLOUD)) and whole.total == pytest.approx(len(CLOUD))
    assert 0 < stopped.n < len(CLOUD)
    assert resumed.n == pytest.approx(resumed.total) and resumed.total < 0.9 * len(CLOUD)
