import json
import random
from collections import Counter

import numpy as np
import pytest
import torch

from pcseg import PointBatch, PointCloud, init_config, init_model
from pcseg.autoconfig.names import stated_classes, with_names
from pcseg.autoconfig.recipes import RECIPES, scene_schedule
from pcseg.errors import PcsegError
from pcseg.io import colours
from tests.own.data import Setup, cloud_of, part_folders, save, shape, yard


def test_mixed_formats_keep_their_codes_and_counts(root):
    tables = [yard(seed) for seed in range(4)]
    save(root / "train/a.las", cloud_of(tables[0], "classification"))
    save(root / "train/b.ply", cloud_of(tables[1], "scalar_Label"))
    save(root / "train/c.txt", tables[2])
    save(root / "Test/d.csv", cloud_of(tables[3], "Class"))
    save(root / "train/new.ply", cloud_of(yard(5), None))
    (root / "train/README.txt").write_text("Scanned on 2024-05-03 at 12:30:00, in 2 hours.")
    setup = Setup(root)
    assert setup.dataset().codes == [2, 6, 65]
    assert setup.dataset().metainfo["in_channels"] == 7
    for entry, table in zip(setup.entries() + setup.entries("test"), tables, strict=True):
        assert np.array_equal(np.array([2, 6, 65])[entry.cloud.fields["label"]], table[:, 6])
        assert np.allclose(colours(entry.cloud), table[:, 3:6] / 255)
    wires = [int((table[:, 6] == 65).sum()) for table in tables]
    assert setup.report.splitlines()[-1].split() == ["65", "65", str(sum(wires[:3])), str(wires[3])]
    assert "train/new.ply: without labels" in setup.report


def test_every_code_is_a_class_until_it_is_ignored(root):
    table = yard()
    table[:100, 6], table[100:150, 6] = 0, 1
    path = save(root / "tile.laz", cloud_of(table, "classification"))
    names = ["never classified", "unclassified", "ground", "building", "65"]
    assert Setup(path).dataset().metainfo["classes"] == names
    setup = Setup(path, ignore=["0", 1])
    assert setup.dataset().metainfo["classes"] == names[2:]
    entries = setup.entries() + setup.entries("test")
    assert sum((entry.cloud.fields["label"] == -1).sum() for entry in entries) == 150


def test_an_undeclared_code_is_refused_with_its_file(root):
    for seed in range(2):
        save(root / f"{seed}.npy", yard(seed))
    setup = Setup(root)
    save(root / "later.npy", yard(3) + np.eye(7)[6])
    with pytest.raises(PcsegError, match=r"later\.npy.* has the code 3,"):
        setup.dataset().full_init()


def test_a_class_with_nothing_to_train_on_has_a_finite_weight_and_a_warning(root):
    table = yard()
    save(root / "train/a.npy", table[table[:, 6] != 6])
    save(root / "val/b.npy", yard(1))
    setup = Setup(root)
    assert "Warning: '6' has no points to train on." in setup.report
    counts = Counter(table[:, 6])
    weights = [1, 1, pytest.approx((counts[2] / counts[65]) ** 0.25, abs=0.05)]
    assert setup.config["model"]["loss"][0]["class_weight"] == weights
    assert setup.names("test") == ["val/b.npy"]


def test_nothing_like_the_label_is_a_feature(root):
    table, rng = yard(), np.random.default_rng(0)
    label = table[:, 6].astype(np.uint8)
    table[:, 3:6] = label[:, None] * [1, 2, 3]  # painted by class
    leaks = dict.fromkeys(["prediction", "instance", "scalar_Label", "user_data", "foo"], label)
    measured = dict(intensity=rng.integers(0, 60000, 600), reflectance=label * 0.5)
    path = save(root / "a.las", cloud_of(table, synthetic=label == 2, **leaks, **measured))
    setup = Setup(path)
    assert (setup.options["features"], setup.options["signals"]) == (["heights"], ["intensity"])
    assert setup.dataset(augment=[])[0].feat[:, 3].std() == pytest.approx(3**-0.5, abs=0.05)
    for name in ("prediction", "classification", "label", "colour", "foo"):
        with pytest.raises(PcsegError, match=f"'{name}' cannot be an input"):
            Setup(path, features=[name])
    with pytest.raises(PcsegError, match="give the label away"):
        setup.dataset(features=["instance"])
    assert Setup(path, features=[]).dataset().metainfo["in_channels"] == 3


