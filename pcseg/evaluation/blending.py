"""Run a model over the views of a sample, and blend them into scores for the original cloud."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from pcseg.errors import PcsegError
from pcseg.structures import Origin, PointBatch, Sample

POINTS_PER_PASS = 65_536
_TINY = torch.finfo(torch.float32).tiny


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

    @property
    def confidence(self) -> np.ndarray:
        """(N,) or (): the probability of the most likely class."""
        return self.probabilities.max(-1)

    @property
    def prediction(self) -> np.ndarray:
        """(N,) or (): the most likely class, or -1 for a point that no view reaches."""
        return np.where(self.confidence > 0, self.probabilities.argmax(-1), -1)


@torch.no_grad()
def score_sample(
    model: nn.Module,
    sample: Sample,
    points_per_pass: int = POINTS_PER_PASS,
    on_pass: Callable[[int], object] | None = None,
) -> ScoredSample:
    """Score `sample` with a model in evaluation mode.

    A classifier's logits are summed over the views. A point's probabilities are the weighted mean
    over the views that reach it. Views are streamed, so the device holds `points_per_pass` points
    (or one larger view) and the host little more than the (N, classes) result.
    `on_pass` is told how many views each forward pass held, as a progress bar's `update` needs.
    """
    device = next(model.parameters()).device
    total = None
    for batch in _passes(sample.views, points_per_pass):
        predictions = model(batch.to(device), mode="predict")
        for i, prediction in enumerate(predictions):
            logits = prediction.logits.float().cpu()
            probabilities = logits.softmax(-1)
            if probabilities.isnan().any():
                raise PcsegError(f"{sample.name} gets scores that are not finite.")
            if logits.ndim == 1:
                total = logits if total is None else total + logits
                continue
            if total is None:
                total = torch.zeros(len(sample.cloud), logits.shape[1])
            _add_view(total, probabilities, batch.origins[i])
        if on_pass:
            on_pass(len(batch))
    if total is None:
        raise PcsegError(f"{sample.name} has no points.")
    if total.ndim == 1:
        return ScoredSample(sample, total.softmax(0).numpy())
    return ScoredSample(sample, total.div_(total.sum(1, keepdim=True).clamp_(_TINY)).numpy())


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
    if waiting:
        yield PointBatch.cat(waiting)


def _add_view(total: Tensor, probabilities: Tensor, origin: Origin) -> None:
    """Add a view's (rows, classes) to the (N, classes) of the original points behind it."""
    if origin.points is None or origin.rows is None:
        raise PcsegError(f"A view of {origin.name} has no way back to its original points.")
    # A thinned view may stand for millions of points.
    for start in range(0, len(origin.points), POINTS_PER_PASS):
        chunk = slice(start, start + POINTS_PER_PASS)
        scores = probabilities[torch.tensor(origin.rows[chunk], dtype=torch.long)]
        if origin.weight is not None:
            scores *= torch.tensor(origin.weight[chunk], dtype=torch.float32)[:, None]
        total.index_add_(0, torch.tensor(origin.points[chunk], dtype=torch.long), scores)
