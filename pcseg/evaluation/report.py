"""Scores together with the protocol that gave them, as a table and as files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from pcseg.io.atomic import atomic_path
from pcseg.structures.task import get_task
from pcseg.terminal import table

_TITLES = {
    "instance_miou": "instance mIoU",
    "category_miou": "category mIoU",
    "miou": "mIoU",
    "miou_true": "mIoU over the true classes",
    "miou_all": "mIoU over all classes",
    "oa": "overall accuracy",
    "macc": "mean class accuracy",
}
_COLUMNS = {"iou": "IoU", "acc": "Accuracy"}


@dataclass(frozen=True, eq=False)
class Report:
    """The result of scoring a split.

    Attributes:
        scores: In percent, by name. A score that does not apply is left out.
        protocol: A sentence on what was scored, and how.
        metainfo: The dataset's task and classes.
        support: How many shapes or points stand behind each row of the table.
        confusion: (classes, classes) counts, a row per true class.
    """

    scores: dict[str, float]
    protocol: str
    metainfo: Mapping[str, Any]
    support: Mapping[str, int]
    confusion: np.ndarray | None

    @classmethod
    def of(cls, metrics: Mapping[str, Any], protocol: str, metainfo: Mapping[str, Any]) -> "Report":
        """Sort what an evaluator returns.

        Args:
            metrics: Scores by name, and `support` and `confusion` if the metric gives them.
            protocol, metainfo: As in the attributes.

        Returns:
            The report, whose scores are the numbers among `metrics`.
        """
        scores = {name: float(value) for name, value in metrics.items() if isinstance(value, Real)}
        return cls(scores, protocol, metainfo, metrics.get("support", {}), metrics.get("confusion"))

    def summary(self, only: str | None = None) -> str:
        """The overall scores on one line. `only` is 'miou' or 'accuracy'."""
        overall = [name for name in self.scores if name.partition("/")[0] not in _COLUMNS]
        return summary_line({name: self.scores[name] for name in overall if _is_kind(name, only)})

    def table(self, only: str | None = None) -> str:
        """A row per class or category, then the protocol and the overall scores."""
        present = {name.partition("/")[0] for name in self.scores}
        kinds = [kind for kind in _COLUMNS if kind in present and _is_kind(kind, only)]
        rows = [[*get_task(self.metainfo["task"]).headings, *(_COLUMNS[kind] for kind in kinds)]]
        for name, count in self.support.items():
            values = [self.scores.get(f"{kind}/{name}") for kind in kinds]
            rows.append([name, f"{count:,}", *("n/a" if v is None else f"{v:.2f}" for v in values)])
        return "\n".join(
            [*(table(rows) if kinds else []), f"Protocol: {self.protocol}", self.summary(only)]
        )

    def save(self, folder: Path, tag: str) -> None:
        """Write metrics.json and confusion.json, and lasting copies named by `tag`."""
        files: dict[str, Any] = {"metrics": self.scores}
        if self.confusion is not None:
            files["confusion"] = {
                "protocol": self.protocol,
                "classes": list(self.metainfo["classes"]),
                "matrix": self.confusion.tolist(),
            }
        for stem, content in files.items():
            text = json.dumps(content, indent=1 if stem == "metrics" else None, ensure_ascii=False)
            for name in (f"{stem}_{tag}.json", f"{stem}.json"):
                with atomic_path(folder / name) as path:
                    path.write_text(text + "\n", encoding="utf-8")


def summary_line(scores: Mapping[str, float]) -> str:
    """Overall scores under their titles, on one line."""
    names = sorted(scores, key=lambda name: [*_TITLES, name].index(name))
    return ", ".join(f"{_TITLES.get(name, name)} {scores[name]:.2f}" for name in names)


def _is_kind(name: str, kind: str | None) -> bool:
    return kind is None or ("iou" in name) == (kind == "miou")
