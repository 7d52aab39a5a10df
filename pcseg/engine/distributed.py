"""Start a process group, and wrap a model for it, on GPUs and CPUs alike."""

import contextlib
import gc
import multiprocessing
import os
from collections.abc import Iterator, Mapping
from typing import Any

import torch
from mmengine import dist
from mmengine.model import MMDistributedDataParallel
from torch import nn

from pcseg.engine.internals import allow_ranks_without_gpu, replaced
from pcseg.errors import PcsegError, check_choice
from pcseg.inference.building import choose_device

_MARK_OF = {"pytorch": "LOCAL_RANK", "slurm": "SLURM_PROCID", "mpi": "OMPI_COMM_WORLD_RANK"}

allow_ranks_without_gpu()


@contextlib.contextmanager
def process_group(
    launcher: str | None, device: str | None, dist_cfg: Mapping[str, Any]
) -> Iterator[torch.device]:
    """Join the ranks that `launcher` started for the block, and yield this one's device.

    After an error the group is left as it is: taking it down could wait for the other ranks,
    while a process that exits ends them.
    """
    was_joined = dist.is_distributed()
    yield join_ranks(launcher, device, dist_cfg)
    if dist.is_distributed() and not was_joined:
        dist.barrier()
        torch.distributed.destroy_process_group()
        gc.collect()  # ends the group's threads, which can abort Python as it exits


def join_ranks(
    launcher: str | None, device: str | None, dist_cfg: Mapping[str, Any]
) -> torch.device:
    """Start the process group, if there are several ranks, and return this one's device.

    With no launcher named, torchrun is recognised.
    """
    launcher = launcher or ("pytorch" if "LOCAL_RANK" in os.environ else "none")
    check_choice("launcher", launcher, ["none", *_MARK_OF])
    if launcher == "none" or dist.is_distributed():
        return choose_device(device)
    if _MARK_OF[launcher] not in os.environ:
        raise PcsegError(
            f"--launcher {launcher} did not start this: {_MARK_OF[launcher]} is unset."
        )
    if device is not None and ":" in device:
        raise PcsegError("Each rank takes its own GPU. Choose them with CUDA_VISIBLE_DEVICES.")
    on_gpu = device in (None, "cuda") and torch.cuda.is_available()
    options = {"backend": "nccl" if on_gpu else "gloo", **dist_cfg}
    if launcher != "slurm":
        options.pop("port", None)
    multiprocessing.get_start_method()  # settles on Python's default; mmengine would set 'spawn'
    # mmengine's launchers select a GPU whatever the backend.
    select = torch.cuda.set_device if on_gpu else lambda _: None
    with replaced(torch.cuda, "set_device", select):
        dist.init_dist(launcher, **options)
    return torch.device("cuda", torch.cuda.current_device()) if on_gpu else choose_device(device)


class DataParallel(MMDistributedDataParallel):
    """DDP that accepts SyncBatchNorm on the CPU, where pcseg's layers synchronise it themselves."""

    def _passing_sync_batchnorm_handle(self, module: nn.Module) -> None:
        pass


def average_buffers(model: nn.Module) -> None:
    """Give every rank the mean of the ranks' BatchNorm statistics."""
    dist.all_reduce_params([b for b in model.buffers() if b.is_floating_point()], op="mean")