NORMALS = np.random.default_rng(0).normal(size=(600, 3))
NORMALS /= np.linalg.norm(NORMALS, axis=1, keepdims=True)
NOISE = np.random.default_rng(1).integers(0, 256, 600)
XYZ, RGB, LABEL = np.split(yard(), [3, 6], axis=1)


@pytest.mark.parametrize(
    ("columns", "flags", "names"),
    [
        ([XYZ, LABEL], {}, "x y z label"),
        ([XYZ, RGB // 100 * 100, NORMALS, LABEL], {}, "x y z red green blue nx ny nz label"),
        ([XYZ, LABEL, RGB / 255], {}, "x y z label red green blue"),
        ([XYZ, RGB * 256, NORMALS, LABEL], {}, "x y z red green blue nx ny nz label"),
        ([XYZ, NOISE - 300.5, RGB, LABEL], {}, "x y z column_4 red green blue label"),
        ([XYZ, LABEL, NOISE % 9], dict(label_field="column_4"), "x y z label column_5"),
        ([LABEL, XYZ], dict(columns=["Class", "X", "y", "z"]), "label x y z"),
    ],
)
def test_unnamed_columns(root, columns, flags, names):
    setup = Setup(save(root / "a.txt", np.column_stack(columns)), **flags)
    assert setup.options["columns"] == names.split()
    assert setup.points() | setup.points("test") == set(map(tuple, XYZ.tolist()))
    assert setup.dataset().codes == [2, 6, 65]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (np.c_[XYZ, LABEL, NOISE % 9], "column_4, column_5 could be the label.*--label-field"),
        (np.c_[XYZ, NOISE, RGB, LABEL], "start at column 4 or 5.*--columns"),
        (np.c_[XYZ, RGB], "no labels.*--label-field"),
        (cloud_of(yard(), "gt", semantic=NOISE % 3), "'gt' and 'semantic'.*--label-field"),
        (cloud_of(yard(), None, label=NOISE / 7), "must be one whole number or word"),
        (cloud_of(yard(), None, label=NOISE * 0), "two classes or more"),
    ],
)
def test_doubt_names_its_cause_and_writes_nothing(root, content, message):
    with pytest.raises(PcsegError, match=message):
        Setup(save(root / "a.npy", content))
    assert not list(root.glob("*.py"))


def test_damaged_files_and_existing_configs_are_refused(root, tmp_path):
    path = save(root / "a.ply", cloud_of(yard()))
    (tmp_path / "my.py").write_text("mine")
    with pytest.raises(PcsegError, match="exists already"):
        init_config(root, tmp_path / "my.py")
    assert (tmp_path / "my.py").read_text() == "mine"
    (root / "cut.ply").write_bytes(path.read_bytes()[:-50])
    with pytest.raises(PcsegError, match=r"cut\.ply.*truncated"):
        Setup(root)
    (root / "b.csv").write_text("label,x,y,z\nwall,1,-2.5,3\nwall,1,2,3\nwall,1")
    with pytest.raises(PcsegError, match=r"b\.csv: line 4"):  # not passed over like a note
        Setup(root)


@pytest.mark.parametrize(
    ("change", "up"),
    [
        (lambda p: p * 1000, "z"),
        (lambda p: p + np.array([5e5, 5e6, 300]), "z"),
        (lambda p: p[:, [0, 2, 1]] * [1, 1, -1], "y"),
    ],
    ids=["millimetres", "utm", "y up"],
)
def test_the_model_is_fed_the_same_in_any_frame(tmp_path, change, up):
    for seed in range(2):
        table = yard(seed, 2000, 40)
        save(tmp_path / f"plain/{seed}.npy", table)
        save(tmp_path / f"other/{seed}.npy", np.c_[change(table[:, :3]), table[:, 3:]])
    plain, other = Setup(tmp_path / "plain"), Setup(tmp_path / "other")
    assert (plain.options["up_axis"], other.options["up_axis"]) == ("z", up)
    one, two = plain.dataset()[3], other.dataset()[3]
    assert torch.allclose(one.pos, two.pos, atol=1e-3) and torch.equal(one.label, two.label)
    assert torch.allclose(one.feat, two.feat, atol=1e-3)


def test_voxels_follow_the_spacing_of_sparse_scans_and_the_height_of_dense_ones(root):
    for count, side, voxel in [(10_000, 200, 2), (100_000, 6, 9 / 90)]:
        table = yard(0, count, side)
        table[:, 2] = 0 if side > 100 else np.random.default_rng(0).uniform(0, 9.6, count)
        table[:, 0] *= side > 100  # a wall
        setup = Setup(save(root / f"{count}.npy", table))
        assert 1 / setup.options["scale"] == pytest.approx(voxel, rel=0.1)


