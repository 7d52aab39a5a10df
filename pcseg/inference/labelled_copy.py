"""A copy of an input with a model's labels added, in which nothing of the user's is lost."""

import dataclasses
import functools
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from pcseg import io
from pcseg.datasets.own_labels import Code, as_code, distinct_codes
from pcseg.errors import PcsegError
from pcseg.inference import manifest
from pcseg.inference.ahead import made_ahead
from pcseg.inference.input_file import InputFile
from pcseg.inference.predictor import Labels
from pcseg.io.attributes import SCALAR_PREFIX
from pcseg.io.files import folder_files
from pcseg.io.label_files import label_files
from pcseg.io.labels import is_las
from pcseg.structures import PointCloud
from pcseg.structures.task import Task
from pcseg.terminal import printable

_LAS_FIELD = "classification"
_SAVED_PREFIX = "input_"


class LabelledCopy:
    """The output for one input. Make it before labelling, so that a refusal comes early.

    Args:
        path: The input file.
        target: The output file.
        added: The task's `output_fields`, each an attribute of `Labels`.
        columns: The names of the input's unnamed columns.
        keep: Points with these existing codes keep them as their prediction.
        las_keep: The codes that stay in LAS's classification, which gets the prediction
            elsewhere. None leaves that field alone.
        key: Stands for all else that decides the labels, such as the model and its options.
        classes: The model's codes and names, which the manifest keeps for a viewer.

    Attributes:
        input: The input as a model should see it.
        is_done: Whether the target is whole, and was made from this input with these arguments.
            Without a `key` it never is.

    Raises:
        PcsegError: The file at `target` holds something that would be lost.
    """

    def __init__(
        self,
        path: Path,
        target: Path,
        added: Sequence[str],
        *,
        columns: Sequence[str] = (),
        keep: Collection[Code] = (),
        las_keep: Collection[Code] | None = None,
        key: str | None = None,
        classes: Sequence[tuple[Code, str]] = (),
    ) -> None:
        self.path, self.input = path, InputFile(path, added, columns)
        self._added, self._keep, self._classes = added, keep, classes
        self._las_keep, self._key = las_keep if is_las(target) else None, key
        self._holds_text = not (target.suffix.lower() in (".ply", ".pcd") or is_las(target))
        self._output = manifest.Output(target)
        earlier = self._output.earlier or {}
        self.is_done = False
        if "made_from" in earlier and earlier["made_from"]["input"] == self._made_from["input"]:
            self.is_done = key is not None and earlier["made_from"] == self._made_from
        elif self._output.earlier is not None:
            self._refuse_another_input(earlier.get("input") or _input_of(target, added))

    def write(
        self,
        labels: Labels | Callable[[slice], Labels],
        chunks: Iterable[PointCloud] | None = None,
        watch: Callable[[tuple[PointCloud, Labels]], object] | None = None,
    ) -> None:
        """Write the copy, a chunk at a time.

        Args:
            labels: For each point in the file's order, or a function that gives those of some
                rows. It is asked for one run of rows after another.
            chunks: The input with all its fields, if it is in memory. Else it is read again.
            watch: It is given each chunk as it is written, with its labels after `keep`.
        """
        labels_of = labels if callable(labels) else labels.select
        entry: manifest.Entry = {"made_from": self._made_from}
        if self._classes:
            is_numbered = not self._holds_text and any(isinstance(c, str) for c, _ in self._classes)
            entry["classes"] = [
                [place if is_numbered else code, name]
                for place, (code, name) in enumerate(self._classes)
            ]

        def labelled() -> Generator[PointCloud, None, None]:
            taken, given, rows = manifest.RunningChecksums(), manifest.RunningChecksums(), slice(0)
            for chunk in self.input.chunks() if chunks is None else chunks:
                rows = slice(rows.stop, rows.stop + len(chunk))
                part = self._kept(labels_of(rows), chunk, rows) if self._keep else labels_of(rows)
                added = self._new_fields(part, chunk, is_first=not rows.start)
                taken.add_cloud(chunk)
                given.add(added)
                chunk = self._with_fields(chunk, added)
                if watch:
                    watch((chunk, part))
                yield chunk
            entry.update(input=taken.result(), added=given.result())

        with self._output.writing(entry) as staged, closing(made_ahead(labelled())) as parts:
            io.write_chunks(staged, parts)

    def _kept(self, labels: Labels, chunk: PointCloud, rows: slice) -> Labels:
        """The labels, except that points whose existing code is among `keep` retain it."""
        name, values = self.input.labels_of(chunk, rows)
        codes, places = distinct_codes(values, f"{self.path}: '{name}'")
        prediction, confidence = labels.prediction, labels.confidence
        if prediction.dtype.kind == "U" or any(isinstance(code, str) for code in self._keep):
            raise PcsegError(f"{self.path}: --keep is for codes that are numbers, and not words.")
        for place, code in enumerate(codes):
            if code is not None and code in self._keep:
                prediction = np.where(places == place, code, prediction)
                confidence = np.where(places == place, 1, confidence)
        return Labels(prediction, confidence, labels.index)

    def _new_fields(
        self, labels: Labels, chunk: PointCloud, is_first: bool
    ) -> dict[str, np.ndarray]:
        target, prediction = self._output.path, labels.prediction
        if prediction.dtype.kind == "U" and not self._holds_text:
            if is_first:
                note = f"{target.name} cannot hold text: its classes are numbered from 0."
                print(printable(note))
            prediction = labels.index
        written = dataclasses.replace(labels, prediction=prediction)
        added = {name: getattr(written, name) for name in self._added}
        if self._las_keep is not None:
            old = chunk.fields.get(_LAS_FIELD, np.zeros(len(chunk), np.uint8))
            stays = np.isin(old, [code for code in self._las_keep if isinstance(code, int)])
            added[_LAS_FIELD] = np.where(stays | (labels.index < 0), old, prediction)
        return added

    def _with_fields(self, chunk: PointCloud, added: dict[str, np.ndarray]) -> PointCloud:
        fields = dict(chunk.fields)
        # CloudCompare loads a PLY property without being asked only if it has this prefix.
        is_ply = self._output.path.suffix.lower() == ".ply"
        uses_prefix = is_ply and any(name.startswith(SCALAR_PREFIX) for name in fields)
        prefix = SCALAR_PREFIX if uses_prefix else ""
        for name, values in added.items():
            has_saved = name == _LAS_FIELD and _SAVED_PREFIX + name in chunk.fields
            if not (has_saved and self._has_own_classes):
                _save(fields, name, prefix)
            fields[prefix + name] = values
        return PointCloud(chunk.pos, fields, chunk.source)

    @functools.cached_property
    def _has_own_classes(self) -> bool:
        """Whether an earlier run set LAS's classification, and nobody edited it."""
        return bool(self.input.unedited([_LAS_FIELD]))

    @functools.cached_property
    def _made_from(self) -> dict[str, str]:
        """What the manifest keeps to tell whether the copy would come out the same again."""
        is_folder = self.path.is_dir()
        files = folder_files(self.path) if is_folder else [self.path]
        apart = label_files([self.path])[self.path] if self._keep and not is_folder else []
        keeps = [None if k is None else sorted(map(str, k)) for k in (self._keep, self._las_keep)]
        settings = [self._key, *keeps, list(self.input.columns), list(self._added)]
        try:
            return {
                "input": manifest.fingerprint(files),
                "labels": manifest.fingerprint(apart) if apart else "",
                "settings": ascii(settings),
            }
        except OSError as error:
            raise PcsegError(f"{error.filename}: {error.strerror}.") from error

    def _refuse_another_input(self, earlier: manifest.Checksums) -> None:
        """The earlier output may be the only copy of an input that has changed since."""
        now = manifest.cloud_checksums(self.input.chunks())
        lost = [name for name, one in earlier.items() if now.get(name) != one]
        if not lost:
            return
        if manifest.POINTS in lost:
            held = "another cloud"
        else:
            held = f"a '{min(lost)}' that {self.path} does not"
        raise PcsegError(f"{self._output.path} holds {held}. Delete it, or choose another --out.")


