"""What a model says of one cloud."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True, eq=False)
class Prediction:
    """The result for one cloud.

    Attributes:
        logits: (points, classes), or (classes,) from a classifier. Parts that the cloud's
            category lacks are at minus infinity.
    """

    logits: Tensor

    @property
    def probabilities(self) -> Tensor:
        """The softmax of the logits."""
        return self.logits.softmax(-1)

    @property
    def label(self) -> Tensor:
        """(points,) or (): the most likely class."""
        return self.logits.argmax(-1)

    @property
    def confidence(self) -> Tensor:
        """(points,) or (): the probability of that class."""
        return self.probabilities.amax(-1)
