"""How a point's feature is shared among the taps of an InterpConv."""

from abc import ABC, abstractmethod

from torch import Tensor

from pcseg.errors import PcsegError
from pcseg.registry import OPS


class Interpolation(ABC):
    """The base of an interpolation function. `length` is the distance between adjacent taps."""

    @abstractmethod
    def __call__(self, delta: Tensor, length: float) -> Tensor:
        """The weights (E,) of points at `delta` (E, 3) from their taps. 0 means no neighbour."""

    @abstractmethod
    def support(self, length: float) -> tuple[str, float]:
        """A shape and width of `tap_matrix` that hold every weight above 0.

        A new function returns ('box', half its side). The other shapes bring their own weights.
        """


@OPS.register_module()
class Gaussian(Interpolation):
    """Weights that fall with the distance d from a tap (Mao, Wang and Li, ICCV 2019, Eq. 6).

        T(d) = exp(-|d|^2 / (2 sigma^2)),  cut off at 3 sigma

    Args:
        sigma: In the units of the positions.
        share: Sigma grows to this share of the kernel length, where that is more. From 0.29 on,
            no point inside a kernel falls between its taps.
    """

    def __init__(self, sigma: float, share: float = 0) -> None:
        if not sigma > 0:
            raise PcsegError(f"A Gaussian's sigma must be positive, not {sigma}.")
        if not share >= 0:
            raise PcsegError(f"A Gaussian's share must be 0 or more, not {share}.")
        self.sigma, self.share = sigma, share

    def __call__(self, delta: Tensor, length: float) -> Tensor:
        _, sigma = self.support(length)
        return (delta.square().sum(-1) / (-2 * sigma**2)).exp()

    def support(self, length: float) -> tuple[str, float]:
        return "gaussian", max(self.sigma, self.share * length)


@OPS.register_module()
class Trilinear(Interpolation):
    """Each point goes to the eight taps around it (Mao, Wang and Li, ICCV 2019, Eq. 5).

    T(d) = product over the axes of  max(0, 1 - |d| / length)
    """

    def __call__(self, delta: Tensor, length: float) -> Tensor:
        return (1 - delta.abs() / length).clamp_min(0).prod(-1)

    def support(self, length: float) -> tuple[str, float]:
        return "trilinear", length
