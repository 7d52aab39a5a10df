"""The benchmarks that have a rule of their own for classes with no true points."""

from typing import Any

import numpy as np

from pcseg.evaluation.confusion import class_scores
from pcseg.evaluation.metrics import SceneMetric
from pcseg.registry import METRICS


@METRICS.register_module()
class SemanticKITTIMetric(SceneMetric):
    """As `SceneMetric`, but a class absent from both truth and prediction counts as 0 in `miou`."""

    def summarise(self, confusion: np.ndarray, results: list[Any]) -> dict[str, Any]:
        scores = super().summarise(confusion, results)
        over_all, over_true = _mean_ious(confusion)
        scores["miou"] = over_all
        if not confusion.any(1).all():
            scores["miou_true"] = over_true
        return scores


@METRICS.register_module()
class ScanNet200Metric(SceneMetric):
    """As `SceneMetric`, but `miou` leaves out every class that has no true points.

    The val split lacks 11 classes, which the benchmark does not score. `miou_all` counts them as 0.
    """

    def summarise(self, confusion: np.ndarray, results: list[Any]) -> dict[str, Any]:
        scores = super().summarise(confusion, results)
        scores.pop("miou_true", None)
        scores["miou_all"], scores["miou"] = _mean_ious(confusion)
        return scores


def _mean_ious(confusion: np.ndarray) -> tuple[float, float]:
    """The mean IoU over all classes, with 0 for an absent one, and over those with true points."""
    ious = np.nan_to_num(class_scores(confusion)["iou"])
    return float(ious.mean()), float(ious[confusion.any(1)].mean())
