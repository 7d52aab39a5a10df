"""Train every backbone on rooms under one recipe, for the same CPU time, and score it.

    OMP_NUM_THREADS=1 python benchmarks/equal_time.py data/rooms --minutes 3 --out equal_time

The data's `train` and `test` folders hold S3DIS rooms as arrays of x, y, z, colour and label. A few
trial steps tell how many fit the time. Rows that `--out` already holds are not run again.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from mmengine.hooks import Hook

from pcseg import init_model
from pcseg.datasets.s3dis import CLASSES
from pcseg.engine import TrainFlags, load_config, run_test, run_training
from pcseg.registry import HOOKS

VOXEL, BATCH, CROP_POINTS, TRIAL_STEPS = 0.05, 4, 4096, 7


class Network(NamedTuple):
    """A config in `_base_/models`. One in metres sees absolute positions, so crops score it."""

    base: str
    is_in_metres: bool = False


NETWORKS = {
    "PointNet": Network("pointnet_scene", is_in_metres=True),
    "PointNet++": Network("pn2_ssg_scene", is_in_metres=True),
    "DGCNN": Network("dgcnn_scene", is_in_metres=True),
    "InterpCNN": Network("interpcnn_seg", is_in_metres=True),
    "PointNeXt-B": Network("pointnext_b_scene"),
    "DeLA": Network("dela_scene"),
    "Slim DeLA": Network("dela_slim_scene"),
    "Sparse U-Net": Network("spunet_scene"),
    "Slim sparse U-Net": Network("spunet_slim_scene"),
    "Point Transformer V3": Network("ptv3_scene"),
    "Slim Point Transformer V3": Network("ptv3_slim_scene"),
}


@HOOKS.register_module()
class CpuClock(Hook):
    """Notes the process's CPU time after each step of the latest run."""

    times: list[float]

    def before_train(self, runner):
        CpuClock.times = []

    def after_train_iter(self, runner, **_):
        CpuClock.times.append(time.process_time())


def config(network, root, steps):
    model = load_config(f"pcseg::_base_/models/{network.base}.py")["model"]
    if "search_channels" in model["backbone"]:  # crops have no place in the room to search by
        del model["backbone"]["search_channels"]
    scale, tile_points = (1, None) if network.is_in_metres else (1 / VOXEL, 200_000)
    data = dict(
        type="OwnScenes",
        data_root=str(root),
        columns=["x", "y", "z", "red", "green", "blue", "label"],
        classes=list(enumerate(CLASSES)),
        features=["colour", "heights"],
        scale=scale,
        voxel_size=VOXEL * scale,
        crop=dict(type="NearestPoints", num_points=CROP_POINTS, tile_points=tile_points),
    )
    augment = [dict(type="RandomRotate", axis="z"), dict(type="RandomFlip")]
    train = dict(data, split="train", augment=augment, blocks_per_epoch=steps * BATCH, balance=0.25)
    return load_config("pcseg::_base_/schedules/one_cycle.py") | dict(
        model=dict(model, loss=dict(type="CrossEntropy")),
        train_dataloader=dict(batch_size=BATCH, dataset=train),
        test_dataloader=dict(dataset=dict(data, split="test", test_mode=True)),
        train_cfg=dict(max_epochs=1),
        custom_hooks=[dict(type="CpuClock")],
    )


def train(cfg, folder, norm_batches):
    options = {"default_hooks.batch_norm.batches": norm_batches}
    return run_training(cfg, TrainFlags(work_dir=folder, workers=0, options=options))


def measure(network, root, seconds):
    with tempfile.TemporaryDirectory() as scratch:
        train(config(network, root, TRIAL_STEPS), Path(scratch, "trial"), norm_batches=0)
        steps = round(seconds / statistics.median(np.diff(CpuClock.times)))
        cfg = config(network, root, steps)
        run = train(cfg, Path(scratch, "run"), norm_batches=10)
        spent = np.diff(CpuClock.times).mean() * steps
        size = sum(weight.numel() for weight in init_model(cfg, run).parameters())
        return dict(run_test(cfg, run).scores, steps=steps, seconds=spent, parameters=size)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=float, required=True, help="of CPU time, for each")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--rows", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    lines = ["| Backbone | Parameters | Steps | CPU time | mIoU | Accuracy |", "|---|" + "--:|" * 5]
    for name in args.rows:
        file = args.out / f"{NETWORKS[name].base}_{args.minutes:g}.json"
        if not file.exists():
            file.write_text(json.dumps(measure(NETWORKS[name], args.data, 60 * args.minutes)))
        row = json.loads(file.read_text())
        lines.append(
            f"| {name} | {row['parameters'] / 1e6:.2f}M | {row['steps']} | {row['seconds']:.0f} s "
            f"| {row['miou']:.1f} | {row['oa']:.1f} |"
        )
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
