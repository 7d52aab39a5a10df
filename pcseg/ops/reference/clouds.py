"""Work through packed clouds, as many at a time as fit in a piece of bounded size.

A GPU pays for each launch, so a loop over single clouds would leave it idle.
"""

import itertools
from collections.abc import Iterator

import torch
from torch import Tensor

from pcseg.ops.checks import wide_type
from pcseg.structures.devices import to_device


def most_elements(device: torch.device) -> int:
    """The numbers in a piece. A CPU is faster on smaller ones."""
    return 1 << 22 if device.type == "cpu" else 1 << 24


class Runs:
    """b consecutive runs of packed rows, side by side. Shorter ones repeat their last row.

    Attributes:
        bounds: The first row of each run, and the end of the last.
        length: n, the rows of the longest.
        sizes: (b,).
        rows, is_padding: (b, n).
    """

    def __init__(self, bounds: list[int], device: torch.device) -> None:
        sizes = [stop - start for start, stop in itertools.pairwise(bounds)]
        self.bounds, self.length, self._is_even = bounds, max(sizes), len(set(sizes)) == 1
        columns = torch.arange(self.length)
        starts, stops = torch.tensor([bounds[:-1], bounds[1:]])[..., None]
        is_padding = starts + columns >= stops
        parts = (
            stops - starts,
            (starts + columns).minimum(stops - 1),
            (~is_padding).view(-1).nonzero(),
        )
        # One copy to the device, made on the CPU since `nonzero` would wait for a GPU.
        table = torch.cat([part.flatten() for part in parts])
        table = to_device(table, device)
        self.sizes, rows, self._places = table.split([part.numel() for part in parts])
        self.rows = rows.view(-1, self.length)
        self.is_padding = torch.arange(self.length, device=device) >= self.sizes[:, None]

    def take(self, values: Tensor) -> Tensor:
        """(b, n, ...) from all packed `values` (N, ...)."""
        if self._is_even:
            return values[self.bounds[0] : self.bounds[-1]].unflatten(0, self.rows.shape)
        return values[self.rows]

    def pack(self, values: Tensor) -> Tensor:
        """`values` (b, n, ...) end to end, without the padding."""
        return values.flatten(0, 1) if self._is_even else values.flatten(0, 1)[self._places]

    def rows_at(self, columns: Tensor) -> Tensor:
        """The packed rows at `columns` (b, ...) of each run."""
        return self.rows.gather(1, columns.flatten(1)).view(columns.shape)

    def fill_padding(self, values: Tensor, value: float, dim: int = 1) -> Tensor:
        """`values` (b, ...), with `value` in the padding of the runs, which lie along `dim`."""
        if self._is_even:
            return values
        shape = [len(values)] + [1] * (values.ndim - 1)
        shape[dim] = self.length
        return values.masked_fill(self.is_padding.view(shape), value)

    def mean(self, values: Tensor) -> Tensor:
        """(b, ...) that of each run in `values` (b, n, ...)."""
        wide = wide_type(values)
        total = self.fill_padding(values, 0).sum(1, dtype=wide)
        return (total / self.sizes.view(-1, *[1] * (total.ndim - 1))).to(values.dtype)


def batches(offsets: Tensor, device: torch.device, width: int = 1) -> Iterator[Runs]:
    """Whole clouds: one, or as many as can hold `width` numbers a row."""
    bounds = offsets.tolist()
    for clouds in _fitting(offsets.diff().tolist(), [width] * (len(bounds) - 1), device):
        yield Runs(bounds[clouds], device)


def pieces(
    offsets: Tensor, other_offsets: Tensor, device: torch.device, width: int = 1
) -> Iterator[tuple[Runs, Runs]]:
    """Rows of some clouds, and all their other rows: few enough to hold `width` numbers a pair."""
    bounds, other_bounds = offsets.tolist(), other_offsets.tolist()
    widths = (other_offsets.diff() * width).tolist()
    for clouds in _fitting(offsets.diff().tolist(), widths, device):
        own, others = bounds[clouds], Runs(other_bounds[clouds], device)
        if len(own) > 2:
            yield Runs(own, device), others
            continue
        step = max(1, most_elements(device) // max(1, others.length * width))
        for start in range(own[0], own[1], step):
            yield Runs([start, min(start + step, own[1])], device), others


def _fitting(sizes: list[int], widths: list[int], device: torch.device) -> Iterator[slice]:
    """Slices of the offsets: of one cloud, or of as many as fit in a piece once they are padded."""
    first = longest = widest = 0
    for cloud, (size, width) in enumerate(zip(sizes, widths, strict=True)):
        longest, widest = max(longest, size), max(widest, width)
        if cloud > first and (cloud + 1 - first) * longest * widest > most_elements(device):
            yield slice(first, cloud + 1)
            first, longest, widest = cloud, size, width
    yield slice(first, None)


def squared_distances(centres: Tensor, pos: Tensor) -> Tensor:
    """(b, m, n) from centres (b, m, 3) to pos (b, n, 3), as on every backend: NaN is infinite."""
    x, y, z = (centres.mT.contiguous()[..., None] - pos.mT[:, :, None]).square_().unbind(1)
    return (x + y).add_(z).nan_to_num_(torch.inf, torch.inf)
