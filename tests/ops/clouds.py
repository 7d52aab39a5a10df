"""The awkward clouds on which every backend of every op is tested."""

import itertools
from typing import NamedTuple

import torch

from pcseg import ops
from pcseg.structures.point_batch import offsets_of

RADIUS = 0.25  # the spacing of the lattice, so that its points lie on the rim of a ball


class Case(NamedTuple):
    pos: torch.Tensor
    offsets: torch.Tensor
    centres: torch.Tensor
    centre_offsets: torch.Tensor

    def to(self, device):
        return self._replace(pos=self.pos.to(device), centres=self.centres.to(device))


def _with_holes(pos):
    pos[::7, 0], pos[3::11, 1], pos[5::13, 1], pos[4::17] = torch.nan, torch.inf, -torch.inf, 3e38
    return pos


# Each is the clouds' sizes, and what becomes of points drawn from the unit cube.
CLOUDS = {
    "ragged": ([150, 17, 33], lambda pos: pos),
    "tiny": ([1, 2, 1, 3], lambda pos: pos / 4),
    "duplicates": ([70, 20], lambda pos: pos[torch.arange(len(pos)) % 3]),
    "lattice": ([140], lambda pos: (pos * 4).floor() * RADIUS),
    "far_offset": ([60, 16], lambda pos: pos + torch.tensor([5e4, -5e5, 100])),
    "empty_balls": ([40, 9], lambda pos: pos),
    "non_finite": ([50, 20], _with_holes),
}


def noise(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def make_case(name, sizes=None):
    """Every third point is a centre."""
    sizes, change = sizes or CLOUDS[name][0], CLOUDS[name][1]
    pos = change(torch.rand(sum(sizes), 3, generator=torch.Generator().manual_seed(0)))
    centres = [cloud[::3] for cloud in pos.split(sizes)]
    case = Case(pos, offsets_of(sizes), torch.cat(centres), offsets_of(list(map(len, centres))))
    if name == "empty_balls":
        case.centres[::2] += 5
    return case


def spans(offsets):
    return list(itertools.pairwise(offsets.tolist()))


def assert_matches_reference(example, **tolerance):
    """Outputs and gradients have the reference's types and values. Indices must be equal."""
    with ops.reference_ops():
        expected = example.run()
    for actual, wanted in zip(example.run(), expected, strict=True):
        close = tolerance if wanted.is_floating_point() else {}
        torch.testing.assert_close(actual, wanted, equal_nan=True, **close)


def assert_accurate(example, dtype):
    """With inputs in `dtype`, results have that type and are near those in double precision."""
    inputs = [tensor.to(dtype) for tensor in example.inputs]
    exact = type(example)(example.call, *(tensor.double() for tensor in inputs)).run()
    for actual, wanted in zip(type(example)(example.call, *inputs).run(), exact, strict=True):
        assert actual.dtype == dtype
        scale = 1 + wanted.detach().abs().nan_to_num(0, 0).max().item()
        atol = 4 * torch.finfo(dtype).eps * scale
        torch.testing.assert_close(actual.double(), wanted, rtol=0, atol=atol, equal_nan=True)
