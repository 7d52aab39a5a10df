"""Each page's commands run in order, on small data and for one epoch."""

import itertools
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from pcseg.cli.main import COMMANDS, main
from pcseg.io import read
from pcseg.viewer.app import make_app
from tests.engine.toys import child_env, toy_config
from tests.manual.pages import PAGES, blocks
from tests.viewer.tab import Tab, box

NOT_RUN_HERE = (
    "make ",  # `.ci/run` calls make, and the demo's config is trained through the example
    "source ",
    "pip ",
    "python benchmarks/",  # needs the peers, and a quiet machine
    "python examples/onnx_label.py",  # tests/export runs it
    "tools/dist_",  # tests/engine/test_distributed.py runs these two
    "GPUS=16 tools/slurm.sh",
    "dask ",  # tests/survey starts a cluster of its own, and labels surveys with and without it
    "pcseg predict work_dirs/my /data/survey",
)
BRIEFLY = {"train": ["--epochs", "1"], "sixfold": ["--epochs", "1"], "reproduce": ["--epochs", "1"]}
# What a page takes the reader to have done.
BEFORE = {
    "docs/export.md": [
        "pcseg init my_scans --out my.py --ignore 0",
        "pcseg train my.py --cfg-options model.backbone.widths=[8] model.backbone.depths=[1] "
        "model.head.widths=[[8]]",  # tracing takes its time for each layer
    ],
    "docs/labelling.md": ["pcseg init my_scans --out my.py --ignore 0", "pcseg train my.py"],
    "docs/experiments.md": [
        "pcseg train pcseg::srn/srn_pn2_modelnet40.py",
        "pcseg train pcseg::interpcnn/interpcnn_modelnet40.py",
        "pcseg train pcseg::interpcnn/interpcnn_shapenet.py",
    ],
}
# What a page's commands must leave behind.
AFTER = {
    "README.md": ["labelled/new_scan.laz", "work_dirs/srn_pn2_shapenet/metrics.json"],
    "docs/configs.md": ["work_dirs/gated_neck_demo/metrics.json"],
    "docs/distributed.md": ["run/epoch_1.pth"],
    "docs/experiments.md": [
        "work_dirs/reproduce/shapenet-fast.md",
        "work_dirs/reproduce/srn-1.md",
        "work_dirs/reproduce/srn-4.md",
        "work_dirs/reproduce/interpcnn_s3dis_sixfold_*/metrics.json",
        "work_dirs/srn_pn2_modelnet40/transfer/metrics.json",
        "work_dirs/srn_pn2_modelnet40/tsne.png",
        "work_dirs/srn_pn2_modelnet40/relations.png",
        "work_dirs/interpcnn_modelnet40/activations.png",
        "worst.png",
    ],
    "docs/export.md": ["my.onnx"],
    "docs/labelling.md": ["labelled/north.pcd", "shown/extra.ply.png", "scores.json"],
    "docs/own-data.md": ["labelled/new_scan.laz", "work_dirs/my/browse/*.png"],
    "docs/results.md": ["work_dirs/reproduce/sparsity.png", "amp/shapenet-fast.json"],
    "docs/training.md": ["work_dirs/srn_pn2_shapenet/metrics.json"],
}


def commands_of(page):
    lines = "".join(blocks(page, "bash")).replace("\\\n", "").splitlines()
    return [line for line in lines if line and not line.startswith(NOT_RUN_HERE)]


def shortened(words):
    """A command's words, with flags that only make it do less."""
    command = words[0]
    words = [*words, *BRIEFLY.get(command, ())]
    if command == "reproduce" and "--seeds" not in words:
        words += ["--seeds", "0"]
    if command == "train" and words[1] == "my.py":
        words += ["--cfg-options", "dataset.blocks_per_epoch=8"]
    if command == "train" and words[1].endswith("_demo.py"):
        words += ["--cfg-options", "dataset.num_shapes=10", "dataset.shape_points=128"]
    if words[:2] == ["analyze", "cost"]:
        words += ["--repeats", "1", "--batch-size", "2"]
    return words


def run(line):
    if script := re.match(r"python tools/(\w+)\.py configs/", line):  # the same, from a checkout
        line = f"pcseg {script[1]} {Path(__file__).parents[2]}/configs/{line[script.end() :]}"
    words = shlex.split(line, comments=True)
    start = words.index("pcseg") + 1
    if start == 1:
        assert main(shortened(words[1:])) == 0, line
        return
    # Variables and launchers need a process of their own.
    variables = [word.split("=") for word in itertools.takewhile(lambda w: "=" in w, words)]
    program, *arguments = [*words[len(variables) : start], *shortened(words[start:])]
    config = toy_config(Path.cwd() / "run.py")
    arguments = [config if word == "CONFIG" else word for word in arguments]
    result = subprocess.run(
        [Path(sys.executable).with_name(program), *arguments],
        env=child_env(GLOO_SOCKET_IFNAME="lo", **dict(variables)),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr


def paint_and_save(session, *_, **__):
    """What the reader does in the page, if the scan is a raw one."""
    tab = Tab(client=make_app(session, "token").test_client())
    if not tab.scan["fields"]:
        for name, left in (("ground", 0), ("building", 10)):
            tab.paint(tab.add(name), box(left, 0, left + 5, 20, corner=(0, 0)))
        tab.save()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Triton and the interface lo")
@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)])
def test_commands_run(page, reader, monkeypatch):
    monkeypatch.setattr("pcseg.cli.env.TIMED_CLOUDS", [64, 64])
    monkeypatch.setattr("pcseg.viewer.server.serve", paint_and_save)
    for line in [*BEFORE.get(page, ()), *commands_of(page)]:
        run(line)
    assert [pattern for pattern in AFTER.get(page, ()) if not any(reader.glob(pattern))] == []
    for labelled in reader.glob("labelled/[!.]*"):
        assert set(read(labelled).fields["prediction"]) <= {0, 2, 6, 65}


def test_the_manual_shows_every_command():
    lines = [line.split() for page in PAGES for line in commands_of(page)]
    assert {words[1] for words in lines if words[0] == "pcseg"} == set(COMMANDS)
