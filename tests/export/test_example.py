"""With onnxruntime and NumPy alone, the example gives the labels of `pcseg predict`."""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import pcseg
from pcseg import PointCloud, io
from pcseg.cli.main import main
from pcseg.inference import Checkpoint
from pcseg.inference.export.metadata import describe, stored_labelling
from pcseg.inference.labelling import Labelling
from pcseg.preprocessing import PartPreprocessor, ScenePreprocessor
from tests.export.test_files import assert_gives_logits
from tests.manual.pages import ROOT, blocks
from tests.models.building import surfaces
from tests.own.data import save, trained
from tests.scenes import room, town

ALONE = """
import runpy, sys
sys.modules.update(dict.fromkeys(["pcseg", "torch", "scipy", "onnx"]))
sys.argv.pop(0)
runpy.run_module("onnx_label", run_name="__main__")
"""
NARROW = ["backbone.widths=[8,16]", "backbone.depths=[1,0]", "head.widths=[[8],[8]]"]
SCENE = dict(crop=dict(type="NearestPoints", tile_points=1000), voxel_size=1, shuffle=False)
SHAPE = dict(
    pipeline=[dict(type="UnitBall", radius=10), dict(type="SamplePoints", num_points=100)],
    features=["xyz"],
)


@pytest.fixture(autouse=True)
def examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")


@pytest.fixture(scope="module")
def scene_run(tmp_path_factory):
    """A narrow version of the default scene model, with its export."""
    folder = tmp_path_factory.mktemp("town")
    for seed in range(2):
        save(folder / f"data/{seed}.las", town(seed, side=30))
    options = [*(f"model.{option}" for option in NARROW), "train_dataloader.batch_size=1"]
    run = trained(folder, 1, "dataset.blocks_per_epoch=40", *options)
    assert main(["export", str(run), "--out", str(folder / "my.onnx")]) == 0
    return run


def fields_of(cloud):
    return dict(zip("xyz", cloud.pos.T, strict=True)) | cloud.fields


def options_of(preprocessor):
    """Its entry in an export's metadata."""
    checkpoint = SimpleNamespace(metainfo=defaultdict(list))
    return describe(checkpoint, Labelling(preprocessor, [], []))["preprocessing"]


def test_the_default_scene_model_gives_its_logits(scene_run):
    assert_gives_logits(
        scene_run.parent / "my.onnx", Checkpoint(scene_run).model().eval(), scale=16
    )


def test_a_scan_gets_the_labels_of_predict(scene_run, tmp_path):
    fields = fields_of(town(7))
    scan, out = tmp_path / "scan.csv", tmp_path / "labels.txt"
    np.savetxt(scan, np.c_[*fields.values()], "%.3f", ",", header=",".join(fields), comments="")
    command = [
        sys.executable,
        "-c",
        ALONE,
        "onnx_label.py",
        scene_run.parent / "my.onnx",
        scan,
        out,
    ]
    subprocess.run(command, cwd=ROOT / "examples", check=True)
    assert main(["predict", str(scene_run), str(scan), "--out", str(tmp_path / "out")]) == 0
    expected = io.read(tmp_path / "out/scan.csv").fields["prediction"]
    assert len(set(expected)) > 1
    assert (np.loadtxt(out) == expected).mean() > 0.999
    before = scan.read_bytes()
    again = subprocess.run([*command[:-1], scan], cwd=ROOT / "examples", capture_output=True)
    assert b"would be lost" in again.stderr and scan.read_bytes() == before


def test_the_manual_labels_a_las_file(scene_run, monkeypatch):
    monkeypatch.chdir(scene_run.parent)
    save(Path("new_scan.laz"), town(8))
    exec(blocks("docs/export.md", "python")[0], variables := {})
    expected = pcseg.Predictor(scene_run)("new_scan.laz").prediction
    assert (variables["codes"] == expected).mean() > 0.999


