"""The downloads in `benchmarks.py` are read as they were written, scored and submitted."""

import json
import pickle
import shutil

import numpy as np
import pytest
import torch

from pcseg import io
from pcseg.datasets import DALES, Pointcept, ScanNet, ScanNet200, ScanObjectNN, SemanticKITTI
from pcseg.engine import ScoreFlags, TrainFlags, load_config, run_test, run_training
from pcseg.errors import PcsegError
from pcseg.evaluation import SemanticKITTIMetric
from pcseg.inference import Predictor
from pcseg.registry import DATASETS, METRICS
from pcseg.structures import PointCloud
from tests.datasets import benchmarks

EVERY_LAYOUT = [(kind, name) for kind, (_, names) in benchmarks.WRITERS.items() for name in names]


def build(kind, root, **options):
    classes = dict(classes=list("abcdefghijklmnopqrstu")) if kind == "Pointcept" else {}
    return DATASETS.build(dict(type=kind, data_root=root, **classes, **options))


@pytest.mark.parametrize(("kind", "layout"), EVERY_LAYOUT)
def test_reads_what_was_written_in_its_order(root, kind, layout):
    written = benchmarks.WRITERS[kind][0](root, layout)
    listing = sorted(root.rglob("*"))
    if "trainval" in DATASETS.get(kind).SPLITS:
        train, place = written["train"], 2 if kind == "SemanticKITTI" else 3  # 08 is before 10
        written["trainval"] = train[:place] + written["val"] + train[place:]
    for split, truths in written.items():
        dataset = pickle.loads(pickle.dumps(build(kind, root, split=split, test_mode=True)))
        for index, truth in zip(range(len(dataset)), truths, strict=True):
            _, _, cloud, shape_class, *_ = dataset.entry(index)
            assert np.allclose(cloud.pos, truth.pos, atol=1e-6, rtol=0)
            assert np.array_equal(cloud.fields.get("label", shape_class), truth.label)
            if truth.colour is not None:
                assert np.allclose(io.colours(cloud), truth.colour / 255)
                assert np.allclose(io.normals(cloud), truth.normal, atol=0.03)
            if truth.intensity is not None:
                assert np.array_equal(cloud.fields["intensity"], truth.intensity)
        assert ("NOT the full benchmark" in dataset.protocol) == (kind != "Pointcept")
    assert sorted(root.rglob("*")) == listing


@pytest.mark.parametrize("kind", benchmarks.WRITERS)
def test_missing_dataset_says_where_to_get_it(root, kind):
    with pytest.raises(PcsegError, match=r"does not exist.*https://.*Expected"):
        build(kind, root).full_init()


VICTIMS = [
    ("ScanObjectNN", "PB_T50_RS", "training_objectdataset_augmentedrot_scale75.h5"),
    ("ScanNet", "scans", "scene0000_00_vh_clean_2.ply"),
    ("ScanNet", "scans", "scene0000_00_vh_clean_2.0.010000.segs.json"),
    ("ScanNet", "scans", "scene0000_00.aggregation.json"),
    ("ScanNet", "scans", "scannetv2-labels.combined.tsv"),
    ("ScanNet", "pointcept", "segment20.npy"),
    ("SemanticKITTI", "sequences", "000001.bin"),
    ("SemanticKITTI", "sequences", "000001.label"),
    ("DALES", "las", "5080_54435.las"),
    ("DALES", "ply", "5080_54435.ply"),
    ("Pointcept", "flat", "segment.npy"),
]


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize(("kind", "layout", "name"), VICTIMS)
def test_cut_file_is_named_before_training(root, kind, layout, name, kept):
    benchmarks.WRITERS[kind][0](root, layout)
    path = min(root.rglob(name))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(PcsegError, match=name):
        build(kind, root).full_init()


@pytest.mark.parametrize(("kind", "layout", "name"), [VICTIMS[i] for i in (1, 3, 5, 6, 7)])
def test_partial_download_is_refused_or_marked(root, kind, layout, name):
    benchmarks.WRITERS[kind][0](root, layout)
    min(root.rglob(name)).unlink()
    with pytest.raises(PcsegError, match=f"Partial download: 2 of the 3 .*{name}"):
        build(kind, root).full_init()
    protocol = build(kind, root, allow_partial=True, test_mode=True).protocol
    assert "train, 2 " in protocol and "PARTIAL" in protocol


def test_scanobjectnn_tells_its_variants_apart(root):
    written = {name: benchmarks.write_scanobjectnn(root, name) for name in benchmarks.SCANOBJECTNN}
    for variant, truth in written.items():
        dataset = ScanObjectNN(data_root=root, variant=variant, split="test")
        assert np.allclose(dataset.entry(0).cloud.pos, truth["test"][0].pos)
        assert f": {variant}, " in dataset.protocol
    assert [dataset.metainfo["classes"][i] for i in (1, 10)] == ["bin", "bed"]  # not by name
    folder = root / "h5_files" / "main_split"
    assert len(ScanObjectNN(data_root=folder, variant="OBJ_BG")) == 3
    with pytest.raises(PcsegError, match="Expected: main_split_nobg/training_objectdataset"):
        ScanObjectNN(data_root=folder, variant="OBJ_ONLY").full_init()
    with pytest.raises(PcsegError, match="Did you mean 'OBJ_BG'"):
        ScanObjectNN(variant="obj_bg")


