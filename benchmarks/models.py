"""Time whole models beside plain PyTorch and PyG, on batches of 16 shapes.

    python benchmarks/models.py [CASE ...] [--shapes FOLDER] [--device cuda] [--rounds N]

The sides take turns, each in a process of its own. A training step is forward and backward.
"""

import argparse
import functools
import importlib.util
import json
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import plain_torch as plain
import torch
from torch import Tensor, nn

# The last is compared with PointNet++ MSG, as in Table 9 of its paper.
CASES: dict[str, tuple[str, Callable[[], nn.Module]]] = {
    "pn2": ("pointnet2/pn2_ssg_shapenet.py", plain.PartSegmenter),
    "msg": ("pointnet2/pn2_msg_shapenet.py", functools.partial(plain.PartSegmenter, plain.MSG)),
    "srn": ("srn/srn_pn2_shapenet.py", functools.partial(plain.PartSegmenter, srn=True)),
    "interpcnn": ("interpcnn/interpcnn_modelnet40.py", plain.Classifier),
}
FIGURES = {"train": "training step, s", "infer": "inference, s", "memory": "peak memory, GB"}
BATCH, POINTS = 16, 2048


def load_shapes(folder: str | None) -> Tensor:
    """(16, 2048, 3) in the unit ball, spread over a ShapeNet Part folder or the demo's shapes."""
    from pcseg.registry import DATASETS

    source = dict(type="DemoShapes", num_shapes=BATCH, shape_points=POINTS)
    if folder:
        source = dict(type="ShapeNetPart", data_root=folder, split="trainval")
    steps = [dict(type="UnitBall"), dict(type="SamplePoints", num_points=POINTS)]
    dataset = DATASETS.build(dict(source, pipeline=steps))
    clouds = [dataset[i * len(dataset) // BATCH].pos for i in range(BATCH)]
    return torch.stack([pos[torch.arange(POINTS) % len(pos)] for pos in clouds])


def build(case: str, side: str, device: str) -> tuple[nn.Module, Callable[..., Tensor]]:
    """A model, and a function from pos (B, N, 3) and category (B,) to its rows of logits."""
    config, make_plain = CASES[case]
    if side in ("pcseg", "amp"):
        from pcseg import PointBatch, init_model

        model = init_model(f"pcseg::{config}", device=device)

        def logits(pos: Tensor, category: Tensor) -> Tensor:
            with torch.autocast(device, enabled=side == "amp"):
                return model(PointBatch.from_dense(pos, category=category), mode="tensor")

        return model, logits
    if side == "pyg":
        from pyg_pointnet2 import PartSegmenter as make_plain
    model = make_plain().to(device)
    return model, lambda *inputs: model(*inputs[: 1 if case == "interpcnn" else 2]).flatten(0, -2)


def measure(case: str, side: str, device: str, shapes: Tensor) -> dict[str, float]:
    model, logits = build(case, side, device)
    pos = shapes[:, : 1024 if case == "interpcnn" else None].to(device)
    category = torch.zeros(BATCH, dtype=torch.long, device=device)

    def step() -> float:
        start = time.perf_counter()
        rows = logits(pos + 1e-3 * torch.randn_like(pos), category)  # nothing can be reused
        if model.training:
            nn.functional.cross_entropy(
                rows, torch.randint(4, (len(rows),), device=device)
            ).backward()
        if device == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter() - start

    result = {}
    for figure in ("train", "infer"):
        with torch.set_grad_enabled(model.train(figure == "train").training):
            times = [step() for _ in range(4 if device == "cpu" else 30)]
        result[figure] = statistics.median(times[1:])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    return result | {
        "memory": (torch.cuda.max_memory_allocated() if device == "cuda" else peak) / 1e9
    }


def table(cases: Sequence[str], folder: str | None, device: str, rounds: int) -> Iterator[str]:
    """The lines of a Markdown table. In brackets: plain PyTorch's figure over this one."""
    has_pyg = all(map(importlib.util.find_spec, ("torch_geometric", "torch_cluster")))
    with TemporaryDirectory() as scratch:
        torch.save(load_shapes(folder), shapes := Path(scratch, "shapes.pt"))
        yield "| Case | Figure | Plain PyTorch | PyG | pcseg | pcseg `--amp` |"
        yield "|---|---|--:|--:|--:|--:|"
        for case in cases:
            sides = ["plain", *["pyg"] * (has_pyg and case == "pn2"), "pcseg", "amp"]
            runs: dict[str, list[dict[str, float]]] = {side: [] for side in sides}
            for side in sides * rounds:
                command = [sys.executable, __file__, case, "--device", device, "--side", side]
                output = subprocess.check_output([*command, "--shapes", shapes])
                runs[side].append(json.loads(output.splitlines()[-1]))
            for figure, title in FIGURES.items():
                of = {s: statistics.median(run[figure] for run in runs[s]) for s in sides}
                cells = [
                    f"{of[side]:.2f} ({of['plain'] / of[side]:.1f}x)" if side in of else ""
                    for side in ("pyg", "pcseg", "amp")
                ]
                yield f"| {case} | {title} | {of['plain']:.2f} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--shapes", help="a ShapeNet Part folder (default: generated shapes)")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--side", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.side:
        print(json.dumps(measure(args.cases[0], args.side, args.device, torch.load(args.shapes))))
        return
    for line in table(args.cases, args.shapes, args.device, args.rounds):
        print(line, flush=True)


if __name__ == "__main__":
    main()
