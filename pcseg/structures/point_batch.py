"""Clouds of any sizes, packed end to end."""

import dataclasses
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils import _pytree as pytree

from pcseg.errors import PcsegError
from pcseg.structures.devices import offsets_on


@dataclass(frozen=True, eq=False)
class Origin:
    """A cloud's name, and the way back to the points of its file.

    Original point `points[i]` takes the scores of the cloud's row `rows[i]`, with `weight[i]`
    where clouds overlap. No point is listed twice. Training and classification need the name alone.
    """

    name: str
    points: np.ndarray | None = None
    rows: np.ndarray | None = None
    weight: np.ndarray | None = None


def offsets_of(sizes: Tensor | Sequence[int]) -> Tensor:
    """The (B + 1,) offsets of B clouds with these sizes."""
    sizes = torch.as_tensor(sizes, dtype=torch.long, device="cpu")
    return torch.cat([sizes.new_zeros(1), sizes.cumsum(0)])


def segment_of_row(offsets: Tensor, device: torch.device, rows: int | None = None) -> Tensor:
    """(N,) The segment that each row lies in, made without waiting for the device.

    Code that may be compiled gives N as `rows`, since the compiler cannot read it from `offsets`.
    """
    rows = int(offsets[-1]) if rows is None else rows
    return torch.repeat_interleave(offsets_on(offsets, device).diff(), output_size=rows)


@dataclass(frozen=True, eq=False)
class PointBatch:
    """B clouds with N points in all. Cloud b is the rows `offsets[b]:offsets[b + 1]`.

    It is a pytree, whose leaves are its tensors.

    Attributes:
        pos: (N, 3) positions. Half precision becomes float32.
        feat: (N, C) features. C may be 0.
        offsets: (B + 1,) int64. Always on the CPU, so that no step waits for a GPU to learn a size.
        label: (N,) for segmentation or (B,) for classification. -1 is ignored. Soft labels are
            (N, K) or (B, K) probabilities, and a row of zeros is ignored.
        category: (B,) the kind of each shape, for part segmentation.
        origins: One `Origin` per cloud, or none.
        group_mean: (N, 3) the mean position of the group behind each point, if a stage grouped.
        neighbours: (N, k) the rows of each point's neighbours in this level, if a stage kept them.
        fields: Any further tensors of N rows, by name. They follow `take`, `cat` and `to`.
        parent_rows: (N,) the rows of the level before that these points were taken from.
        inverse: For each point of the level before, the row here that it was pooled into.

    Example:
        >>> clouds = [PointBatch.from_dense(torch.zeros(1, size, 3)) for size in (2, 3)]
        >>> PointBatch.cat(clouds).offsets.tolist()
        [0, 2, 5]
    """

    pos: Tensor
    feat: Tensor
    offsets: Tensor
    label: Tensor | None = None
    category: Tensor | None = None
    origins: tuple[Origin, ...] = ()
    group_mean: Tensor | None = None
    neighbours: Tensor | None = None
    fields: Mapping[str, Tensor] = field(default_factory=dict)
    parent_rows: Tensor | None = None
    inverse: Tensor | None = None

    def __post_init__(self) -> None:
        if self.pos.ndim != 2 or self.pos.shape[1] != 3:
            raise PcsegError(f"pos must have shape (N, 3), not {tuple(self.pos.shape)}.")
        count = self.pos.shape[0]
        if self.feat.ndim != 2 or self.feat.shape[0] != count:
            raise PcsegError(f"feat must have shape ({count}, C), not {tuple(self.feat.shape)}.")
        for name, values in self.fields.items():
            if not isinstance(values, Tensor) or values.shape[:1] != (count,):
                raise PcsegError(f"The field '{name}' must be a tensor of {count} rows.")
        object.__setattr__(self, "offsets", self.offsets.to("cpu", torch.long))
        if self.pos.dtype in (torch.float16, torch.bfloat16):  # squared distances would underflow
            object.__setattr__(self, "pos", self.pos.float())
        if self.category is not None:  # torch would index with uint8 as with a mask
            object.__setattr__(self, "category", self.category.long())
        if torch.compiler.is_compiling():  # each op checks the offsets when the compiled code runs
            return
        bounds = self.offsets.tolist()
        if len(bounds) < 2 or bounds[0] != 0 or bounds[-1] != count or bounds != sorted(bounds):
            raise PcsegError(f"offsets must rise from 0 to {count}, but are {bounds}.")
        if len(set(bounds)) < len(bounds):
            raise PcsegError(f"{self.names[int(self.sizes.argmin())]} has no points.")

    @classmethod
    def from_dense(
        cls,
        pos: Tensor,
        feat: Tensor | None = None,
        label: Tensor | None = None,
        category: Tensor | None = None,
        fields: Mapping[str, Tensor] | None = None,
    ) -> "PointBatch":
        """Pack B clouds of N points each.

        Args:
            pos: (B, N, 3).
            feat: (B, N, C), or None for no features.
            label: (B, N) or (B,) classes, or (B, N, K) or (B, K) probabilities.
            category: (B,).
            fields: Tensors (B, N, ...) by name.

        Returns:
            A batch of B * N rows.
        """
        fields = fields or {}
        given = pos, feat, label, category, *fields.values()
        if not all(x is None or isinstance(x, Tensor) for x in given):
            raise PcsegError("A PointBatch holds tensors. torch.as_tensor converts an array.")
        if pos.ndim != 3:
            raise PcsegError(f"pos must have shape (B, N, 3), not {tuple(pos.shape)}.")
        feat = pos.new_empty(*pos.shape[:2], 0) if feat is None else feat
        for name, values in {**fields, "feat": feat}.items():
            if values.shape[:2] != pos.shape[:2]:
                shapes = f"{tuple(values.shape)} does not fit pos {tuple(pos.shape)}"
                raise PcsegError(f"{name} {shapes}.")
        return cls(
            pos.flatten(0, 1),
            feat.flatten(0, 1),
            torch.arange(pos.shape[0] + 1, device="cpu") * pos.shape[1],
            None if label is None else _packed_label(label, pos.shape[1]),
            category,
            fields={name: values.flatten(0, 1) for name, values in fields.items()},
        )

    @classmethod
    def cat(cls, batches: Sequence["PointBatch"]) -> "PointBatch":
        """Join batches.

        Args:
            batches: At least one. They must have the same `fields`.

        Returns:
            One batch with the clouds of all, in order. It has the optional tensors that all have,
            apart from `parent_rows` and `inverse`, which refer to other batches.
        """

        def joined(parts: list[Any]) -> Any:
            return None if any(part is None for part in parts) else torch.cat(parts)

        names = batches[0].fields.keys()
        for batch in batches:
            if odd := batch.fields.keys() ^ names:
                raise PcsegError(f"Only some of these batches have the field '{min(odd)}'.")
        starts = itertools.accumulate((len(batch.pos) for batch in batches), initial=0)
        neighbours = [
            None if batch.neighbours is None else batch.neighbours + start
            for batch, start in zip(batches, starts, strict=False)
        ]
        return cls(
            offsets=offsets_of(torch.cat([batch.sizes for batch in batches])),
            origins=tuple(origin for batch in batches for origin in batch.origins),
            neighbours=joined(neighbours),
            fields={name: torch.cat([batch.fields[name] for batch in batches]) for name in names},
            **{name: joined([getattr(batch, name) for batch in batches]) for name in _VALUES},
        )

    def __len__(self) -> int:
        """The number of clouds."""
        return self.num_clouds

    @property
    def num_clouds(self) -> int:
        """B. Unlike `len(batch)`, it stays a variable in an exported model."""
        return self.offsets.shape[0] - 1

    @property
    def sizes(self) -> Tensor:
        """(B,) points per cloud, on the CPU."""
        return self.offsets.diff()

    @property
    def names(self) -> list[str]:
        """Each cloud's name, for messages."""
        return [origin.name for origin in self.origins] or [f"Cloud {i}" for i in range(len(self))]

    @property
    def cloud_of_point(self) -> Tensor:
        """(N,) the cloud that each point belongs to."""
        return segment_of_row(self.offsets, self.pos.device, self.pos.shape[0])

    @property
    def region_centre(self) -> Tensor:
        """(N, 3) the middle of the region that each point stands for."""
        return self.pos if self.group_mean is None else self.group_mean

    def replace(self, **changes: Any) -> "PointBatch":
        """A copy with some attributes changed."""
        return dataclasses.replace(self, **changes)

    def take(self, rows: Tensor, offsets: Tensor) -> "PointBatch":
        """Start a coarser level from some of these points.

        Args:
            rows: (M,) int64, cloud by cloud, as a sampler gives them.
            offsets: (B + 1,) the packing of `rows`.

        Returns:
            Those points with their `fields` and `parent_rows`, without features or labels.
        """
        pos, fields = self.pos[rows], {name: v[rows] for name, v in self.fields.items()}
        feat = pos.new_empty(pos.shape[0], 0)
        return PointBatch(pos, feat, offsets, None, self.category, fields=fields, parent_rows=rows)

    def to(self, device: torch.device | str, non_blocking: bool = False) -> "PointBatch":
        """The batch on `device`, apart from `offsets`."""
        return self._moved(lambda tensor: tensor.to(device, non_blocking=non_blocking))

    def pin_memory(self) -> "PointBatch":
        """Called by a DataLoader with `pin_memory=True`."""
        return self._moved(Tensor.pin_memory)

    def _moved(self, move: Callable[[Tensor], Tensor]) -> "PointBatch":
        tensors = {name: getattr(self, name) for name in (*_VALUES, *_INDICES)}
        return self.replace(
            fields={name: move(tensor) for name, tensor in self.fields.items()},
            **{name: move(tensor) for name, tensor in tensors.items() if tensor is not None},
        )


