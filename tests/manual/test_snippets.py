"""Each page's Python runs in order, as one program."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from pcseg import init_model
from pcseg.engine import TrainFlags, load_config
from pcseg.engine.checks import check_config
from pcseg.engine.flags import new_run
from pcseg.io import read
from pcseg.registry import DATASETS
from tests.manual.pages import PAGES, blocks
from tests.own.data import cloud_of, save, trained, yard

# What holds of the variables that a page leaves. The other pages have tests of their own.
OUTCOMES = {
    "docs/models.md": lambda v: v["conv"](v["points"], v["centres"]).isfinite().all(),
    "docs/ops.md": lambda v: v["local"].shape == (75, 16, 3) and v["local"].norm(dim=2).max() < 0.2,
    "docs/plugins.md": lambda v: v["model"].head.classifier.in_features == 2 * 32,
    "docs/python.md": lambda v: all(p.grad is not None for p in v["model"].parameters()),
    "docs/training.md": lambda v: set(v["prediction"].label.tolist()) <= set(v["model"].parts[0]),
}
WITH_OWN_TEST = {
    "docs/labelling.md",
    "docs/configs.md",
    "docs/datasets.md",
    "docs/export.md",
    "docs/formats.md",
    "docs/own-data.md",
}
NEEDS_SLURM = {"docs/surveys.md"}


def run(page, **known):
    """The variables that the page's snippets leave."""
    Path("page.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    return runpy.run_path("page.py", known)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page not in WITH_OWN_TEST | NEEDS_SLURM],
)
def test_snippets_run(page, reader):
    assert OUTCOMES[page](run(page))


def test_formats(reader):
    codes = np.arange(600) % 3
    cloud = run("docs/formats.md", codes=codes)["cloud"]
    assert read("labelled/tile.laz").fields["prediction"].tolist() == codes.tolist()
    z = read("tile.laz").pos[:, 2]
    assert np.allclose(read("heights/tile.laz").fields["height"], z - z.min())
    assert cloud.pos.tolist() == np.loadtxt("survey.txt")[:, [2, 1, 3]].tolist()


def test_own_data(reader):
    shutil.copytree("my_scans", "before/data")
    shutil.copytree(trained(reader / "before", 1, "dataset.blocks_per_epoch=8"), "work_dirs/my")
    labels = run("docs/own-data.md")["labels"]
    assert read("labelled/new_scan.laz").fields["prediction"].tolist() == labels.prediction.tolist()
    assert load_config("my.py")["model"]["type"] == "Segmentor"


def test_labelling(reader):
    shutil.copytree("my_scans", "before/data")
    shutil.copytree(trained(reader / "before", 1, "dataset.blocks_per_epoch=8"), "work_dirs/my")
    labels = run("docs/labelling.md")["labels"]
    assert read("labelled/new_scan.laz").fields["prediction"].tolist() == labels.prediction.tolist()


def test_datasets(reader):
    table = yard()
    table[:, 6] = table[:, 2] > 1
    save(reader / "orchards/train/east.ply", cloud_of(table))
    run("docs/datasets.md")
    dataset = DATASETS.build(
        dict(type="Orchards", data_root="orchards", split="train", block_size=99)
    )
    batch = dataset[0]
    assert torch.equal(batch.label == 1, batch.pos[:, 2] > 1) and len(batch.pos) == len(table)


def test_config_snippets_build(reader):
    model, configs = blocks("docs/models.md", "python")[0], blocks("docs/configs.md", "python")
    replaced = '_base_ = "pcseg::srn/srn_pn2_demo.py"\n' + model.replace("(", "(_delete_=True,", 1)
    for i, snippet in enumerate([replaced, *configs]):
        (path := reader / f"config_{i}.py").write_text(snippet, "utf-8")
        for recipe in load_config(path)["recipes"]:
            check_config(new_run(load_config(path), TrainFlags(recipe=recipe)))
        assert len(init_model(path).backbone) == (3 if i else 2)
