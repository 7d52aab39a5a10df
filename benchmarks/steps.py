"""pcseg's models, with a batch each, for the benchmarks that look inside a step."""

import functools
from collections.abc import Callable

import torch
from mmengine import Config
from models import CASES as SHAPE_CASES
from torch import Tensor

from pcseg import PointBatch, init_model
from pcseg.registry import MODELS

CASES = [*SHAPE_CASES, "dela"]
CROP, TILE = 5000, 200_000  # points, as the default scene model trains and labels


def terrain(points: int) -> Tensor:
    """(N, 3) about one voxel apart: rolling ground, with a third of the points in a layer above."""
    xy = torch.rand(points, 2) * (points * 2 / 3) ** 0.5
    above = torch.where(torch.arange(points) % 3 == 0, 8 + 4 * torch.rand(points), 0)
    return torch.cat([xy, (3 * (xy / 20).sin().sum(1) + above)[:, None]], 1)


def steps(
    case: str, shapes: Tensor, alone: bool = False, compiled: bool = False
) -> dict[str, Callable[[], None]]:
    """A training step and inference, on `shapes` (16, 2048, 3) or one of them.

    The scene model gets eight crops, or one tile.
    """
    torch.manual_seed(0)
    if case == "dela":
        config = Config.fromfile("pcseg::_base_/models/dela_slim_scene.py")
        model = MODELS.build(dict(config.model, num_classes=8, in_channels=3))
        pos = terrain(TILE)[None] if alone else torch.stack([terrain(CROP) for _ in range(8)])
        batch = functools.partial(PointBatch.from_dense, pos, torch.randn_like(pos))
    else:
        model = init_model(f"pcseg::{SHAPE_CASES[case][0]}", device="cpu")
        pos = shapes[: 1 if alone else None, : 1024 if case == "interpcnn" else None]
        category = torch.zeros(len(pos), dtype=torch.long)
        batch = functools.partial(PointBatch.from_dense, pos, category=category)
    if compiled:
        model.compile(fullgraph=True)

    def step(training: bool) -> None:
        with torch.set_grad_enabled(training):
            if model.training != training:
                model.train(training)
            logits = model(batch(), mode="tensor")
            if training:
                logits.square().mean().backward()

    return {"training": functools.partial(step, True), "inference": functools.partial(step, False)}
