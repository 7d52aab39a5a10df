"""Confusion matrices, and the scores that follow from them."""

from collections.abc import Sequence

import numpy as np


def count_confusion(truth: np.ndarray, prediction: np.ndarray, num_classes: int) -> np.ndarray:
    """(classes, classes) counts, a row per true class. Truth of -1 is left out."""
    cells = (truth.astype(np.int64) * num_classes + prediction)[truth >= 0]
    return np.bincount(cells, minlength=num_classes**2).reshape(num_classes, num_classes)


def hits_and_unions(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per class, the counts in both truth and prediction, and in either."""
    hits = confusion.diagonal()
    return hits, confusion.sum(0) + confusion.sum(1) - hits


def confusion_scores(
    confusion: np.ndarray, classes: Sequence[str], with_iou: bool = True
) -> dict[str, float]:
    """`oa`, `macc`, `miou`, `acc/<class>` and `iou/<class>`, in percent.

    A class with no true points has no accuracy, and one that is not predicted either has no IoU.
    Such scores are left out, also from the means. To pool folds, pass the sum of their matrices.
    """
    hits, unions = hits_and_unions(confusion)
    means = {"oa": float(100 * hits.sum() / confusion.sum())}
    per_class: dict[str, float] = {}
    totals_of = {"acc": confusion.sum(1)} | ({"iou": unions} if with_iou else {})
    for kind, totals in totals_of.items():
        present = np.flatnonzero(totals).tolist()
        percents = 100 * hits[present] / totals[present]
        means[f"m{kind}"] = float(percents.mean())
        per_class |= {
            f"{kind}/{classes[i]}": float(p) for i, p in zip(present, percents, strict=True)
        }
    return means | per_class
