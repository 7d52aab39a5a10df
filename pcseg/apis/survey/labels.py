"""Find the field that holds the labels, count its codes, and name them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pcseg.apis.survey.scans import Scan, pooled, progress
from pcseg.datasets.files import read_json, read_list, reading
from pcseg.datasets.own_labels import Code, as_code, distinct_codes
from pcseg.errors import PcsegError

_MOST_CLASSES = 1000
# From the surest name to the least sure. CloudCompare puts "scalar_" before a field's name.
_LABEL_NAMES = [
    re.compile(rf"(scalar[_ ])?({names})")
    for names in (
        r"labels?",
        r"class(es|ification)?|gt|ground_?truth|sem(antics?)?"
        r"|(gt|true|sem(antic)?|class|label|part|seg)[_ ]?(labels?|class|ids?|name|code)",
        r"seg(ments?|mentation)?|category|parts?|pid|cls",
    )
]
# The standard point classes of LAS 1.4. Code 12 is that of earlier versions.
_LAS_CLASSES = {
    **dict(enumerate(["never classified", "unclassified", "ground", "low vegetation"])),
    **{4: "medium vegetation", 5: "high vegetation", 6: "building", 7: "low noise", 9: "water"},
    **{10: "rail", 11: "road surface", 12: "overlap", 13: "wire guard", 14: "wire conductor"},
    **{15: "transmission tower", 16: "wire connector", 17: "bridge deck", 18: "high noise"},
}


def find_label_fields(scans: Sequence[Scan], given: str | None, is_column: bool = False) -> None:
    """Set each scan's `label_field`, if it has one. `is_column`: unnamed columns have a 'label'."""
    names = {name for scan in scans for name in scan.sample.fields}
    if given:
        tiers = [[name] for name in (given, f"scalar_{given}", *["label"] * is_column)]
    else:
        tiers = [sorted(filter(pattern.fullmatch, names)) for pattern in _LABEL_NAMES]
        # Every LAS file has a classification, filled or not.
        varied = [[name for name in tier if _varies(pooled(scans, name))] for tier in tiers]
        tiers = varied if any(varied) else tiers
    for scan in scans:
        fields = scan.sample.fields
        found = next(filter(None, ([n for n in tier if n in fields] for tier in tiers)), [""])
        for other in found[1:]:
            if (
                found[0] != "label"
                and (fields[other].astype(str) != fields[found[0]].astype(str)).any()
            ):
                raise PcsegError(
                    f"{scan.path} has the fields '{found[0]}' and '{other}', and either could be "
                    "the label. Choose with --label-field."
                )
        scan.label_field = found[0]


def label_among(columns: Sequence[str], given: str | None) -> str | None:
    """The name, among those that a user gave to unnamed columns, that means the label."""
    return given or next((n for p in _LABEL_NAMES for n in columns if p.fullmatch(n)), None)


def count_codes(scans: Sequence[Scan], columns: Sequence[str]) -> None:
    """Set each scan's `counts`, from all its points."""
    for scan in progress(scans, "Counting labels"):
        cloud = scan.sample if len(scan.sample) == scan.size else scan.read(columns)
        scan.counts = counted(cloud.fields[scan.label_field], scan)
    if len(total := total_counts(scans)) > _MOST_CLASSES:
        raise PcsegError(
            f"'{scans[0].label_field}' has {len(total):,} different values, so it does not look "
            "like a class. Choose another field with --label-field."
        )


def counted(values: np.ndarray, scan: Scan) -> Counter[Code]:
    """How many of these values of a scan's label field have each code."""
    codes, places = distinct_codes(values, f"{scan.path}: '{scan.label_field}'")
    counts = Counter[Code]()
    for code, count in zip(codes, np.bincount(places).tolist(), strict=True):
        if code is not None:
            counts[code] += count
    return counts


def total_counts(scans: Iterable[Scan]) -> Counter[Code]:
    """The sum of the scans' counts."""
    total = Counter[Code]()
    for scan in scans:
        total.update(scan.counts)
    return total


def stated_classes(folder: Path) -> dict[Code, str]:
    """The names in classes.json, or in classes.txt: on each line a code and a name, or a name."""
    if (path := folder / "classes.json").is_file():
        return _by_code(read_json(path), path)
    if not (path := folder / "classes.txt").is_file():
        return {}
    lines = [line for line in read_list(path) if not line.startswith("#")]
    rows = [re.fullmatch(r'"?(-?\d+)"?\s*[\s,;:=|]\s*"?(.+?)"?', line) for line in lines]
    return _by_code({row[1]: row[2] for row in rows if row} or lines, path)


def stated_parts(folder: Path) -> dict[str, dict[Code, str]]:
    """Each category's part names in parts.json."""
    if not (path := folder / "parts.json").is_file():
        return {}
    with reading(path):
        return {kind: _by_code(own, path) for kind, own in dict(read_json(path)).items()}


def las_classes(scans: Iterable[Scan]) -> Mapping[Any, str]:
    """The standard names, if the labels are LAS's own."""
    is_las = (
        s.path.suffix.lower() in (".las", ".laz") and s.label_field == "classification"
        for s in scans
    )
    return _LAS_CLASSES if all(is_las) else {}


def with_names(codes: Iterable[Code], names: Mapping[Any, str]) -> list[tuple[Code, str]]:
    """The codes in order, each with a name of its own."""
    ordered = sorted(codes, key=lambda code: (isinstance(code, str), code))
    pairs = [(code, names.get(code, str(code))) for code in ordered]
    uses = Counter(name for _, name in pairs)
    return [(code, name if uses[name] == 1 else f"{name} ({code})") for code, name in pairs]


def _by_code(table: Any, path: Path) -> dict[Code, str]:
    """From {code: name}, {name: code}, a list of names from code 0, or a list of codes."""
    if isinstance(table, list):
        table = {name if type(name) is int else i: str(name) for i, name in enumerate(table)}
    if not isinstance(table, dict) or not all(type(v) in (str, int) for v in table.values()):
        raise PcsegError(f'{path} must give names as {{"0": "floor", ...}} or ["floor", ...].')
    pairs = ((v, k) if isinstance(v, int) else (as_code(k), v) for k, v in table.items())
    return {code: name for code, name in pairs if code is not None}


def _varies(values: np.ndarray) -> bool:
    return values.ndim == 1 and len(np.unique(values)) > 1
