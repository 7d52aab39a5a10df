"""Choose the kernel of an op from its tensors' device."""

import functools
import importlib
import importlib.util
import os
from collections.abc import Callable
from typing import Any, TypeVar

import torch
from mmengine.logging import print_log
from torch import Tensor

from pcseg.errors import check_choice
from pcseg.registry import OPS

BACKENDS = ("reference", "cpu", "cuda")
Function = TypeVar("Function", bound=Callable[..., Any])


def register_kernel(op: str, backend: str) -> Callable[[Function], Function]:
    """Decorate a function to make it the kernel of `op` on `backend`, in place of any other."""
    check_choice("backend", backend, BACKENDS)

    def register(function: Function) -> Function:
        name = f"{op}:{backend}"
        # Ours are imported on first use, which may be after a plug-in has replaced one.
        if not (function.__module__.startswith("pcseg.") and name in OPS.module_dict):
            OPS.register_module(name, force=True, module=function)
        return function

    return register


def choose_backend(device: torch.device) -> tuple[str, str]:
    """The backend that serves `device`, and why."""
    if forced := os.environ.get("PCSEG_OPS"):
        check_choice("PCSEG_OPS", forced, ["reference"])
        return "reference", "PCSEG_OPS asks for it"
    if device.type == "cpu":
        return "cpu", "Numba kernels, compiled on first use and then cached"
    if device.type != "cuda":
        return "reference", f"there are no kernels for {device.type}"
    if not _has_triton():
        return "reference", "Triton is not installed"
    return "cuda", "Triton kernels, compiled on first use and then cached"


def backend_of(op: str, *tensors: Tensor) -> str:
    """The backend that runs `op` on these tensors."""
    backend, reason = choose_backend(tensors[0].device)
    _load(backend, tensors[0].device.type, reason)
    if any(tensor.dtype == torch.float64 for tensor in tensors):
        return "reference"
    return backend if f"{op}:{backend}" in OPS.module_dict else "reference"


def kernel(op: str, *tensors: Tensor) -> Callable[..., Any]:
    """The function that runs `op` on these tensors."""
    return OPS.module_dict[f"{op}:{backend_of(op, *tensors)}"]


@functools.cache
def _has_triton() -> bool:
    return importlib.util.find_spec("triton") is not None


@functools.cache
def _load(backend: str, device_type: str, reason: str) -> None:
    for package in ("reference", backend):
        importlib.import_module(f"pcseg.ops.{package}")
    print_log(f"Ops on {device_type} use the '{backend}' backend: {reason}.", logger="current")
