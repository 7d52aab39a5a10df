"""Loops and sizes that stay free in a graph."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor


def scan(
    step: Callable[..., Sequence[Tensor]],
    items: Sequence[Tensor],
    shared: Sequence[Any],
    state: Sequence[Tensor] = (),
) -> Sequence[Tensor]:
    """Run `step(*state, *item, *shared)` for each entry of `items`, as one loop of the graph.

    `step` returns the next state and then its results. It may read tensors and free sizes through
    its arguments only. A size comes last in `shared`.

    Returns:
        The last state, and then each result, stacked.
    """
    if shared and isinstance(k := shared[-1], int):  # a fixed size cannot be a loop's input
        return scan(lambda *tensors: step(*tensors, k), items, shared[:-1], state)
    return torch.ops.higher_order.scan(step, list(state), list(items), tuple(shared))


def as_size(value: Tensor) -> Any:
    """A () tensor that is at least 1, as a size."""
    size = value.item()
    torch._check(size >= 1)
    return size


def count_to(size: Any, like: Tensor) -> Tensor:
    """(size,) 0, 1, ... on the device of `like`."""
    return torch.arange(size, device=like.device)


def lowest(keys: Tensor, k: Any) -> tuple[Tensor, Tensor]:
    """The k lowest `keys` (..., n), and their columns. Ties go to the lowest column."""
    if torch.onnx.is_in_onnx_export():  # ONNX's TopK promises that, and PyTorch's does not
        return keys.topk(k, largest=False)
    values, columns = keys.sort(stable=True)
    return values.narrow(-1, 0, k), columns.narrow(-1, 0, k)


def sorted_by(keys: Tensor, order: Tensor) -> Tensor:
    """The rows `order` (N,), sorted by their `keys` (N,). Ties keep their order."""
    return order[lowest(keys[order], order.shape[0])[1]]


def cloud_of_row(offsets: Tensor, rows: Any) -> Tensor:
    """(rows,) the segment that each row lies in."""
    ends = offsets[1:]
    return ends.new_zeros(rows + 1).scatter_add(0, ends, torch.ones_like(ends)).cumsum(0)[:-1]


def padded_rows(offsets: Tensor) -> Tensor:
    """(B, n) the rows of each cloud. Shorter clouds repeat their last."""
    starts, stops = offsets[:-1, None], offsets[1:, None]
    return (starts + count_to(as_size((stops - starts).max()), offsets)).minimum(stops - 1)


class Pieces(NamedTuple):
    """M rows in P pieces of equal size, none of which spans two clouds.

    Attributes:
        rows: (P, size). A cloud's last piece repeats its last row.
        others: (P, 2) where the other rows of each piece's cloud start and stop.
        places: (M,) where each row lies in the flattened `rows`.
        cloud: (M,) that of each row.
    """

    rows: Tensor
    others: Tensor
    places: Tensor
    cloud: Tensor

    @classmethod
    def of(cls, offsets: Tensor, count: Any, other_offsets: Tensor, size: int) -> "Pieces":
        """Those of `count` rows packed by `offsets`, which pair with rows of `other_offsets`."""
        ends = ((offsets[1:] - offsets[:-1] + (size - 1)) // size).cumsum(0)
        piece_offsets, pieces = torch.cat([ends.new_zeros(1), ends]), as_size(ends[-1])
        owner, cloud = cloud_of_row(piece_offsets, pieces), cloud_of_row(offsets, count)
        shift = piece_offsets * size - offsets  # from a cloud's rows to their places
        rows = (count_to(pieces, ends) * size - shift[owner])[:, None] + count_to(size, ends)
        return cls(
            rows.minimum(offsets[owner + 1][:, None] - 1),
            torch.stack([other_offsets[owner], other_offsets[owner + 1]], 1),
            count_to(count, ends) + shift[cloud],
            cloud,
        )

    def by_row(self, results: Tensor) -> Tensor:
        """(M, ...) from the `results` (P, size, ...) of all pieces."""
        return results.flatten(0, 1).index_select(0, self.places)


def between(values: Tensor, bounds: Tensor, dim: int = 0) -> Tensor:
    """The entries of `values` from `bounds[0]` to before `bounds[1]`."""
    start, length = bounds[0].item(), as_size(bounds[1] - bounds[0])
    torch._check(start >= 0)
    torch._check(start + length <= values.shape[dim])
    return values.narrow(dim, start, length)  # type: ignore[arg-type]


def in_pieces(
    step: Callable[..., Tensor], by_row: Sequence[Tensor], shared: Sequence[Tensor], size: int
) -> Tensor:
    """`step(*by_row, *shared)`, on `size` of the M rows of each of `by_row` at a time."""
    count, like = by_row[0].shape[0], by_row[0]
    rows = torch.arange(0, count, size, device=like.device)[:, None] + count_to(size, like)

    def piece(rows: Tensor, *tensors: Tensor) -> list[Tensor]:
        own = [values.index_select(0, rows) for values in tensors[: len(by_row)]]
        return [step(*own, *tensors[len(by_row) :])]

    (results,) = scan(piece, [rows.minimum(rows.new_full((), count - 1))], [*by_row, *shared])
    return results.flatten(0, 1).index_select(0, count_to(count, like))
