import copy

import pytest
import torch

from pcseg.engine.optimizers import MuonAdamW
from pcseg.errors import PcsegError


def parameters(*shapes):
    generator = torch.Generator().manual_seed(0)
    return [torch.nn.Parameter(torch.randn(shape, generator=generator)) for shape in shapes]


def take_steps(optimizer, seeds):
    for seed in seeds:
        generator = torch.Generator().manual_seed(seed)
        for group in optimizer.param_groups:
            for weight in group["params"]:
                weight.grad = torch.randn(weight.shape, generator=generator)
        optimizer.step()


@pytest.mark.parametrize("shape", [(24, 64), (64, 24)])
def test_a_matrix_moves_as_under_torchs_muon(shape):
    (start,), (ours,), (theirs,) = (parameters(shape) for _ in range(3))
    options = dict(lr=0.1, weight_decay=0.05, momentum=0.8)
    take_steps(MuonAdamW([ours], **options), range(4))
    take_steps(torch.optim.Muon([theirs], adjust_lr_fn="match_rms_adamw", **options), range(4))
    assert (ours - theirs).norm() < 0.02 * (theirs - start).norm()  # theirs is in bfloat16


@pytest.mark.parametrize(
    ("shape", "blocks"), [((27, 16, 20), 1), ((200, 300), 2), ((400, 270), 3)], ids=str
)
def test_each_block_steps_along_its_gradients_singular_vectors(shape, blocks):
    (start,), (weight,) = parameters(shape), parameters(shape)
    take_steps(MuonAdamW([weight], lr=1, weight_decay=0), [1])
    step, grad = (x.detach().flatten(0, -2) for x in (start - weight, weight.grad))
    if step.shape[0] > step.shape[1]:
        step, grad = step.T, grad.T
    for own_step, own_grad in zip(step.chunk(blocks), grad.chunk(blocks), strict=True):
        u, _, vh = torch.linalg.svd(own_grad, full_matrices=False)
        gains = u.T @ own_step @ vh.T / (0.2 * step.shape[1] ** 0.5)
        assert 0.68 < gains.diag().min() < gains.diag().max() < 1.21
        assert (gains - gains.diag().diag()).abs().max() < 1e-3


def test_vectors_and_thin_matrices_move_as_under_adamw():
    shapes = (40,), (64, 3), (32, 32, 1), (32, 32)
    ours, theirs = parameters(*shapes), parameters(*shapes)
    options = dict(lr=0.1, weight_decay=0.05, betas=(0.8, 0.9))
    take_steps(MuonAdamW(ours, **options), range(3))
    take_steps(torch.optim.AdamW(theirs, **options), range(3))
    assert list(map(torch.equal, ours, theirs)) == [True, True, True, False]


def test_groups_have_their_own_rates_and_frozen_weights_stay():
    start, (slow, fast, frozen, still) = parameters((16, 16)), parameters(*[(16, 16)] * 4)
    slow.data, fast.data = start[0].data.clone(), start[0].data.clone()
    before = frozen.clone(), still.clone()
    optimizer = MuonAdamW([dict(params=[slow, frozen, still])], lr=0.1, weight_decay=0)
    optimizer.add_param_group(dict(params=[fast], lr=0.3))
    slow.grad = fast.grad = torch.eye(16)
    still.grad = torch.zeros(16, 16)
    optimizer.step()
    torch.testing.assert_close(fast - start[0], 3 * (slow - start[0]))
    assert not torch.equal(slow, start[0])
    assert all(map(torch.equal, (frozen, still), before))


def test_a_resumed_run_takes_the_same_steps():
    whole = parameters((20, 30), (30,))
    optimizer = MuonAdamW(whole)
    take_steps(optimizer, range(2))
    resumed = copy.deepcopy(whole)
    second = MuonAdamW(resumed)
    second.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    for each in (optimizer, second):
        take_steps(each, range(2, 4))
    assert all(map(torch.equal, whole, resumed))


def test_a_step_hook_runs_once_and_sees_every_gradient():
    torch.optim.AdamW(parameters((3,)))  # this wraps the step of its whole class in the hooks
    weights, seen = parameters((20, 30), (30,)), []
    optimizer = MuonAdamW(weights)
    optimizer.register_step_pre_hook(lambda *_: seen.append([w.grad is not None for w in weights]))
    take_steps(optimizer, [0])
    assert seen == [[True, True]]


@pytest.mark.parametrize(
    ("name", "value"), [("momentum", 1), ("betas", (0.9, 1)), ("lr", -1), ("weight_decay", -1)]
)
def test_an_option_out_of_range_is_refused(name, value):
    with pytest.raises(PcsegError, match=name):
        MuonAdamW(parameters((3,)), **{name: value})
