"""Decide, step by step, how to train on a user's files."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from pathlib import Path, PurePosixPath

import numpy as np

from pcseg.autoconfig import labels, names, splits
from pcseg.autoconfig.columns import guess_columns
from pcseg.autoconfig.inputs import choose_inputs
from pcseg.autoconfig.recipes import (
    RECIPES,
    Schedule,
    default_model,
    scene_schedule,
    shape_schedule,
)
from pcseg.autoconfig.scans import Scan, look, superseded, use_one_unit
from pcseg.autoconfig.sizes import choose_sizes, guess_up_axis
from pcseg.datasets.own_files import role_finder
from pcseg.datasets.own_labels import Code, as_code
from pcseg.errors import PcsegError, check_choice
from pcseg.io.folders import annotations_of
from pcseg.io.label_files import is_label_cloud
from pcseg.preprocessing.columns import named
from pcseg.structures.task import get_task

_SHAPE_POINTS = 10_000  # clouds with more are taken for scenes, unless something else tells
_MEASURED_BLOCKS = 12


class Plan:
    """What was found in the data, and what was chosen. The arguments are the flags of `init`.

    Attributes:
        scans: The files in use.
        files: The patterns of each role, as the dataset takes them.
        skipped: The other files, each with the reason.
        classes: For each category, or for '' outside part segmentation, its (code, name) pairs.
        counts: For each role, the points (or files) of each (category, code).
        merged: The codes of each class that `--merge` made, by its name.
        labels_blocks: Whether the files hold many clouds, each with one label as a whole.
        zero_share: If code 0 was taken for "unlabelled", its share of the points.
        signals, features, unused: As in `Inputs`.
        unit: Metres per unit of scenes, if any has a CRS.
    """

    def __init__(
        self,
        root: Path,
        task: str | None,
        label_field: str | None,
        up_axis: str | None,
        ignore: Sequence[Code],
        columns: Sequence[str] | None,
        features: Sequence[str] | None,
        merge: Mapping[str, Sequence[Code]],
        model: str | None,
        first_code: int | None = None,
    ) -> None:
        if task:
            check_choice("task", task, RECIPES)
        if up_axis:
            check_choice("up axis", up_axis, "xyz")
        self.root, self.folder = root, root if root.is_dir() else root.parent
        self.ignore = [code for code in map(as_code, ignore) if code is not None]
        self.merged, self.zero_share = labels.checked_groups(merge, self.ignore), 0.0
        self.scans, others = look(root)
        self.skipped, self._not_clouds, self.first_code = others, set(others), first_code
        self._skip(superseded(self.scans), "a later labelled copy takes its place")
        self._find_labels(label_field, columns, task != "classification")
        self.labels_blocks = all(map(labels.is_constant_in_blocks, self.scans))
        self._find_layout()
        self.task = get_task(task or self._guess_task())
        if model:
            check_choice(f"model for {self.task.title}", model, RECIPES[self.task.name])
        self.unit = use_one_unit(self.scans) if self.task.is_scene else None
        self._count(label_field)
        training = self.role("train")
        self.up_axis = up_axis or (guess_up_axis(training) if self.task.is_scene else "y")
        self._split()
        self._name_classes()
        self.signals, self.features, self.unused = choose_inputs(self.scans, features)
        self.model = model or default_model(self.task, self.signals, self.has_few_labels)
        self.recipe = RECIPES[self.task.name][self.model]
        if self.task.is_scene:
            runs = [run for scan in self.role("train") for run in scan.divided(_MEASURED_BLOCKS)]
            self.sizes = choose_sizes(runs, self.columns, self.up_axis, self.recipe.coarseness)

    def role(self, role: str) -> list[Scan]:
        """The scans of a split."""
        return [scan for scan in self.scans if scan.role == role]

    @property
    def schedule(self) -> Schedule:
        """The length of the run."""
        if not self.task.is_scene:
            return shape_schedule(self.recipe, sum(s.cloud_count for s in self.role("train")))
        # Where labels are few, so are those in each crop, and a run needs many steps all the same.
        return scene_schedule(self.recipe, self.sizes.kept * max(self._labelled, self._few_points))

    @property
    def has_few_labels(self) -> bool:
        """Whether the training scenes are labelled only in patches."""
        return self.task.is_scene and self._labelled < self._few_points

    @property
    def _labelled(self) -> int:
        """The points of the training scenes that have a class."""
        return sum(self.counts["train"]["", code] for code, _ in self.classes[""])

    @property
    def _few_points(self) -> float:
        """Below so many labelled points, the labels count as few."""
        return 0.2 * sum(scan.size for scan in self.role("train"))

    @property
    def label_fields(self) -> list[str]:
        """The fields that hold the labels, in the order in which a file is searched for them."""
        fields = {scan.label_field for scan in self.scans}
        # A field that some file has besides its label comes after that label.
        passed_over = {n for s in self.scans for n in s.sample.fields if n != s.label_field}
        return sorted(fields, key=lambda name: (name in passed_over, name))

    def kind_of(self, scan: Scan) -> str:
        """The folder that names a shape's class or category."""
        if self.folder_level is None:
            return self.folder.name or "shapes"
        return "".join(scan.name.split("/")[:-1][self.folder_level :][:1])

    def _find_labels(self, field: str | None, columns: Sequence[str] | None, wanted: bool) -> None:
        if columns is None:
            labels.find_label_fields(self.scans, field)
            wanted &= not field and not all(scan.label_field for scan in self.scans)
            # Beside painted scans, a column is the label only if the painter kept it as that.
            if notes := [scan.note for scan in self.scans if scan.note]:
                wanted &= any(note.filled_from == "label" for note in notes)
            columns = guess_columns(self.scans, field, wanted)
        elif "label" not in columns:  # under this name, a file to be labelled may lack it
            own = labels.label_among(columns, field)
            columns = ["label" if name == own else name for name in columns]
        self.columns = list(columns)
        for scan in self.scans:
            scan.sample = named(scan.sample, self.columns, str(scan.path))
        labels.find_label_fields(self.scans, field, "label" in self.columns)

    def _find_layout(self) -> None:
        self.files, split_level = splits.stated_split(self.scans)
        role_of = role_finder(self.files)
        for scan in self.scans:
            scan.role = role_of(scan.name)
        self._skip([s for s in self.scans if s.role == "skip"], "outside the split's folders")
        folders = [scan.name.split("/")[:-1] for scan in self.scans]
        levels = [i for i in range(max(map(len, folders))) if i != split_level]
        varied = (i for i in levels if len({own[i] for own in folders if i < len(own)}) > 1)
        self.folder_level = next(varied, None)
        if self.labels_blocks:
            self.folder_level = None
        elif self.folder_level is None and levels and names.stated_parts(self.folder):
            self.folder_level = levels[-1]

    def _guess_task(self) -> str:
        labelled = [scan for scan in self.scans if scan.label_field and scan.labels.any()]
        if self.labels_blocks:
            return "classification"
        if labelled and names.stated_parts(self.folder):
            return "part"
        if self.folder_level is None or any(annotations_of(scan.path) for scan in labelled):
            return "scene"
        if not labelled:
            return "classification"
        codes_of: dict[str, set[Code]] = {}
        for scan in labelled:
            codes = labels.counted(scan.sample.fields[scan.label_field], scan)
            codes_of.setdefault(self.kind_of(scan), set()).update(codes)
        are_apart = all(a.isdisjoint(b) for a, b in combinations(codes_of.values(), 2))
        # Shapes come centred and about a unit across; scenes come in metres or less.
        reach = np.median([abs(scan.sample.pos).max() for scan in labelled])
        are_small = np.median([scan.size for scan in labelled]) <= _SHAPE_POINTS and reach < 1.5
        return "part" if (are_apart and len(codes_of) > 1) or are_small else "scene"

    def _count(self, label_field: str | None) -> None:
        """Leave out the files that have no labels, and count those of the others."""
        if not self.task.per_point and self.labels_blocks:
            if self.merged or self.ignore:
                raise PcsegError("--merge and --ignore are for labelled points.")
            labels.count_codes(self.scans, self.columns, per_point=False)
            return
        if not self.task.per_point and self.folder_level is None:
            raise PcsegError(f"Classification needs a folder for each class in {self.root}.")
        if not self.task.is_scene:
            self._skip([s for s in self.scans if not self.kind_of(s)], "in no class's folder")
        if not self.task.per_point:
            if self.merged:
                raise PcsegError("--merge is for labelled points. Merge classes' folders instead.")
            for scan in self.scans:
                scan.label_field, scan.counts = "", Counter([self.kind_of(scan)] * scan.cloud_count)
            ignored = [s for s in self.scans if as_code(self.kind_of(s)) in self.ignore]
            self._skip(ignored, "ignored")
            return
        if self.labels_blocks and not label_field:
            raise PcsegError(
                f"'{self.scans[0].label_field}' is the class of each whole cloud in {self.root}. "
                "Name the field with the points' labels with --label-field."
            )
        if not any(scan.label_field for scan in self.scans):
            first = self.scans[0]
            raise PcsegError(
                f"Found no {f'field {label_field!r}' if label_field else 'labels'} in {self.root}: "
                f"{first.name} has {', '.join(first.sample.fields) or 'positions only'}. Name the "
                "field with --label-field, or sort whole shapes into a folder for each class."
            )
        reason = "without labels"
        if not label_field and any(scan.note for scan in self.scans):
            reason = "not painted; any labels of their own count once a saved copy keeps that field"
        self._skip([scan for scan in self.scans if not scan.label_field], reason)
        merged_into = {code: codes[0] for codes in self.merged.values() for code in codes}
        for scan in self.scans:
            scan.merged_into = merged_into
        labels.count_codes(self.scans, self.columns)
        if self.task.is_scene and not label_field:
            labels.refuse_object_numbers(self.scans)
        # In Pointcept's folders, -1 is a point without a label.
        are_pointcept = all(s.path.is_dir() and "segment" in s.label_field for s in self.scans)
        if are_pointcept and -1 in labels.total_counts(self.scans).keys() - {
            *self.ignore,
            *merged_into,
        }:
            self.ignore.append(-1)
        if self.task.is_scene and 0 not in {*self.ignore, *merged_into}:
            self._ignore_leftover_zero()
        unlabelled = [scan for scan in self.scans if not scan.counts.keys() - set(self.ignore)]
        self._skip(unlabelled, "without labels")

    def _ignore_leftover_zero(self) -> None:
        total = labels.total_counts(self.scans)
        for code in self.ignore:
            del total[code]
        if not labels.zero_means_unlabelled(total, is_las=bool(names.las_classes(self.scans))):
            return
        stated = names.stated_classes(self.folder)
        painted = names.painted_classes(self.scans)
        known = dict(names.with_names(total, stated, [], painted, self.first_code))
        if names.means_no_class(known[0]):
            self.ignore.append(0)
            self.zero_share = total[0] / total.total()

    def _split(self) -> None:
        self.test_region, strip = None, Counter[Code]()
        self.files = {role: v for role, v in self.files.items() if self.role(role)}
        self.is_held_out = self.files.keys() == {"train"}
        kind_of = self._category if self.task.is_scene else self.kind_of
        if self.is_held_out:
            self._skip(splits.twins(self.scans, kind_of), "a copy of another file")
        first = self.scans[0]
        if "test" not in self.files and "val" in self.files:
            self.files["test"] = self.files.pop("val")
            for scan in self.role("val"):
                scan.role = "test"
        elif self.is_held_out and len(self.scans) == 1 and first.blocks and first.label_field:
            # A scene's neighbouring blocks may overlap, while shapes may be sorted by class.
            self.scans = first.divided(splits.STRIPS, interleaved=not self.task.is_scene)
            labels.count_codes(self.scans, self.columns, self.task.per_point)
            self._hold_out(kind_of, lambda scan: scan.block_names)
        elif self.is_held_out and self.task.is_scene and len(self.scans) == 1:
            scan = self.scans[0]
            self.test_region, strip = splits.hold_out_strip(
                scan, self.columns, self.up_axis, self.ignore
            )
            axis, start, stop = self.test_region
            along = scan.sample.pos[:, "xyz".index(axis)]
            scan.sample = scan.sample.select((along < start) | (along >= stop))
            scan.counts -= strip
        elif self.is_held_out:
            self._hold_out(kind_of, lambda scan: [scan.name])
        role_of = role_finder(self.files)
        skip = [n for n in self.skipped if n not in self._not_clouds and role_of(n) != "skip"]
        if skip:
            self.files["skip"] = skip
        self.counts = {role: Counter[tuple[str, Code]]() for role in ("train", "val", "test")}
        self.counts["test"].update({("", code): count for code, count in strip.items()})
        for scan in self.scans:
            own = {(self._category(scan), code): count for code, count in scan.counts.items()}
            self.counts[scan.role].update(own)

    def _hold_out(
        self, kind_of: Callable[[Scan], str], names_of: Callable[[Scan], list[str]]
    ) -> None:
        held = splits.hold_out_files(self.scans, kind_of, self.ignore)
        if not held:
            raise PcsegError(f"{self.root} has too few shapes to hold one out for testing.")
        self.files["test"] = [name for scan in held for name in names_of(scan)]
        for scan in held:
            scan.role = "test"

    def _name_classes(self) -> None:
        found: dict[str, set[Code]] = {}
        for category, code in sum(self.counts.values(), Counter()):
            found.setdefault(category, set()).add(code)
        if self.task.has_categories:
            stated = names.stated_parts(self.folder)
            if self.folder_level is None and len(stated) == 1:
                stated = dict(zip(found, stated.values(), strict=True))
        else:
            has_codes = self.task.is_scene or self.labels_blocks
            stated = {"": names.stated_classes(self.folder) if has_codes else {}}
            if stated[""] and (table := names.class_table(self.folder)):
                self.skipped[table.name] = "a table of classes, which gives their names"
        self.classes = {}
        renamed = {codes[0]: name for name, codes in self.merged.items()}
        for category, codes in sorted(found.items()):
            known = stated.get(category) or names.las_classes(self.scans)
            scans = [scan for scan in self.scans if self._category(scan) == category]
            self.classes[category] = names.with_painted_names(
                scans, codes, known, self.ignore, renamed, self.first_code
            )
        if sum(map(len, self.classes.values())) < 2:
            raise PcsegError(
                f"Training needs two classes or more, but {self.root} has only "
                f"{next(iter(self.classes.values()))[0][1]!r}. Check --label-field and --ignore."
            )

    def _category(self, scan: Scan) -> str:
        return self.kind_of(scan) if self.task.has_categories else ""

    def _skip(self, scans: Sequence[Scan], reason: str) -> None:
        self.skipped |= {scan.name: reason for scan in scans}
        for scan in scans:  # without its scan, such a file would be read as one
            for file in filter(is_label_cloud, scan.files.labels):
                self.skipped[str(PurePosixPath(scan.name).with_name(file.name))] = reason
        self.scans = [scan for scan in self.scans if scan.name not in self.skipped]
        if not self.role("train"):
            raise PcsegError(f"{self.root} has no files to train on: they are {reason}.")