def check_output_fields(task: Task) -> None:
    """Raise if a plug-in's task asks for a field that labelling does not give."""
    known = [field.name for field in dataclasses.fields(Labels)]
    if unknown := [name for name in task.output_fields if name not in known]:
        raise PcsegError(
            f"The task '{task.name}' has '{unknown[0]}' in its output_fields, "
            f"but labelling gives only {', '.join(known)}."
        )


def as_codes(values: Collection[object]) -> set[Code]:
    """The codes that a user typed or a checkpoint stores."""
    return {code for code in map(as_code, values) if code is not None}


def _save(fields: dict[str, np.ndarray], name: str, prefix: str) -> None:
    """Copy the input's field of this name to a free one: scanners write a confidence too."""
    for spelling in dict.fromkeys([prefix + name, name]):
        if spelling in fields:
            free = _SAVED_PREFIX + name
            while prefix + free in fields:
                free = _SAVED_PREFIX + free
            is_replaced = spelling == prefix + name
            fields[prefix + free] = fields[spelling] if is_replaced else fields.pop(spelling)


def _input_of(output: Path, added: Sequence[str]) -> manifest.Checksums:
    """What an output took from its input, for release 0.1.0, whose manifest does not say."""
    sums = manifest.cloud_checksums(io.read_chunks(output))
    if _LAS_FIELD in sums and sums[_LAS_FIELD] == sums.get("prediction"):
        del sums[_LAS_FIELD]  # set by --las-classification
    return {name: one for name, one in sums.items() if name.replace(_SAVED_PREFIX, "") not in added}
