"""Models from the shipped bases, and inputs for them."""

from pathlib import Path

import torch
from mmengine import Config

from pcseg import PointBatch
from pcseg.registry import MODELS
from pcseg.structures.point_batch import offsets_of

BASES = Path(__file__).parents[2] / "configs/_base_/models"
PARTS = [list(range(3 * i, 3 * i + 3)) for i in range(15)] + [[45, 46, 47, 48, 49]]
SRN = dict(type="SRN", stages=(0, 1), partners=(32, None))


def build(base, in_channels=0, num_classes=50, parts=None, **overrides):
    config = Config.fromfile(BASES / f"{base}.py")
    config.merge_from_dict({f"model.{key.replace('__', '.')}": v for key, v in overrides.items()})
    sizes = dict(in_channels=in_channels, num_classes=num_classes, parts=parts)
    return MODELS.build(config.model, default_args=sizes)


def surfaces(*shape, seed=0):
    """Points on bumpy ellipsoids, so that some balls are full and some are not."""
    generator = torch.Generator().manual_seed(seed)
    pos = torch.nn.functional.normalize(torch.randn(*shape, 3, generator=generator), dim=-1)
    axes = 0.25 + 0.6 * torch.rand(*shape[:-1], 1, 3, generator=generator)
    return pos * axes + 0.02 * torch.randn(*shape, 3, generator=generator)


def ragged(sizes, channels=0, seed=0):
    pos = torch.cat([surfaces(size, seed=seed + i) for i, size in enumerate(sizes)])
    feat = torch.randn(len(pos), channels, generator=torch.Generator().manual_seed(seed))
    category = torch.arange(len(sizes))
    return PointBatch(pos, feat, offsets_of(sizes), category=category)


def scramble_norms(model):
    """Fresh BatchNorms hide faults: give them scales of both signs, shifts and a history."""
    for norm in model.modules():
        if isinstance(norm, torch.nn.BatchNorm1d):
            sign = torch.randint(2, norm.weight.shape) * 2 - 1
            norm.weight.data.uniform_(0.5, 1.5).mul_(sign)
            norm.bias.data.normal_(0, 0.3)
            norm.running_mean.normal_(0, 0.1)
            norm.running_var.uniform_(0.05, 0.3)
    return model


def relative_error(actual, expected):
    return float((actual - expected).detach().norm() / expected.detach().norm().clamp_min(1e-12))
