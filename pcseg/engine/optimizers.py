"""Optimizers that torch lacks."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw
from torch.optim.optimizer import Optimizer, ParamsT

from pcseg.errors import PcsegError
from pcseg.registry import OPTIMIZERS

LEAST_SIDE = 16  # of a matrix; a thinner one, as on coordinates, has too few directions
BLOCK = 128  # rows that are orthogonalised together; the cost grows with it
ADAMW_RMS = 0.2  # of a usual AdamW step, so that one rate suits both rules


@OPTIMIZERS.register_module()
class MuonAdamW(Optimizer):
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
        if not all(0 <= beta < 1 for beta in betas):
            raise PcsegError(f"betas must be from 0 to below 1, not {betas}.")
        if min(lr, weight_decay, eps) < 0:
            raise PcsegError(f"lr, weight_decay or eps is negative: {lr}, {weight_decay}, {eps}.")
        options = dict(lr=lr, weight_decay=weight_decay, momentum=momentum, betas=betas, eps=eps)
        super().__init__(params, options)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update every parameter that has a gradient. Returns the loss of `closure`."""
        with torch.enable_grad():
            loss = closure() if closure else None
        for group in self.param_groups:
            learning = [weight for weight in group["params"] if weight.grad is not None]
            for weight in filter(_is_matrix, learning):
                self._muon_step(weight, weight.grad, group)
            self._adamw_step([weight for weight in learning if not _is_matrix(weight)], group)
        return loss

    def _adamw_step(self, weights: list[Any], group: dict[str, Any]) -> None:
        states = [self.state[weight] for weight in weights]
        for weight, state in zip(weights, states, strict=True):
            if not state:
                state["step"] = torch.zeros((), device="cpu")
                state.update(exp_avg=torch.zeros_like(weight), exp_avg_sq=torch.zeros_like(weight))
        adamw(
            params=weights,
            grads=[weight.grad for weight in weights],
            exp_avgs=[state["exp_avg"] for state in states],
            exp_avg_sqs=[state["exp_avg_sq"] for state in states],
            max_exp_avg_sqs=[],
            state_steps=[state["step"] for state in states],
            amsgrad=False,
            beta1=group["betas"][0],
            beta2=group["betas"][1],
            lr=group["lr"],
            weight_decay=group["weight_decay"],
            eps=group["eps"],
            maximize=False,
        )

    def _muon_step(self, weight: Tensor, grad: Tensor, group: dict[str, Any]) -> None:
        state, rate, momentum = self.state[weight], group["lr"], group["momentum"]
        if not state:
            state["exp_avg"] = torch.zeros_like(weight)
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
