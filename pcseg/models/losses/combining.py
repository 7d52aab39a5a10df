"""Weighted lists of losses, and losses that any part of a model adds."""

import contextlib
import inspect
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real

from torch import Tensor, nn

from pcseg.errors import PcsegError
from pcseg.models.layers.bricks import Config
from pcseg.registry import MODELS


class _Running(threading.local):
    """Not a ContextVar, which `torch.compile` cannot trace."""

    def __init__(self) -> None:
        self.terms: dict[str, Tensor] | None = None


_RUNNING = _Running()


def add_loss(name: str, value: Tensor) -> None:
    """Add a term to the loss of the model that is running. Any module's `forward` may call it.

    It does nothing unless the model was called with `mode="loss"`.

    Args:
        name: The log shows the term as `loss/<name>`. Terms of one name are summed.
        value: A scalar, already weighted.
    """
    if not isinstance(value, Tensor) or value.ndim:
        raise PcsegError(f"The loss '{name}' must be a scalar tensor. Take its mean.")
    if (terms := _RUNNING.terms) is not None:
        terms[name] = terms[name] + value if name in terms else value


@contextlib.contextmanager
def collect_losses() -> Iterator[dict[str, Tensor]]:
    """A dict that receives the terms of `add_loss` inside this block."""
    terms: dict[str, Tensor] = {}
    outer, _RUNNING.terms = _RUNNING.terms, terms
    try:
        yield terms
    finally:
        _RUNNING.terms = outer


class LossList(nn.ModuleList):
    """Losses on the same logits, each times its weight."""

    def __init__(self, losses: Sequence[nn.Module], weights: Sequence[float]) -> None:
        super().__init__(losses)
        self.weights = list(weights)

    def forward(self, logits: Tensor, label: Tensor) -> dict[str, Tensor]:
        """The weighted terms, by name."""
        with collect_losses() as terms:
            for loss, weight in zip(self, self.weights, strict=True):
                for name, value in named_terms(loss, loss(logits, label)).items():
                    add_loss(name, weight * value)
        return terms


def named_terms(source: nn.Module, result: Tensor | Mapping[str, Tensor]) -> Mapping[str, Tensor]:
    """What a loss has returned, by name. A lone term is named after the class of its `source`."""
    if isinstance(result, Mapping):
        return result
    return {re.sub("(?<=[a-z])(?=[A-Z])", "_", type(source).__name__).lower(): result}


def build_loss(config: Config | Sequence[Config] | None) -> nn.Module:
    """A loss or a `LossList`. An entry is a `CrossEntropy` unless it names a type."""
    entries = [config or {}] if config is None or isinstance(config, Mapping) else config
    if not entries:
        raise PcsegError("The list of losses is empty.")
    losses, weights = [], []
    for entry in entries:
        options = {"type": "CrossEntropy", **entry}
        kind = MODELS.find(options["type"])
        # torch's own losses, for one, call the weights of their classes `weight`.
        weight = 1 if "weight" in inspect.signature(kind).parameters else options.pop("weight", 1)
        weights.append(checked_weight(weight, kind.__name__))
        losses.append(MODELS.build(options))
    return losses[0] if weights == [1] else LossList(losses, weights)


def checked_weight(weight: object, owner: str) -> float:
    """`weight`, if a loss can be multiplied by it."""
    if not isinstance(weight, Real) or not float(weight) >= 0:
        raise PcsegError(
            f"The weight of {owner} must be a number of at least 0, not {weight!r}. "
            "Classes are weighted by the loss's class_weight."
        )
    return float(weight)