def test_tasks_follow_from_the_folders(tmp_path):
    setup = Setup(part_folders(tmp_path / "parts"))
    info = setup.dataset().metainfo
    assert info["classes"] == ["Ball bottom", "Ball top", "Rod foot", "Rod tip"]
    assert [set(e.cloud.fields["label"]) for e in setup.entries("test")] == [{0, 1}, {2, 3}]
    (tmp_path / "parts/parts.json").unlink()
    assert Setup(tmp_path / "parts").dataset().metainfo["parts"] == [[0, 1], [2, 3]]
    assert Setup(tmp_path / "parts", task="classification").dataset().task.name == "classification"
    assert Setup(tmp_path / "parts/Rod", task="part").dataset().metainfo["categories"] == ["Rod"]

    for kind in range(40):  # 80 codes in all, in an unnamed column
        for seed in range(2):
            cloud = shape(2 * kind + seed, True, (2 * kind, 2 * kind + 1))
            save(tmp_path / f"many/{kind}/{seed}.npy", np.c_[cloud.pos * 9, cloud.fields["label"]])
    assert sorted(Setup(tmp_path / "many").dataset().codes) == list(range(80))

    for seed, name in enumerate(["Area_1/a", "Area_1/b", "Area_2/a"]):
        save(tmp_path / f"areas/{name}.npy", yard(seed))
    assert Setup(tmp_path / "areas").dataset().task.name == "scene"

    for seed, name in enumerate(["bus/train/1", "bus/test/2", "train/train/3", "train/test/4"]):
        path = save(tmp_path / f"meshes/{name}.off", np.zeros(0))
        path.write_text(f"OFF\n3 1 0\n0 0 0\n1 0 0\n0 {seed + 1} 0\n3 0 1 2\n")
    setup = Setup(tmp_path / "meshes")
    served = [(entry.name, entry.kind, len(entry.cloud)) for entry in setup.entries("test")]
    assert served == [("bus/test/2.off", 0, 10_000), ("train/test/4.off", 1, 10_000)]


