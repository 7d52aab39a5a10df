"""Choose the kernel of an op from its tensors' device."""

import contextlib
import functools
import importlib
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

import torch
from mmengine.logging import print_log
from torch import Tensor

from pcseg.errors import PcsegError, check_choice
from pcseg.registry import OPS

BACKENDS = ("reference", "cpu", "cuda")
Function = TypeVar("Function", bound=Callable[..., Any])
_REFERENCE_ONLY = ContextVar("reference_only", default=False)
# CUDA adds their results or their gradients atomically.
_UNORDERED_SUMS = (
    "group",
    "interpolate",
    "interp_conv",
    "sparse_conv",
    "edge_max",
    "group_max",
    "group_moments",
    "group_mlp",
)


def register_kernel(op: str, backend: str) -> Callable[[Function], Function]:
    """Make a function the kernel of an op, in place of any other.

    Args:
        op: The name of the public function, such as 'knn'.
        backend: 'reference', 'cpu' or 'cuda'.

    Returns:
        A decorator.
    """
    check_choice("backend", backend, BACKENDS)

    def register(function: Function) -> Function:
        name = f"{op}:{backend}"
        # Ours are imported on first use, which may be after a plug-in has replaced one.
        if not (function.__module__.startswith("pcseg.") and name in OPS.module_dict):
            OPS.register_module(name, force=True, module=function)
        return function

    return register


@contextlib.contextmanager
def reference_ops() -> Iterator[None]:
    """Run the reference of every op inside this block."""
    token = _REFERENCE_ONLY.set(True)
    try:
        yield
    finally:
        _REFERENCE_ONLY.reset(token)


def choose_backend(device: torch.device) -> tuple[str, str]:
    """Find out which kernels serve a device.

    Args:
        device: Where the tensors lie.

    Returns:
        'reference', 'cpu' or 'cuda', and the reason in words.
    """
    if forced := os.environ.get("PCSEG_OPS"):
        check_choice("PCSEG_OPS", forced, ["reference", "cuda"])
        if forced == "cuda" and os.environ.get("TRITON_INTERPRET") != "1":
            raise PcsegError("PCSEG_OPS=cuda is for Triton's interpreter: set TRITON_INTERPRET=1.")
        return forced, "PCSEG_OPS asks for it"
    if device.type == "cpu":
        return "cpu", "Numba kernels, compiled on first use and then cached"
    if device.type != "cuda":
        return "reference", f"there are no kernels for {device.type}"
    if obstacle := _triton_obstacle():
        return "reference", obstacle
    return "cuda", "Triton kernels, compiled on first use and then cached"


def backend_of(op: str, *tensors: Tensor) -> str:
    """Find out which kernel a call would run.

    Args:
        op: The name of the public function, such as 'knn'.
        tensors: Its inputs, the main one first.

    Returns:
        'reference', 'cpu' or 'cuda'.
    """
    if _REFERENCE_ONLY.get():
        importlib.import_module("pcseg.ops.reference")
        return "reference"
    backend, reason = choose_backend(tensors[0].device)
    _load(backend, tensors[0].device.type, reason)
    # Kernels compute in float32, which would round doubles and large integers.
    if not tensors[0].is_floating_point() or any(t.dtype == torch.float64 for t in tensors):
        return "reference"
    if backend == "cuda" and op in _UNORDERED_SUMS and torch.are_deterministic_algorithms_enabled():
        return "reference"
    return backend if f"{op}:{backend}" in OPS.module_dict else "reference"


def kernel(op: str, *tensors: Tensor) -> Callable[..., Any]:
    """The function that runs `op` on these tensors."""
    return OPS.module_dict[f"{op}:{backend_of(op, *tensors)}"]


@functools.cache
def _triton_obstacle() -> str | None:
    """Why Triton cannot run on this machine, if it cannot."""
    try:
        from triton.runtime import driver
    except ImportError:
        return "Triton is not installed"
    try:
        target = driver.active.get_current_target()  # builds Triton's launcher
    except Exception as error:
        return f"Triton, which needs a C compiler and Python's headers, did not start ({error})"
    too_old = target.backend == "cuda" and target.arch < 70
    return "Triton needs compute capability 7.0 or later" if too_old else None


@functools.cache
def _load(backend: str, device_type: str, reason: str) -> None:
    for package in ("reference", backend):
        importlib.import_module(f"pcseg.ops.{package}")
    print_log(f"Ops on {device_type} use the '{backend}' backend: {reason}.", logger="current")
