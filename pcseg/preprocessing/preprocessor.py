"""What turns a file's cloud into a model's input, in training and in labelling alike."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import torch

from pcseg.errors import PcsegError, check_choice
from pcseg.preprocessing import features, signals
from pcseg.preprocessing.cleaning import in_unit, usable_part
from pcseg.preprocessing.geometry import axis_index, check_positive, mapped, upright
from pcseg.preprocessing.options import InputOptions
from pcseg.preprocessing.transforms import SamplePoints
from pcseg.preprocessing.transforms.chance import flattened
from pcseg.preprocessing.transforms.signals import SignalChange
from pcseg.registry import TRANSFORMS
from pcseg.structures import Origin, PointBatch, PointCloud, Sample


@dataclass(kw_only=True, eq=False)
class Preprocessor(InputOptions):
    """A small picklable value. A dataset has one, and a checkpoint stores its `config`.

    Attributes:
        before, after: The pipeline on either side of `SamplePoints`, where scoring cuts its views.
        sampling: That step.
        augmentation: The transforms of `augment`.
        widths: The number of channels of each feature.
    """

    UP: ClassVar[str]  # the model's up axis

    def __post_init__(self) -> None:
        check_positive(scale=self.scale, unit=self.unit)
        if isinstance(self.features, str):
            self.features = [self.features]
        if "label" in self.features:
            raise PcsegError("The label cannot be an input feature.")
        for name in self.signals:
            check_choice("signal", name, signals.WIDTHS)
            if name in self.features:
                raise PcsegError(f"'{name}' is both a feature and a signal. Choose one.")
        if any(len(rule) != 3 or not rule[2] > 0 for rule in self.standardise):
            raise PcsegError(
                f"standardise takes (feature, mean, spread > 0), not {self.standardise}."
            )
        self.to_model = self.scale * upright(self.data_up, self.UP)
        steps = [*_built(self.pipeline), SamplePoints()]
        cut = next(i for i, step in enumerate(steps) if isinstance(step, SamplePoints))
        self.before, self.after = steps[:cut], steps[cut + 1 : -1]
        self.sampling = steps[cut] if self.num_points is None else SamplePoints(self.num_points)
        self.augmentation = _built(self.augment)
        self._separate_signals([*steps, *self.augmentation])
        made = dict(features.DERIVED)
        for step in steps:
            made |= getattr(step, "creates", {})
        self.widths = {name: made.get(name) or features.width(name) for name in self.features}
        self.stored_features = [name for name in self.features if name not in made]

    @classmethod
    def of(cls, options: InputOptions) -> Self:
        """The preprocessor with the options of a dataset."""
        return cls(**{f.name: getattr(options, f.name) for f in dataclasses.fields(cls)})

    @property
    def config(self) -> dict[str, Any]:
        """What `TRANSFORMS` builds this preprocessor from, without the augmentation."""
        options = {f.name: getattr(self, f.name) for f in dataclasses.fields(self)}
        return {"type": type(self).__name__, **options, "augment": ()}

    @property
    def data_up(self) -> str:
        """Where up is in the data, such as 'z' or '-y'."""
        return self.up_axis or self.UP

    @property
    def channels(self) -> list[str]:
        """A name for each input channel."""
        widths = self.widths | {f"signal {n}": signals.WIDTHS[n] + 1 for n in self.signals}
        return [f"{name} {i}" for name, width in widths.items() for i in range(width)]

    def sample(self, cloud: PointCloud, name: str, category: int | None = None) -> Sample:
        """The views through which a model scores a cloud, which is left as it is.

        Args:
            cloud: As its file had it.
            name: For messages.
            category: The kind of shape, for a part model.

        Returns:
            A sample without labels. No view reaches a point that is withheld or not finite.
        """
        raise NotImplementedError

    def coverage(self) -> str:
        """The part of a score's protocol that tells how the points are fed."""
        raise NotImplementedError

    def cleaned(self, cloud: PointCloud, name: str) -> tuple[PointCloud, np.ndarray]:
        """The points that count, in the data's unit, and their rows (M,)."""
        return usable_part(in_unit(cloud, self.unit, name), name)

    def source_fields(self, cloud: PointCloud) -> list[str]:
        """The fields of a cloud that `inputs` may read."""
        read = [features.fields_of(name, cloud) for name in self.stored_features]
        read += [signals.candidates(name, cloud) for name in self.signals]
        return [field for fields in read for field in fields]

    def tally(self, cloud: PointCloud) -> signals.Tally:
        """What the scales of the inputs follow from, for a clean cloud or a chunk of one."""
        colour = ["colour"] if "colour" in self.stored_features else []
        return signals.Tally.of(cloud, [*self.signals, *colour])

    def inputs(
        self,
        cloud: PointCloud,
        name: str,
        labelled: bool = False,
        scales: signals.Scales | None = None,
    ) -> PointCloud:
        """A clean cloud in the model's axes and units, with a field per feature and signal.

        For a part of a file or of a survey, pass the `scales` of the whole.
        """
        scales = scales or signals.scales_of([self.tally(cloud)])[0]
        fields = features.gather(cloud, self.stored_features, name, scales.colour_depth)
        fields |= {signal: signals.measure(signal, cloud, scales) for signal in self.signals}
        if labelled:
            fields["label"] = cloud.fields["label"]
        return mapped(PointCloud(cloud.pos, fields), self.to_model)

    def pack(
        self, cloud: PointCloud, origin: Origin, label: Any = None, category: int | None = None
    ) -> PointBatch:
        """A batch of this one cloud. Only here do positions become float32."""
        columns = [
            features.channels(cloud, self.features, axis_index(self.UP), self.standardise),
            *(signals.channels(cloud.fields[name]) for name in self.signals),
        ]
        return PointBatch(
            pos=torch.from_numpy(cloud.pos.astype(np.float32, order="C")),
            feat=torch.from_numpy(np.concatenate(columns, axis=1, dtype=np.float32)),
            offsets=torch.tensor([0, len(cloud)]),
            label=None if label is None else torch.from_numpy(np.array(label, np.int64, ndmin=1)),
            category=None if category is None else torch.tensor([category]),
            origins=(origin,),
        )

    def order(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """(count,) the order in which points are fed. A leading part of it is a fair sample."""
        if self.shuffle or (self.sampling.num_points or count) < count:
            return rng.permutation(count)
        return np.arange(count)

    def for_training(self, cloud: PointCloud, name: str, rng: np.random.Generator) -> PointCloud:
        """A shape or a crop from `inputs`, after the pipeline and the augmentation."""
        cloud = apply(self.before, cloud, rng, name)
        cloud = cloud.select(self.order(len(cloud), rng)[: self.sampling.num_points])
        return apply([*self.after, *self.augmentation], cloud, rng, name)

    def _separate_signals(self, steps: Sequence[Any]) -> None:
        """Keep the transforms of signals off features of the same names, and the reverse.

        A signal has another scale than such a feature, and NaN where it is unknown.
        """
        for step in flattened(steps):
            if isinstance(step, SignalChange):
                step.signals = tuple(self.signals)
            if names := set(getattr(step, "changes", ())) & set(self.signals):
                raise PcsegError(
                    f"{type(step).__name__} changes the feature '{min(names)}', which is a signal "
                    "here. Use JitterSignals and DropSignals, or move it to `features`."
                )


def apply(
    transforms: Sequence[Any], cloud: PointCloud, rng: np.random.Generator, name: str
) -> PointCloud:
    """The cloud after each transform in turn."""
    for transform in transforms:
        cloud = transform(cloud, rng)
        if not len(cloud):
            raise PcsegError(f"{type(transform).__name__} left no points of {name}.")
    return cloud


def _built(configs: Sequence[Any]) -> list[Any]:
    return [config if callable(config) else TRANSFORMS.build(config) for config in configs]
