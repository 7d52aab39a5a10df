"""From the last level to one row of logits per cloud."""

import itertools
from collections.abc import Sequence

from torch import Tensor, nn

from pcseg import ops
from pcseg.models.layers.bricks import BATCH_NORM, RELU, Bricks, Config
from pcseg.models.layers.dense import Dense, checked_share
from pcseg.registry import MODELS
from pcseg.structures import PointBatch


@MODELS.register_module()
class ClassificationHead(nn.Module):
    """The maximum over each cloud, fully connected layers with dropout, and a linear classifier."""

    def __init__(
        self,
        level_channels: Sequence[int],
        num_classes: int,
        widths: Sequence[int] = (512, 256),
        dropout: float = 0.5,
        norm_cfg: Config | None = BATCH_NORM,
        act_cfg: Config | None = RELU,
    ) -> None:
        super().__init__()
        sizes, self.hidden = [level_channels[-1], *widths], nn.Sequential()
        for before, after in itertools.pairwise(sizes):
            self.hidden.extend(
                [
                    Dense(before, after, Bricks(norm_cfg, act_cfg)),
                    nn.Dropout(checked_share(dropout)),
                ]
            )
        self.classifier = nn.Linear(sizes[-1], num_classes)

    def forward(self, levels: Sequence[PointBatch]) -> Tensor:
        """(B, num_classes)."""
        return self.classifier(self.hidden(ops.segment_pool(levels[-1].feat, levels[-1].offsets)))