def test_scanobjectnn_holds_out_no_object_whose_copies_are_trained_on(root):
    benchmarks.write_scanobjectnn(root, "OBJ_BG")
    assert len(ScanObjectNN(data_root=root, variant="OBJ_BG", holdout=0.3)) == 2
    with pytest.raises(PcsegError, match="PB_T50_RS has no fair holdout"):
        ScanObjectNN(data_root=root, holdout=0.3)


@pytest.mark.parametrize("name", ["dela/dela", "pointnext/pointnext_s"])
def test_scanobjectnn_recipes_tell_an_objects_true_height(root, name):
    truth = benchmarks.write_scanobjectnn(root)["test"][0]
    config = load_config(f"pcseg::{name}_scanobjectnn.py")["test_dataloader"]["dataset"]
    preprocessor, pos = DATASETS.build(config).preprocessor, 3 * truth.pos + 5
    (view,) = preprocessor.sample(PointCloud(pos), "object").views
    assert np.allclose(np.sort(view.feat[:, -1]), np.sort(pos[:, 1] - pos[:, 1].min()), atol=1e-5)


def test_scannet_classes_have_the_ids_of_the_label_table():
    coarse, fine = ScanNet(), ScanNet200()
    assert [len(set(d.metainfo["classes"])) for d in (coarse, fine)] == [20, 200]
    for raw, code, nyu40, of_20, of_200 in benchmarks.SCANNET[:4]:
        assert (coarse.codes[of_20], fine.codes[of_200]) == (nyu40, code)
        assert fine.metainfo["classes"][of_200] == raw


def test_scannet_unknown_label_and_wrong_length(root):
    benchmarks.write_scannet(root)
    path = root / "scans/scene0011_00/scene0011_00.aggregation.json"
    path.write_text(path.read_text().replace("pillow", "pilow"))
    with pytest.raises(PcsegError, match=r"aggregation\.json has the label 'pilow'"):
        ScanNet(data_root=root, split="val").full_init()
    path = path.with_name("scene0011_00_vh_clean_2.0.010000.segs.json")
    path.write_text(json.dumps(dict(segIndices=[0] * 161)))
    with pytest.raises(PcsegError, match=r"segs\.json has 161 entries for the 162 vertices"):
        ScanNet(data_root=root, split="val").full_init()


def test_scannet_text_saved_on_windows_reads_the_same(root):
    truth = benchmarks.write_scannet(root)["val"][0]
    for path in root.rglob("*"):
        if path.suffix in (".txt", ".json", ".tsv"):
            path.write_bytes((path.read_text() + "\n").replace("\n", "\r\n").encode("utf-8-sig"))
    dataset = ScanNet(data_root=root, split="val", test_mode=True)
    assert np.array_equal(dataset.entry(0).cloud.fields["label"], truth.label)


@pytest.mark.parametrize(
    ("kind", "layout", "together"),
    [
        ("ScanNet", "scans", {"scene0000_00", "scene0000_01"}),
        ("ScanNet", "pointcept", {"scene0000_00", "scene0000_01"}),
        ("SemanticKITTI", "sequences", {"00/000000", "00/000001"}),
    ],
)
def test_a_holdout_keeps_a_room_or_a_drive_on_one_side(root, kind, layout, together):
    benchmarks.WRITERS[kind][0](root, layout)
    sides = [build(kind, root, holdout=0.3, held_out=side, test_mode=True) for side in (0, 1)]
    assert together in [{side.entry(i).name for i in range(len(side))} for side in sides]


def test_kitti_unknown_label_and_wrong_length(root):
    benchmarks.write_kitti(root)
    dataset, path = SemanticKITTI(data_root=root), next(root.rglob("000001.label"))
    assert "Missing sequences: 01, 02, 03, 04, 05, 06, 07, 09." in dataset.protocol
    for code in (12, 260, 65_535):
        np.r_[[10] * 4, code, [10] * 195].astype("<u4").tofile(path)
        with pytest.raises(PcsegError, match=rf"1\.label has the unknown label {code} at point 5"):
            SemanticKITTI(data_root=root).full_init()
    np.full(201, 10, "<u4").tofile(path)
    with pytest.raises(PcsegError, match=r"000001\.label has 201 labels for 200 points"):
        SemanticKITTI(data_root=root).full_init()


def test_kitti_trains_on_whole_sweeps_without_copying_them(root, cache_dir):
    truths = benchmarks.write_kitti(root, points=2000)["train"]
    dataset = SemanticKITTI(data_root=root, crop=dict(type="SensorFrame"), features=["intensity"])
    for batch, truth in zip((dataset[i] for i in range(len(dataset))), truths, strict=True):
        fed, rows = batch.feat[:, 0].argsort(), truth.intensity.argsort()
        assert np.allclose(batch.pos[fed], truth.pos[rows], atol=1e-5)
        assert torch.equal(batch.label[fed], torch.tensor(truth.label[rows]))
    assert sum(path.stat().st_size for path in cache_dir.rglob("*") if path.is_file()) < 4000


