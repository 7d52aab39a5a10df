"""From a model's outputs to scores."""

from pcseg.evaluation.benchmarks import ScanNet200Metric, SemanticKITTIMetric
from pcseg.evaluation.blending import ScoredSample, score_sample
from pcseg.evaluation.confusion import confusion_scores
from pcseg.evaluation.file_labels import pair_files
from pcseg.evaluation.file_scores import FileScores, score_files
from pcseg.evaluation.metrics import ClassificationMetric, PartMetric, SceneMetric
from pcseg.evaluation.report import Report

__all__ = [
    "ClassificationMetric",
    "FileScores",
    "PartMetric",
    "Report",
    "ScanNet200Metric",
    "SceneMetric",
    "ScoredSample",
    "SemanticKITTIMetric",
    "confusion_scores",
    "pair_files",
    "score_files",
    "score_sample",
]
