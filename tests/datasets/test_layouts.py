"""Each download layout gives back what was written, and its defects are named."""

import json
import shutil

import h5py
import numpy as np
import pytest
from scipy.spatial import KDTree

from pcseg.datasets import S3DIS, ModelNet40, ScanNetObjects, ShapeNetPart
from pcseg.errors import PcsegError
from pcseg.registry import DATASETS
from tests.datasets import layouts

EVERY_LAYOUT = [(kind, name) for kind, (_, names) in layouts.WRITERS.items() for name in names]


def columns(cloud, *names):
    return np.column_stack([cloud.fields[name] for name in names])


@pytest.mark.parametrize("split", ["train", "test"])
@pytest.mark.parametrize(("kind", "layout"), [x for x in EVERY_LAYOUT if x[1] != "meshes"])
def test_reads_what_was_written(root, kind, layout, split):
    truths = layouts.WRITERS[kind][0](root / "download", layout)[split]
    written = sorted(root.rglob("*"))
    dataset = DATASETS.build(dict(type=kind, data_root=root, split=split, test_mode=True))
    for sample, truth in zip(dataset, truths, strict=True):
        distance, row = KDTree(sample.cloud.pos).query(truth.pos)
        assert len(sample.cloud) == len(truth.pos)
        assert distance.max() < 1e-5
        assert np.array_equal(sample.label[row] if sample.label.ndim else sample.label, truth.label)
        assert sample.category == truth.category
        if truth.colour is not None:
            assert np.array_equal(columns(sample.cloud, "red", "green", "blue")[row], truth.colour)
        if layout in ("normal", "text") or (kind, layout) == ("ModelNet40", "h5"):
            assert np.allclose(columns(sample.cloud, "nx", "ny", "nz")[row], truth.normal)
    assert "NOT the full benchmark" in dataset.protocol
    assert sorted(root.rglob("*")) == written


def test_meshes_are_sampled_by_area_and_stood_y_up(root):
    truths = layouts.write_modelnet(root, "meshes")["train"]
    for sample, truth in zip(ModelNet40(data_root=root, test_mode=True), truths, strict=True):
        sides = np.ptp(sample.cloud.pos, axis=0)
        assert sample.label == truth.label
        assert np.allclose(sides / sides[0], [1, 4, 2], atol=1e-3)
        assert np.linalg.norm(sample.cloud.pos, axis=1).max() == pytest.approx(1)
        facing = abs(columns(sample.cloud, "nx", "ny", "nz")).mean(axis=0)
        assert np.allclose(facing, np.array([8, 2, 4]) / 14, atol=0.02)


@pytest.mark.parametrize("kind", layouts.WRITERS)
def test_missing_dataset_says_where_to_get_it(root, kind):
    dataset = DATASETS.build(dict(type=kind, data_root=root))
    assert json.loads(json.dumps(dataset.metainfo)) == dataset.metainfo
    with pytest.raises(PcsegError, match=r"does not exist.*https://.*Expected"):
        dataset.full_init()
    root.mkdir()
    with pytest.raises(PcsegError, match="no known layout"):
        dataset.full_init()


VICTIMS = [
    ("ShapeNetPart", "points", "train1.pts"),
    ("ShapeNetPart", "points", "train1.seg"),
    ("ShapeNetPart", "normal", "train1.txt"),
    ("ShapeNetPart", "normal", "shuffled_train_file_list.json"),
    ("ShapeNetPart", "h5", "ply_data_train0.h5"),
    ("ModelNet40", "h5", "ply_data_train0.h5"),
    ("ModelNet40", "text", "airplane_0000.txt"),
    ("ModelNet40", "meshes", "xbox_0004.off"),
    ("S3DIS", "annotations", "floor_1.txt"),
    ("S3DIS", "npy", "Area_2_office_1.npy"),
    ("S3DIS", "h5", "ply_data_all_3.h5"),
    ("ScanNetObjects", "scans", "scene0000_00_vh_clean_2.ply"),
    ("ScanNetObjects", "scans", "scene0000_00_vh_clean_2.0.010000.segs.json"),
    ("ScanNetObjects", "scans", "scene0000_00.aggregation.json"),
    ("ScanNetObjects", "h5", "train_0.h5"),
]
DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2].rpartition(b"\n")[0] + b"\n1",
    "zeroed": lambda data: data[:4] + bytes(len(data)),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(("kind", "layout", "name"), VICTIMS)
def test_damaged_file_is_named_before_training(root, kind, layout, name, damage):
    layouts.WRITERS[kind][0](root, layout)
    path = min(root.rglob(name))
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    with pytest.raises(PcsegError, match=name):
        DATASETS.build(dict(type=kind, data_root=root)).full_init()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("nan 0 0 0 0 1 8", "not finite in row 136"),
        ("0 0 0 0 0 1 44", "label 44"),
        ("#N/A 0 0 0 0 1 8", "#N/A"),
    ],
)
def test_bad_value_in_text_is_named(root, row, message):
    layouts.write_shapenet(root, "normal")
    with (root / "02958343" / "train1.txt").open("a") as file:
        file.write(row)
    with pytest.raises(PcsegError, match=f"train1.txt.*{message}"):
        ShapeNetPart(data_root=root).full_init()


