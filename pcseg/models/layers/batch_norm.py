"""BatchNorm as a scale and a shift, for fused layers that never hold the rows it would see."""

from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor, nn

from pcseg.ops.checks import wide_type

BatchNorm = nn.BatchNorm1d | nn.SyncBatchNorm


def can_fold(norm: nn.Module) -> bool:
    """Whether `scale_and_shift` stands in for `norm` exactly."""
    is_plain = type(norm) in (nn.BatchNorm1d, nn.SyncBatchNorm)
    return is_plain and bool(norm.affine and norm.track_running_stats)


def is_synchronised(norm: BatchNorm) -> bool:
    """Whether the statistics of `norm` span several processes."""
    is_shared = isinstance(norm, nn.SyncBatchNorm) and dist.is_available() and dist.is_initialized()
    return is_shared and dist.get_world_size(getattr(norm, "process_group", None)) > 1


def is_direct(norm: BatchNorm) -> bool:
    """Whether a batch's statistics are used as they are, so that one op can find and apply them.

    Otherwise they pass through `scale_and_shift`: to be shared among processes, or because compiled
    code does not know yet whether there is more than one row.
    """
    return not (torch.compiler.is_compiling() or is_synchronised(norm))


def needs_statistics(norm: BatchNorm, rows: int) -> bool:
    """Whether `norm` uses the batch's statistics. A lone row takes the running ones."""
    return norm.training and (not is_direct(norm) or rows > 1)


def statistics(x: Tensor) -> tuple[Tensor, Tensor]:
    """The mean (C,) and biased variance (C,) of x (N, C), in at least float32."""
    wide = x.to(wide_type(x))
    variance, mean = torch.var_mean(wide, 0, correction=0)
    return mean, variance


def scale_and_shift(
    norm: Any, statistics: tuple[Tensor, Tensor] | None = None, rows: int | Tensor = 0
) -> tuple[Tensor, Tensor]:
    """What `norm` multiplies by and then adds, each (C,).

    Given the mean and biased variance of a batch of `rows`, it uses and tracks those.
    """
    if statistics is None:
        mean, variance = norm.running_mean, norm.running_var
    elif is_synchronised(norm):
        mean, variance, all_rows = _across_processes(*statistics, rows, norm.process_group)
        track(norm, mean, variance, all_rows)
    elif torch.compiler.is_compiling():
        mean, variance = _unless_lone(norm, *statistics, rows)
    else:
        mean, variance = statistics
        track(norm, mean, variance, rows)
    scale = norm.weight * (variance + norm.eps).rsqrt()
    return scale, norm.bias - mean * scale


@torch.no_grad()
def track(
    norm: Any, mean: Tensor, variance: Tensor, rows: int | Tensor, counts: bool | Tensor = True
) -> None:
    """Update the running statistics, as `norm` itself would, if this batch `counts`."""
    norm.num_batches_tracked += counts
    momentum = norm.momentum
    if momentum is None:
        momentum = 1 / norm.num_batches_tracked.clamp_min(1).to(mean.dtype)
    norm.running_mean.lerp_(mean, momentum * counts)
    norm.running_var.lerp_(variance * (rows / (rows - 1)), momentum * counts)


def _unless_lone(
    norm: Any, mean: Tensor, variance: Tensor, rows: int | Tensor
) -> tuple[Tensor, Tensor]:
    """Track and return the statistics, or for a lone row the running ones, with no branch."""
    count = mean.new_ones(()) * rows
    mean = mean.where(count > 1, norm.running_mean)
    variance = variance.where(count > 1, norm.running_var)
    track(norm, mean, variance, count.clamp_min(2), counts=count > 1)
    return mean, variance


def _across_processes(
    mean: Tensor, variance: Tensor, rows: int | Tensor, group: Any
) -> tuple[Tensor, Tensor, Tensor]:
    wide_mean = mean.double()
    local = torch.stack([torch.ones_like(wide_mean), wide_mean, variance + wide_mean.square()])
    counts, total, total_square = _SumOverProcesses.apply(local * rows, group)
    shared_mean = total / counts
    shared_variance = (total_square / counts - shared_mean.square()).clamp_min(0)
    return shared_mean.to(mean.dtype), shared_variance.to(mean.dtype), counts[0].to(mean.dtype)


class _SumOverProcesses(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, local: Tensor, group: Any) -> Tensor:
        ctx.group, total = group, local.clone(memory_format=torch.contiguous_format)
        dist.all_reduce(total, group=group)
        return total

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return _SumOverProcesses.apply(grad, ctx.group), None
