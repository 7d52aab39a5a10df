import numpy as np
import pytest
import torch

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.ops.selfcheck import Example
from pcseg.structures.point_batch import offsets_of
from tests.ops.clouds import assert_accurate, assert_matches_reference, make_case, noise

REDUCTIONS = ["max", "mean", "sum"]


def pair_pooling(case, device, width):
    # Whole numbers, so that many pairs sum to exactly 0, where ReLU passes no gradient.
    p, q = noise(len(case.pos), width).round(), noise(len(case.centres), width, seed=1).round()
    return Example(
        lambda p, q: ops.pair_pool(p, case.offsets, q, case.centre_offsets),
        p.to(device),
        q.to(device),
    )


@pytest.mark.parametrize("reduce", REDUCTIONS)
def test_segment_reference_matches_numpy(reduce):
    feat, offsets = noise(9, 2).double(), offsets_of([5, 1, 3])
    expected = [getattr(part, reduce)(0) for part in np.split(feat.numpy(), [5, 6])]
    np.testing.assert_allclose(ops.segment_pool(feat, offsets, reduce), expected)
    assert torch.autograd.gradcheck(ops.segment_pool, (feat.requires_grad_(), offsets, reduce))


def test_pair_reference_matches_numpy():
    p, q = noise(5, 2).double(), noise(4, 2, seed=1).double()
    partners = [q[:1].numpy()] * 3 + [q[1:].numpy()] * 2
    expected = [
        np.maximum(row + some, 0).mean(0) for row, some in zip(p.numpy(), partners, strict=True)
    ]
    arguments = p, offsets_of([3, 2]), q, offsets_of([1, 3])
    np.testing.assert_allclose(ops.pair_pool(*arguments), expected)
    p.requires_grad_(), q.requires_grad_()
    assert torch.autograd.gradcheck(ops.pair_pool, arguments)


@pytest.mark.parametrize("reduce", REDUCTIONS)
def test_kernel_of_segment_pool_matches_reference(case, device, reduce):
    # Positions bring their ties, infinities and NaNs; a sum of far ones would only test rounding.
    special = case.pos if reduce == "max" else case.pos.where(~case.pos.isfinite(), 1)
    feat = torch.cat([special, noise(len(case.pos), 67)], 1).to(device)
    example = Example(lambda feat: ops.segment_pool(feat, case.offsets, reduce), feat)
    assert_matches_reference(example, rtol=1e-5, atol=1e-4)


def test_kernel_gives_a_tied_maximum_to_the_lowest_row(device):
    feat = torch.full((100, 3), -torch.inf, device=device)
    feat[[35, 66, 98], 0], feat[[37, 65], 1], feat[2, 1] = -2, torch.nan, torch.inf
    ops.segment_pool(feat.requires_grad_(), offsets_of([100])).sum().backward()
    assert feat.grad.nonzero().tolist() == [[0, 2], [35, 0], [37, 1]]


@pytest.mark.parametrize("width", [1, 70])
def test_kernel_of_pair_pool_matches_reference(case, device, width):
    assert_matches_reference(pair_pooling(case, device, width))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_kernel_keeps_half_types(device, dtype):
    case = make_case("ragged")
    assert_accurate(pair_pooling(case, device, 8), dtype)
    for reduce in REDUCTIONS:
        feat = noise(len(case.pos), 8).to(device)
        assert_accurate(
            Example(lambda x, r=reduce: ops.segment_pool(x, case.offsets, r), feat), dtype
        )


def test_bad_arguments():
    feat, offsets = noise(4, 2), offsets_of([3, 1])
    with pytest.raises(PcsegError, match="Did you mean 'mean'"):
        ops.segment_pool(feat, offsets, "meen")
    with pytest.raises(PcsegError, match="from 0 to 4"):
        ops.segment_pool(feat, offsets_of([3, 2]))
    with pytest.raises(PcsegError, match="p has 2 channels and q has 3"):
        ops.pair_pool(feat, offsets, noise(4, 3), offsets)
    with pytest.raises(PcsegError, match="2 clouds were paired with 1"):
        ops.pair_pool(feat, offsets, feat, offsets_of([4]))