_VALUES = ("pos", "feat", "label", "category", "group_mean")
_INDICES = ("neighbours", "parent_rows", "inverse")
_Layout = tuple[tuple[str, ...], tuple[Origin, ...]]  # the attributes that are set, and the origins


def _packed_label(label: Tensor, points_per_cloud: int) -> Tensor:
    if label.is_floating_point() and label.ndim > 1:
        hard_widths = (1, points_per_cloud) if label.ndim == 2 else (1,)
        if label.shape[-1] not in hard_widths:
            return label.flatten(0, -2)
    return label.flatten()


def _flatten_with_keys(batch: PointBatch) -> tuple[list[tuple[Any, Any]], _Layout]:
    every = (*_VALUES, "offsets", *_INDICES, "fields")
    names = tuple(name for name in every if getattr(batch, name) is not None)
    children = [(pytree.GetAttrKey(name), getattr(batch, name)) for name in names]
    return children, (names, batch.origins)


def _flatten(batch: PointBatch) -> tuple[list[Any], _Layout]:
    children, layout = _flatten_with_keys(batch)
    return [child for _, child in children], layout


def _unflatten(children: Iterable[Any], layout: _Layout) -> PointBatch:
    # Without the checks: a leaf may be a tensor without values, or whatever tree_map made of it.
    batch, (names, origins) = object.__new__(PointBatch), layout
    vars(batch).update(zip(names, children, strict=True), origins=origins)
    return batch


pytree.register_pytree_node(
    PointBatch,
    _flatten,
    _unflatten,
    serialized_type_name="pcseg.PointBatch",
    flatten_with_keys_fn=_flatten_with_keys,
)