@pytest.mark.parametrize(("key", "value"), [("data", np.inf), ("label", 40)])
def test_bad_value_in_h5_is_named(root, key, value):
    layouts.write_modelnet(root)
    with h5py.File(root / "ply_data_train0.h5", "r+") as file:
        file[key][4, 0] = value
    with pytest.raises(PcsegError, match=r"ply_data_train0.h5 \(ply_data_train0/4\)"):
        ModelNet40(data_root=root).full_init()


def test_text_cut_at_the_end_of_a_line_is_named(root):
    layouts.write_modelnet(root, "text")
    path = root / "airplane" / "airplane_0000.txt"
    layouts.write_lines(path, path.read_text().splitlines()[:50])
    with pytest.raises(PcsegError, match=r"airplane_0000\.txt is truncated"):
        ModelNet40(data_root=root).full_init()


@pytest.mark.parametrize(("kind", "layout"), [x for x in EVERY_LAYOUT if "h5" not in x[1]])
def test_text_saved_on_windows_reads_the_same(root, kind, layout):
    layouts.WRITERS[kind][0](root, layout)
    config = dict(type=kind, data_root=root, split="test", test_mode=True)
    before = list(DATASETS.build(config))
    for path in root.rglob("*"):
        if path.suffix in (".txt", ".pts", ".seg", ".json", ".tsv"):
            path.write_bytes((path.read_text() + "\n").replace("\n", "\r\n").encode("utf-8-sig"))
    for old, new in zip(before, DATASETS.build(config), strict=True):
        assert np.array_equal(old.cloud.pos, new.cloud.pos)
        assert np.array_equal(old.label, new.label)


def test_partial_download_is_refused_or_marked(root):
    layouts.write_shapenet(root)
    (root / "02958343" / "points_label" / "test1.seg").unlink()
    with pytest.raises(PcsegError, match=r"Partial download: 2 of the 3.*test1\.seg"):
        ShapeNetPart(data_root=root, split="test").full_init()
    assert "PARTIAL" in ShapeNetPart(data_root=root, split="test", allow_partial=True).protocol


def test_complete_split_carries_no_caveat(root):
    layouts.write_modelnet(root, points=4, shapes=2468)
    assert "NOT" not in ModelNet40(data_root=root, split="test").protocol


def test_shapenet_ids_listed_twice_are_served_once(root):
    layouts.write_shapenet(root)
    path = root / "train_test_split" / "shuffled_train_file_list.json"
    twice = ["shape_data/02958343/test1", "shape_data/02958343/val1"]
    path.write_text(json.dumps(json.loads(path.read_text()) + twice))
    for split, cars in dict(train=["train1"], trainval=["train1", "val1"], test=["test1"]).items():
        names = [x.name for x in ShapeNetPart(data_root=root, split=split, test_mode=True)]
        assert [name[4:] for name in names if name.startswith("Car/")] == cars


def test_shapenet_h5_leaves_test_shapes_out_of_training(root):
    layouts.write_shapenet(root, "h5 re-release")
    shutil.copy(root / "test0.h5", root / "train1.h5")
    assert len(ShapeNetPart(data_root=root)) == 3


def test_s3dis_defects_are_skipped_and_named_in_every_run(root, logged):
    truth = layouts.write_s3dis(root)["test"][0]
    folder = root / "Area_5" / "office_1" / "Annotations"
    lines = (folder / "ceiling_1.txt").read_text().splitlines()
    lines[3], lines[8] = lines[3].replace(" ", "\0", 1), lines[8].replace(".", ".\x10", 1)
    layouts.write_lines(folder / "ceiling_1.txt", lines)
    shutil.copy(folder / "floor_1.txt", folder / "floor_1 (1).txt")
    (folder / "Icon").touch()
    for _ in range(2):
        logged.clear()
        sample = S3DIS(data_root=root, split="test", test_mode=True)[0]
        assert np.allclose(sample.cloud.pos, np.delete(truth.pos, [3, 8], axis=0))
        for words in ("line 4 of", "line 9 of", "ceiling_1.txt", "floor_1 (1).txt", "Icon"):
            assert words in " ".join(logged)


@pytest.mark.parametrize("area", range(1, 7))
def test_any_area_can_be_the_test(root, area):
    layouts.write_s3dis(root, "npy")
    for split, areas in dict(test={area}, train=set(range(1, 7)) - {area}).items():
        dataset = S3DIS(data_root=root, split=split, test_area=area, test_mode=True)
        assert {sample.name for sample in dataset} == {f"Area_{k}_office_1" for k in areas}


def test_s3dis_blocks_say_what_they_are_and_must_be_complete(root):
    layouts.write_s3dis(root, "h5")
    assert "NOT the room protocol" in S3DIS(data_root=root, split="test").protocol
    (root / "ply_data_all_2.h5").unlink()
    with pytest.raises(PcsegError, match="Partial download"):
        S3DIS(data_root=root, split="test").full_init()


def test_scannet_object_annotated_twice_is_served_once(root):
    layouts.write_scannet(root)
    path = next(root.rglob("scene0000_00.aggregation.json"))
    path.write_text(json.dumps(dict(segGroups=json.loads(path.read_text())["segGroups"] * 2)))
    dataset = ScanNetObjects(data_root=root)
    assert len(dataset) == 4
    assert "v2" in dataset.protocol
