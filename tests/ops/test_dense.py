import pytest
import torch
from torch.nn import functional

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.ops.cpu import linear


@pytest.fixture(autouse=True)
def kernel_for_few_rows(monkeypatch):
    monkeypatch.setattr(linear, "LEAST_WORK", (64, 0))


def assert_same_with_gradients(function, oracle, *inputs, tolerance=1e-4):
    leaves = [x.clone().requires_grad_() for x in inputs]
    exact = [x.double().requires_grad_() for x in inputs]
    actual, expected = function(*leaves), oracle(*exact)
    direction = torch.randn(actual.shape)
    actual.backward(direction)
    expected.backward(direction.double())
    for a, b in [
        (actual, expected),
        *((x.grad, y.grad) for x, y in zip(leaves, exact, strict=True)),
    ]:
        torch.testing.assert_close(
            a.double(), b, rtol=0, atol=tolerance * float(b.detach().abs().max())
        )


@pytest.mark.parametrize("relu", [False, True])
@pytest.mark.parametrize(
    "shape", [(1, 5, 7), (64, 1, 1), (67, 3, 50), (301, 131, 64), (515, 32, 97)]
)
def test_linear(shape, relu):
    torch.manual_seed(0)
    rows, inputs, outputs = shape
    assert_same_with_gradients(
        lambda *args: ops.linear(*args, relu=relu),
        lambda *args: functional.linear(*args).clamp_min(0 if relu else -torch.inf),
        torch.randn(rows, inputs + 2)[:, 2:],
        torch.randn(outputs, inputs),
        torch.randn(outputs),
    )


@pytest.mark.parametrize("relu", [False, True])
@pytest.mark.parametrize("shape", [(1, 5, 7), (67, 0, 32), (67, 3, 50), (301, 131, 96)])
def test_linear_add(shape, relu):
    torch.manual_seed(0)
    rows, inputs, outputs = shape
    x, weight = torch.randn(rows, inputs), torch.randn(outputs, inputs)
    bias, trunk = torch.randn(outputs), torch.randn(rows, outputs + 2)[:, 2:]

    def oracle(x, weight, bias, trunk):
        return (x @ weight.T + bias + trunk).clamp_min(0 if relu else -torch.inf)

    actual = ops.linear_add(x, weight, bias, trunk, relu)
    torch.testing.assert_close(actual, oracle(x, weight, bias, trunk), atol=1e-4, rtol=0)
    if inputs:
        assert_same_with_gradients(
            lambda *args: ops.linear_add(*args, relu), oracle, x, weight, bias, trunk
        )
    with pytest.raises(PcsegError, match="does not fit the product"):
        ops.linear_add(x, weight, bias, trunk[1:])


def test_a_row_of_linear_depends_on_no_other_row():
    x, weight = torch.randn(300, 37), torch.randn(20, 37)
    clean = ops.linear(x, weight)
    x[5] = torch.nan
    spoilt = ops.linear(x, weight, relu=True)
    assert spoilt[5].isnan().all()
    assert spoilt[6:].equal(clean[6:].relu())


@pytest.mark.parametrize("backend", ["", "reference"])
@pytest.mark.parametrize(("rows", "width", "mean"), [(3, 3, 0), (700, 37, 0), (256, 64, 30)])
def test_batch_norm_relu(rows, width, mean, backend, monkeypatch):
    monkeypatch.setenv("PCSEG_OPS", backend)
    torch.manual_seed(0)
    x, weight, bias = torch.randn(rows, width) + mean, torch.randn(width), torch.randn(width)
    assert_same_with_gradients(
        lambda *args: ops.batch_norm_relu(*args, 1e-5)[0],
        lambda x, w, b: ((x - x.mean(0)) / (x.var(0, correction=0) + 1e-5).sqrt() * w + b).relu(),
        x,
        weight,
        bias,
    )
    statistics = ops.batch_norm_relu(x, weight, bias, 1e-5)[1:]
    torch.testing.assert_close(statistics, (x.mean(0), x.var(0, correction=0)))


@pytest.mark.parametrize("rows", [5, 9000])
def test_scale_shift(rows):
    torch.manual_seed(0)
    x, trunk, scale, shift = *torch.randn(2, rows, 64), *torch.randn(2, 64)
    torch.testing.assert_close(ops.scale_shift(x, scale, shift), (x * scale + shift).relu())
    torch.testing.assert_close(ops.scale_shift(x, scale, shift, trunk), x * scale + shift + trunk)
    assert_same_with_gradients(
        ops.scale_shift, lambda x, a, b, trunk: x * a + b + trunk, x, scale, shift, trunk
    )


@pytest.mark.parametrize("rows", [5, 9000])
def test_concatenate(rows):
    feats = [torch.randn(rows, width) for width in (3, 0, 40)]
    assert_same_with_gradients(
        lambda a, b: ops.concatenate([a, feats[1], b]), lambda *xs: torch.cat(xs, 1), *feats[::2]
    )
    assert ops.concatenate([feats[0].bfloat16(), feats[2].bfloat16()]).dtype == torch.bfloat16
    with pytest.raises(PcsegError, match="the same N"):
        ops.concatenate([feats[0], feats[2][1:]])


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_dropout_is_unbiased_independent_and_seeded(share):
    x = torch.ones(4000, 64, requires_grad=True)
    torch.manual_seed(0)
    out = ops.dropout(x, share)
    out.sum().backward()
    assert x.grad.equal(out)
    assert out.unique().tolist() == pytest.approx([0, 1 / (1 - share)])
    dropped = (out == 0).float()
    assert (dropped.mean(0) - share).abs().max() < 0.035
    assert (dropped.T.corrcoef() - torch.eye(64)).abs().max() < 0.08
    assert not ops.dropout(x, share).equal(out)
    torch.manual_seed(0)
    assert ops.dropout(x, share).equal(out)


def test_mismatched_widths_are_refused():
    with pytest.raises(PcsegError, match=r"\(N, 4\)"):
        ops.linear(torch.ones(100, 3), torch.ones(2, 4))
    with pytest.raises(PcsegError, match=r"\(N, 4\)"):
        ops.batch_norm_relu(torch.ones(100, 3), torch.ones(4), torch.ones(4), 1e-5)
    with pytest.raises(PcsegError, match="at least 2 rows"):
        ops.batch_norm_relu(torch.ones(0, 4), torch.ones(4), torch.ones(4), 1e-5)
    with pytest.raises(PcsegError, match=r"bias \(2,\)"):
        ops.linear(torch.ones(100, 3), torch.ones(4, 3), torch.ones(2))
    with pytest.raises(PcsegError, match=r"\(N, C\)"):
        ops.dropout(torch.ones(2, 100, 3), 0.5)


@pytest.mark.parametrize(
    "changes",
    [
        dict(pos=torch.ones(9, 2)),
        dict(centres=torch.ones(4, 2)),
        dict(rows=torch.zeros(4, 0, dtype=torch.long)),
        dict(found=torch.ones(3, dtype=torch.long)),
    ],
)
def test_groups_that_a_kernel_would_read_past_are_refused(changes):
    rows, found = torch.zeros(4, 2, dtype=torch.long), torch.ones(4, dtype=torch.long)
    groups = ops.Groups(torch.ones(9, 3), torch.ones(4, 3), torch.tensor([0, 4]), rows, found)
    assert ops.group_moments(groups)[0].sum() == 8
    with pytest.raises(PcsegError, match="Groups need"):
        ops.group_moments(groups._replace(**changes))
