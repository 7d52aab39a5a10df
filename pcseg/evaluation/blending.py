"""Run a model over the views of a sample, and blend them into scores for the original cloud."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from pcseg.errors import PcsegError
from pcseg.structures import Origin, PointBatch, Sample
from pcseg.structures.task import Classification, Segmentation, Task

POINTS_PER_PASS = 65_536


@dataclass(frozen=True, eq=False)
class ScoredSample:
    """A sample, and what a model makes of it.

    Attributes:
        sample: The cloud and its truth.
        probabilities: (N, classes) for the original points, or (classes,) from a classifier.
            A point that no view reaches has a row of zeros.
    """

    sample: Sample
    probabilities: np.ndarray

    @cached_property
    def _most_likely(self) -> np.ndarray:
        return self.probabilities.argmax(-1)

    @cached_property
    def confidence(self) -> np.ndarray:
        """(N,) or (): the probability of the most likely class."""
        # numpy's maximum over short rows is slower than this.
        return np.take_along_axis(self.probabilities, self._most_likely[..., None], -1).T[0]

    @property
    def prediction(self) -> np.ndarray:
        """(N,) or (): the most likely class, or -1 for a point that no view reaches."""
        return np.where(self.confidence > 0, self._most_likely, -1)


@torch.no_grad()
def score_sample(
    model: nn.Module,
    sample: Sample,
    points_per_pass: int = POINTS_PER_PASS,
    task: Task | None = None,
) -> ScoredSample:
    """Run a model over a sample's views, and merge the results as its task does.

    Views are streamed, so the host holds little more than the (N, classes) result.

    Args:
        model: In evaluation mode.
        sample: A cloud and its views.
        points_per_pass: The most points on the device at once, unless one view is larger.
        task: By default, classification or segmentation, by the shape of the logits.

    Returns:
        The probabilities for the original points, or for the whole cloud.
    """
    device = next(model.parameters()).device

    def results() -> Iterator[tuple[Tensor, Origin]]:
        for batch in _passes(sample.views, points_per_pass):
            predictions = model(batch.to(device), mode="predict")
            for prediction, origin in zip(predictions, batch.origins, strict=True):
                logits = prediction.logits.float().cpu()
                if not logits.amax(-1).isfinite().all():  # other categories' parts are at -inf
                    raise PcsegError(f"{sample.name} gets scores that are not finite.")
                yield logits, origin

    views = results()
    if (first := next(views, None)) is None:
        raise PcsegError(f"{sample.name} has no points.")
    if task is None:
        task = Classification() if first[0].ndim == 1 else Segmentation()
    return ScoredSample(sample, task.merge_views(chain([first], views), len(sample.cloud)))


def _passes(views: Iterable[PointBatch], limit: int) -> Iterator[PointBatch]:
    """The views, in order, in batches of at most `limit` points."""
    waiting: list[PointBatch] = []
    points = 0
    for view in views:
        if waiting and points + len(view.pos) > limit:
            yield PointBatch.cat(waiting)
            waiting, points = [], 0
        waiting.append(view)
        points += len(view.pos)
        if points >= limit:  # so that a large tile is scored before the next one is cut
            yield PointBatch.cat(waiting)
            waiting, points = [], 0
    if waiting:
        yield PointBatch.cat(waiting)