@pytest.mark.filterwarnings("ignore:Without")
def test_the_scene_inputs_are_those_of_pcseg(scene_run):
    from onnx_inputs import scene_inputs

    rng, checkpoint = np.random.default_rng(0), Checkpoint(scene_run)
    rough = town(3, side=120, density=1)
    rough.pos[::200, 2] -= rng.uniform(2, 30, len(rough.pos[::200]))  # noise under the ground
    rough.pos[::999, 0] += 150  # and columns with no others around
    count = rng.integers(0, 4, len(rough))
    rough.fields |= dict(number_of_returns=count, return_number=rng.integers(0, count + 1))
    indoors = room(0)
    indoors.fields |= dict(zip(("nx", "ny", "nz"), rng.normal(size=(3, len(indoors))), strict=True))
    signals = ["colour", "normal", "intensity", "returns"]
    labelling = stored_labelling(checkpoint)
    for cloud, scale, up_axis in [(rough, 4, "z"), (rough, 1, "z"), (indoors, 9, "-y")]:
        changes = dict(signals=signals, scale=scale, up_axis=up_axis, typical=None)
        options = labelling.preprocessor.config | changes
        del options["type"]
        preprocessor = ScenePreprocessor(**options)
        pos, feat, voxel_of = scene_inputs(fields_of(cloud), options_of(preprocessor))
        (view,) = preprocessor.sample(cloud, "scan").views
        np.testing.assert_array_equal(voxel_of[view.origins[0].points], view.origins[0].rows)
        np.testing.assert_allclose(feat, view.feat, atol=1e-5)
        np.testing.assert_array_equal(np.float32(pos), view.pos)


@pytest.mark.parametrize("changes", [{}, dict(num_points=70), dict(up_axis="z", tta=True)])
def test_the_shape_views_are_those_of_pcseg(changes):
    from onnx_inputs import shape_views

    pos = surfaces(330).double().numpy()
    cloud = PointCloud(50 * pos + 1000, dict(zip(("nx", "ny", "nz"), pos.T, strict=True)))
    preprocessor = PartPreprocessor(**SHAPE | dict(signals=["normal"]) | changes)
    views = shape_views(fields_of(cloud), options_of(preprocessor), cover=True)
    for (rows, pos, feat), view in zip(views, preprocessor.sample(cloud, "a").views, strict=True):
        np.testing.assert_array_equal(rows, view.origins[0].points)
        np.testing.assert_allclose(np.c_[pos, feat], np.c_[view.pos, view.feat], atol=1e-5)


@pytest.mark.parametrize(
    ("is_scene", "change"),
    [
        (True, dict(tta=True)),
        (True, dict(num_points=100)),
        (True, dict(shuffle=True)),
        (True, dict(crop=dict(type="Blocks"))),
        (True, dict(type="Own")),
        (True, dict(features=["height"])),  # made from z, and not the scan's field of that name
        (False, dict(shuffle=False)),
        (False, dict(type="Own")),
        (False, dict(pipeline=[dict(type="UnitBall")])),
        (False, dict(signals=["warmth"])),
    ],
)
def test_the_example_stops_at_what_it_does_not_follow(is_scene, change):
    from onnx_inputs import scene_inputs, shape_views

    fields = dict(zip(["x", "y", "z", "height"], 9 * np.eye(4), strict=True))
    options = options_of(ScenePreprocessor(**SCENE) if is_scene else PartPreprocessor(**SHAPE))
    with pytest.raises(ValueError, match=rf"differs from them in: {next(iter(change))}\."):
        options |= change
        scene_inputs(fields, options) if is_scene else list(shape_views(fields, options, True))


def test_the_example_reads_other_spellings_and_tells_what_is_missing():
    from onnx_inputs import channels

    options = dict(features=["range"], signals=["returns"], standardise=[])
    fields = dict(X=[0, 0], Range=np.r_[7.0, 8], ReturnNumber=[1, 2], NumberOfReturns=[2, 2])
    assert channels(fields, options, [0, 1], {}).tolist() == [[7, -0.5, 0, 0, 1], [8, 0, 0, 1, 1]]
    with pytest.warns(UserWarning, match="Without intensity"):
        channels(fields, options | dict(signals=["intensity"]), [0], {})
    with pytest.raises(ValueError, match="'range' is not a finite number"):
        channels(fields | dict(Range=np.r_[7, np.nan]), options, [0, 1], {})
    with pytest.raises(ValueError, match="needs 'range', but the scan has: x"):
        channels(dict(x=[0]), options, [0], {})


@pytest.mark.parametrize(("name", "category"), [("srn_part", "plane"), ("pointnet2_cls", None)])
def test_a_shape_gets_the_labels_of_predict(name, category, exported):
    from onnx_label import label

    _, path = exported(name)
    pos = surfaces(330, seed=5).double().numpy()
    cloud = PointCloud(50 * pos + 1000, dict(zip(("nx", "ny", "nz"), pos.T, strict=True)))
    expected = pcseg.Predictor(path.with_suffix(".pth"))(cloud, category).prediction
    assert label(path, fields_of(cloud), category).tolist() == np.atleast_1d(expected).tolist()
    assert not category or len(set(expected)) > 1
