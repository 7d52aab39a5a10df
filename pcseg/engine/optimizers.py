"""Optimizers that torch lacks."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import ParamsT

from pcseg.errors import PcsegError
from pcseg.registry import OPTIMIZERS

LEAST_SIDE = 16  # of a matrix; a thinner one, as on coordinates, has too few directions
BLOCK = 128  # rows that are orthogonalised together; the cost grows with it
ADAMW_RMS = 0.2  # of a usual AdamW step, so that one rate suits both rules


@OPTIMIZERS.register_module()
class MuonAdamW(torch.optim.AdamW):
    """Muon (Jordan et al. 2024) for weight matrices, and AdamW for all other parameters.

    Muon steps along the momentum with its singular values set to about 1. A kernel of shape
    (taps, in, out) is one matrix. `torch.optim.Muon` takes neither kernels nor vectors, and
    computes in bfloat16, which most CPUs emulate.

    Args:
        params: Parameters, or groups of them.
        lr: For both rules. Muon's step is scaled to the size of AdamW's (Liu et al. 2025).
        weight_decay: For both rules.
        momentum: Muon's.
        betas: AdamW's.
        eps: AdamW's.
    """

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-3,
        weight_decay: float = 0.01,
        momentum: float = 0.95,
        betas: tuple[float, float] = (0.9, 0.99),
        eps: float = 1e-8,
    ) -> None:
        if not 0 <= momentum < 1:
            raise PcsegError(f"momentum must be from 0 to below 1, not {momentum}.")
        super().__init__(params, lr, betas, eps, weight_decay)
        self.defaults["momentum"] = momentum
        for group in self.param_groups:
            group.setdefault("momentum", momentum)

    def step(self, closure: Any = None) -> Any:
        """Update every parameter that has a gradient. Returns the loss of `closure`."""
        with torch.enable_grad():
            loss = closure() if closure else None
        hidden = {}  # the gradients that AdamW must not see
        for group in self.param_groups:
            for weight in filter(_is_matrix, group["params"]):
                if weight.grad is not None:
                    self._muon_step(weight, weight.grad, group)
                    hidden[weight], weight.grad = weight.grad, None
        super().step()
        for weight, grad in hidden.items():
            weight.grad = grad
        return loss

    @torch.no_grad()
    def _muon_step(self, weight: Tensor, grad: Tensor, group: dict[str, Any]) -> None:
        state, rate, momentum = self.state[weight], group["lr"], group["momentum"]
        if not state:  # AdamW loads no state without a step
            state.update(step=torch.zeros(()), exp_avg=torch.zeros_like(weight))
        state["step"] += 1
        nesterov = grad.lerp(state["exp_avg"].lerp_(grad, 1 - momentum), momentum).flatten(0, -2)
        size = ADAMW_RMS * math.sqrt(max(nesterov.shape))
        weight.mul_(1 - rate * group["weight_decay"])
        weight.sub_(_orthogonalised(nesterov).reshape(weight.shape), alpha=rate * size)


def _is_matrix(weight: Tensor) -> bool:
    return weight.ndim >= 2 and min(weight.shape[-2:]) >= LEAST_SIDE


def _orthogonalised(matrix: Tensor) -> Tensor:
    """`matrix` (R, C), cut along its shorter side into blocks with singular values near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    blocks = matrix.tensor_split(math.ceil(len(matrix) / BLOCK))
    return torch.cat([_newton_schulz(block) for block in blocks])


def _newton_schulz(x: Tensor) -> Tensor:
    """Five times, map each singular value s of a wide matrix to a s + b s^3 + c s^5."""
    a, b, c = 3.4445, -4.775, 2.0315  # they take any s from 0.002 to 1 to between 0.68 and 1.21
    x = x / x.norm().clamp_min(1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