def test_any_name_stays_text(tmp_path):
    names = ["type", "_delete_", "{{fileDirname}}", "{{$HOME:x}}", '"""\\', "x')#\x1b[2J", "é[a]"]
    root = tmp_path / "{{ fileBasename }}'\n"
    for seed, name in enumerate(names * 2):
        save(root / name / f"{name}{seed}.ply", shape(seed, True, None))
    setup = Setup(root)
    assert setup.dataset().metainfo["classes"] == sorted(names)
    assert [name.split("/")[0] for name in setup.names("test")] == sorted(names)
    assert "\x1b" not in setup.report

    labels = np.array([*names, ""])[NOISE % 8]
    setup = Setup(save(tmp_path / "words/a.csv", PointCloud(XYZ, {"label": labels})))
    assert setup.dataset().codes == sorted(names)
    label_at = dict(zip(map(tuple, XYZ.tolist()), labels, strict=True))
    cloud = setup.entries()[0].cloud
    found = np.array([*sorted(names), ""])[cloud.fields["label"]]
    assert found.tolist() == [label_at[tuple(row)] for row in cloud.pos.tolist()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("classes.txt", "\ufeffcode;name\r\n\r\n0;floor\r\n1; wall 2\r\n"),
        ("classes.txt", "wall 2: 1\nfloor: 0"),
        ("class_names.csv", "My survey\n\nName;Remarks\nfloor;flat\nwall 2;"),
        ("classes.txt", "# mine\nfloor\nwall 2"),
        ("classes.json", json.dumps({"floor": 0, "wall 2": 1})),
        ("classes.json", json.dumps({"1": "wall 2", "0": "floor"})),
    ],
)
def test_class_names_come_from_a_list(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert with_names({1, 0}, stated_classes(tmp_path), []) == [(0, "floor"), (1, "wall 2")]


def test_a_list_of_names_follows_the_codes_and_names_stay_distinct():
    assert with_names({1, 2, 6}, ["a", "b", "c"], [1]) == [(2, "b"), (6, "c")]
    assert with_names({0, 2}, ["a", "b", "c"], []) == [(0, "a"), (2, "c")]
    assert with_names({1, 2}, {1: "a", 2: "a"}, []) == [(1, "a (1)"), (2, "a (2)")]


def test_fuzzed_class_lists_are_read_or_refused_by_name(tmp_path):
    rng, outcomes = random.Random(0), Counter()
    pieces = [*'{}[]:,"\n -', "1", '"a"', "null", "1e99", "9" * 5000, "\xff", "true"]
    for name in ("classes.txt", "classes.json") * 300:
        path = tmp_path / name
        path.write_text("".join(rng.choices(pieces, k=rng.randrange(6))), "latin-1")
        try:
            outcomes[len(with_names({0, 1}, stated_classes(tmp_path), [])) == 2] += 1
        except PcsegError as error:
            outcomes[name in str(error) and "refused"] += 1
        path.unlink()
    assert outcomes.keys() == {True, "refused"}


def test_longitude_and_latitude_are_refused(root):
    table = yard()
    table[:, :2] = table[:, :2] / 111_000 + [8.5, 47.3]
    save(root / "site.csv", cloud_of(table))
    with pytest.raises(PcsegError, match=r"site\.csv.*degrees"):
        Setup(root)


def test_point_numbers_are_not_taken_for_x(root):
    table = yard()
    save(root / "survey.txt", np.c_[1001 + np.arange(len(table)), table[:, [0, 1, 2, 6]]])
    with pytest.raises(PcsegError, match=r"number the points.*--columns"):
        Setup(root)
    setup = Setup(root, columns=["id", "x", "y", "z", "label"])
    assert setup.points() | setup.points("test") == set(map(tuple, table[:, :3].tolist()))


@pytest.mark.parametrize("task", RECIPES)
def test_a_published_network_takes_what_its_config_feeds_it(root, task):
    if task == "scene":
        for seed in range(2):
            save(root / f"{seed}.ply", cloud_of(yard(seed, count=200)))
    else:
        part_folders(root)
    for name in sorted({"pointnet", "dgcnn", "pointnext", "full_dela"} & set(RECIPES[task])):
        setup = Setup(root, task=task, model=name)
        model, dataset = init_model(setup.config).train(), setup.dataset()
        assert setup.config["model"]["backbone"]["type"].lower() == name.replace("_", "")
        model(PointBatch.cat([dataset[0], dataset[1]]), mode="loss")["loss"].backward()
        assert all(weight.grad.isfinite().all() for weight in model.parameters())


@pytest.mark.parametrize(
    ("has_returns", "label_step", "model", "is_light"),
    [
        (True, 1, None, True),
        (False, 1, None, False),
        (True, 9, None, False),
        (True, 1, "dela", False),
    ],
)
def test_airborne_scans_with_many_labels_get_the_light_model(
    root, has_returns, label_step, model, is_light
):
    for seed in range(2):
        table = yard(seed)
        table[np.arange(len(table)) % label_step > 0, 6] = 0
        count = np.random.default_rng(seed).integers(1, 4, len(table), np.uint8)
        returns = dict(return_number=count // 2 + 1, number_of_returns=count) if has_returns else {}
        save(root / f"{seed}.las", cloud_of(table, "classification", **returns))
    setup = Setup(root, model=model, ignore=[0])
    network, dataset = init_model(setup.config).train(), setup.dataset()
    assert network.levels(dataset[0])[1].neighbours.shape[1] == (12 if is_light else 16)
    assert setup.config["optim_wrapper"]["optimizer"]["type"] == (
        "MuonAdamW" if is_light else "AdamW"
    )
    voxels = setup.options["typical"]["spacing"] * setup.options["scale"]
    assert voxels == pytest.approx(1 / 1.2 if is_light else 1, rel=0.05)  # between two points
    augment = {
        step["type"]: step for step in setup.config["train_dataloader"]["dataset"]["augment"]
    }
    assert not has_returns or augment["RandomSlope"]["ledges"] == (label_step == 1)
    assert ("FloatingNoise" in augment) != has_returns and "ScannerNoise" in augment
    network(PointBatch.cat([dataset[0], dataset[1]]), mode="loss")["loss"].backward()
    assert all(weight.grad.isfinite().all() for weight in network.parameters())


@pytest.mark.parametrize(("model", "steps"), [("dela", 3000), ("light_dela", 4500)])
def test_the_quicker_scene_model_gets_more_steps(model, steps):
    schedule = scene_schedule(RECIPES["scene"][model], voxels=1e9)
    assert schedule.epochs * schedule.steps == steps