def test_kitti_counts_an_absent_class_as_zero():
    metric = SemanticKITTIMetric()
    metric.dataset_meta = dict(classes=list("abcd"))
    scores = metric.summarise(np.array([[3, 1, 0, 0], [0, 1, 1, 0], [0] * 4, [0] * 4]), [])
    assert scores["miou"] == pytest.approx(100 * (3 / 4 + 1 / 3 + 0 + 0) / 4)
    assert scores["miou_true"] == pytest.approx(100 * (3 / 4 + 1 / 3) / 2)


def test_scannet200_leaves_out_absent_classes_even_if_they_are_predicted():
    metric = METRICS.build(dict(type=ScanNet200.METRIC))
    metric.dataset_meta = dict(classes=list("abcd"))
    scores = metric.summarise(np.array([[3, 1, 0, 0], [0, 1, 1, 0], [0] * 4, [0] * 4]), [])
    assert scores["miou"] == pytest.approx(100 * (3 / 4 + 1 / 3) / 2)
    assert scores["miou_all"] == pytest.approx(100 * (3 / 4 + 1 / 3) / 4)


@pytest.mark.parametrize("label", ["9", "-1", "2.5"])
def test_dales_unknown_label(root, label):
    benchmarks.write_dales(root, "ply")
    path = next(root.rglob("5080_54435.ply"))
    text = path.read_text().replace("int class", "float class")
    path.write_text(f"{text.rpartition(' ')[0]} {label}\n")
    with pytest.raises(PcsegError, match=rf"ply has the unknown label {label} at point 300"):
        DALES(data_root=root).full_init()


def test_pointcept_unknown_label_wrong_length_and_missing_labels(root):
    benchmarks.write_pointcept(root)
    build("Pointcept", root).full_init()
    with pytest.raises(PcsegError, match=r"house_01.* has the label 2, not one of \[0, 1\]"):
        Pointcept(data_root=root, classes=["a", "b"]).full_init()
    np.save(root / "train/house_01/segment.npy", np.zeros(199, int))
    with pytest.raises(PcsegError, match=r"segment\.npy .* 200 points .* shape \(199,\)"):
        build("Pointcept", root).full_init()
    shutil.copytree(root / "test/house_01", root / "val/house_02")
    with pytest.raises(PcsegError, match=r"Partial download.*house_02.segment\.npy"):
        build("Pointcept", root, split="val").full_init()


def trained(name, root, **options):
    """The config, and the folder of a tiny model after one step."""
    config, folder = f"pcseg::dela/dela_slim_{name}.py", root.with_name("run")
    options |= {"model.backbone.widths": (8,) * 5, "visualizer.vis_backends": []}
    return config, run_training(config, TrainFlags(root, folder, 1, options=options, workers=0))


def test_a_model_of_trainval_is_scored_on_val_only_by_request(root):
    benchmarks.write_scannet(root)
    options = {"dataset.blocks_per_epoch": 2, "train_dataloader.dataset.split": "trainval"}
    with pytest.raises(PcsegError, match="has seen val"):
        trained("scannet", root, test_after_training=True, **options)
    config, run = trained("scannet", root, **options)
    with pytest.raises(PcsegError, match="has seen val"):
        run_test(config, run)
    assert run_test(config, run, ScoreFlags(split="val")).scores


def test_scannet_submission(root):
    benchmarks.write_scannet(root)
    config, run = trained("scannet200", root, **{"dataset.blocks_per_epoch": 2})
    assert not run_test(config, run, ScoreFlags(split="test")).scores
    written = sorted(path.name for path in (run / "submission").iterdir())
    assert written == ["scene0707_00.txt", "scene0708_00.txt"]
    cloud = ScanNet(data_root=root, split="test", test_mode=True).entry(1).cloud
    ids = Predictor(run)(cloud).prediction
    assert (run / "submission" / written[1]).read_text() == "".join(f"{i}\n" for i in ids)
    assert len(ids) == 162 and set(ids) <= set(ScanNet200().codes)


def test_kitti_submission_and_score(root):
    benchmarks.write_kitti(root)
    config, run = trained("semantickitti", root)
    run_test(config, run, ScoreFlags(split="test"))
    written = sorted(p.relative_to(run).as_posix() for p in run.glob("submission/**/*.*"))
    places = ["11/predictions/000000.label", "21/predictions/000007.label"]
    assert written == [f"submission/sequences/{place}" for place in places]

    # The submission becomes the truth of a val sweep, so all that is predicted must be right.
    sequences = root / "dataset/sequences"
    shutil.copy(sequences / "21/velodyne/000007.bin", sequences / "08/velodyne/000000.bin")
    shutil.copy(run / written[1], sequences / "08/labels/000000.label")
    codes = set(np.fromfile(run / written[1], "<u4").tolist())
    scores = run_test(config, run).scores
    assert scores["oa"] == 100 and len(codes) < 19
    assert scores["miou"] == pytest.approx(100 * len(codes) / 19)
