"""A neck from outside the package. `gated_neck_demo.py` trains it."""

from torch import nn

from pcseg import PointBatch, ops
from pcseg.registry import MODELS


@MODELS.register_module()
class GatedNeck(nn.Module):
    """Scales each channel by a gate that is computed from the mean of the whole cloud.

    A neck is given `in_channels`, declares `out_channels`, and keeps the points of its level.
    """

    def __init__(self, in_channels: int, hidden: int = 32) -> None:
        super().__init__()
        self.out_channels = in_channels
        self.gate = nn.Sequential(
            nn.Linear(in_channels, hidden), nn.ReLU(), nn.Linear(hidden, in_channels), nn.Sigmoid()
        )

    def forward(self, level: PointBatch) -> PointBatch:
        gates = self.gate(ops.segment_pool(level.feat, level.offsets, "mean"))  # (clouds, channels)
        return level.replace(feat=level.feat * gates[level.cloud_of_point])
