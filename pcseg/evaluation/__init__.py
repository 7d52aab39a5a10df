"""From a model's outputs to scores."""

from pcseg.evaluation.blending import ScoredSample, score_sample
from pcseg.evaluation.confusion import confusion_scores
from pcseg.evaluation.metrics import METRIC_OF_TASK, ClassificationMetric, PartMetric, SceneMetric
from pcseg.evaluation.report import Report

__all__ = [
    "METRIC_OF_TASK",
    "ClassificationMetric",
    "PartMetric",
    "Report",
    "SceneMetric",
    "ScoredSample",
    "confusion_scores",
    "score_sample",
]
