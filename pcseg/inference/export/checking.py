"""Run an exported file against its model."""

from collections.abc import Callable

import torch
from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.inference.export.tracing import DenseModel
from pcseg.preprocessing import Preprocessor, ScenePreprocessor
from pcseg.preprocessing.crops import Blocks
from pcseg.preprocessing.transforms import UnitBall

_SIZES = ((1, 12), (3, 200), (1, 1100))  # clouds and points, none as in the trace
_TOLERANCE, _RELATIVE = 1e-3, 2e-5  # the latter of the largest logit, for float32's rounding
# Where two neighbours in feature space are almost as near, rounding picks one, and a logit jumps.
# So a model that searches there may try further clouds. Any other must match on the first.
_ATTEMPTS_WITH_FEATURE_SEARCH = 5


def random_inputs(
    model: DenseModel, preprocessor: Preprocessor | None, clouds: int, points: int, seed: int = 0
) -> tuple[Tensor, ...]:
    """Rough spheres, of about the size that the model was trained on."""
    generator = torch.Generator().manual_seed(seed)
    pos = torch.randn(clouds, points, 3, generator=generator)
    radii = 1 - 0.2 * torch.rand(clouds, points, 1, generator=generator)
    inputs = {
        "pos": pos / pos.norm(dim=2, keepdim=True) * radii * _radius(preprocessor, points),
        "feat": torch.rand(clouds, points, model.channels, generator=generator),
        "category": torch.randint(max(model.categories, 1), (clouds,), generator=generator),
    }
    return tuple(inputs[name] for name in model.inputs)


def finite_logits(model: DenseModel, inputs: tuple[Tensor, ...]) -> Tensor:
    """The model's own logits. No file can be checked against NaN or infinity."""
    if not (logits := model(*inputs)).isfinite().all():
        raise PcsegError(
            f"This {model.name} gives logits that are not finite. Did its training diverge?"
        )
    return logits


@torch.no_grad()
def largest_difference(
    run: Callable[..., Tensor], model: DenseModel, preprocessor: Preprocessor | None
) -> float:
    """How far the logits of `run` are from the model's. It raises if that is too far."""
    attempts = _ATTEMPTS_WITH_FEATURE_SEARCH if "feature_knn" in model.used_ops else 1

    def difference(clouds: int, points: int) -> float:
        failure = f"On {clouds} x {points} points, the exported {model.name}"
        for seed in range(attempts):
            inputs = random_inputs(model, preprocessor, clouds, points, seed)
            expected = finite_logits(model, inputs)
            try:
                found = float((run(*inputs).view_as(expected) - expected).abs().max())
            except Exception as error:  # each runtime has its own
                raise PcsegError(f"{failure} fails, so nothing was written: {error}") from error
            if found <= _TOLERANCE + _RELATIVE * expected.abs().max():
                return found
        raise PcsegError(f"{failure} is off by {found:.2g} in its logits, so nothing was written.")

    return max(difference(*size) for size in _SIZES)


def _radius(preprocessor: Preprocessor | None, points: int) -> float:
    if isinstance(preprocessor, ScenePreprocessor):
        if preprocessor.voxel_size and not isinstance(preprocessor.cropping, Blocks):
            return preprocessor.voxel_size * points**0.5 / 3  # about a point per voxel
        return preprocessor.cropping.length / 2
    steps = [*preprocessor.before, *preprocessor.after] if preprocessor else []
    return next((step.radius for step in steps if isinstance(step, UnitBall)), 1)
