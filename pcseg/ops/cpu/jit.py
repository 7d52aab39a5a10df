"""How the kernels are compiled and threaded, and how tensors reach them."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor

# Sums may be reordered and fused, so that they vectorise. NaN and infinity keep their meaning.
REORDER = {"reassoc", "contract", "nsz"}


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, cached beside the source or, from a read-only install, in the user's cache."""

    if function is None:
        return lambda decorated: jit(decorated, **options)
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with contextlib.suppress(RuntimeError):  # no folder is writable: compile in each run
        compiled.enable_caching()
    return compiled


# Kernels that only read and write what they are given. Without reference counts, threads that
# share an array do not fight over its counter.
leaf = jit(_nrt=False)
inline = jit(_nrt=False, forceinline=True)


def threads() -> int:
    """Give Numba as many threads as torch has, and return that number.

    Call it before each parallel kernel. Such a kernel must not run in a forked loader worker.
    """
    wanted = torch.get_num_threads()
    count = min(wanted, numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    numba.set_num_threads(count)
    if torch.get_num_threads() != wanted:  # Numba's start-up resets the OpenMP pool they share
        torch.set_num_threads(wanted)
    return count


def array(tensor: Tensor) -> np.ndarray:
    """A contiguous numpy view of `tensor`, in float32 if it is of any floating type."""
    tensor = tensor.detach()
    return (tensor.float() if tensor.is_floating_point() else tensor).contiguous().numpy()
