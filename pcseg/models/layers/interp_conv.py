"""Interpolated convolution (Mao, Wang and Li, ICCV 2019, Eq. 3 and Algorithm 1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError, check_choice
from pcseg.models.layers.bricks import Config
from pcseg.registry import MODELS, OPS
from pcseg.structures import PointBatch

GAUSSIAN: Config = dict(type="Gaussian", sigma=0.1 / 3)


@MODELS.register_module()
class InterpConv(nn.Module):
    """A discrete kernel whose taps read interpolated features (Mao et al., ICCV 2019, Eq. 3).

        out(c) = sum over taps t of  1 / N_t  *  sum over points p of  T(p - c - t) F(p) W_t

    Every point with a weight T above 0 counts, and a tap with none gives 0.

    Args:
        in_channels: The width of the features F.
        out_channels: The width of the result.
        kernel_size: Taps along each axis. It must be odd.
        kernel_length: The distance between adjacent taps.
        normalize: N is the 'count' of the points (Eq. 7) or the sum of their 'weight' (Eq. 8).
        interpolation: T, from the `OPS` registry.
        bias: Whether a learned vector is added.
        normalize_over: N is taken for each 'tap', or summed over the taps of the 'kernel'.
        taps: Positions (T, 3) relative to the centre, in place of the cube.
        learn_taps: Whether training moves the taps.

    Attributes:
        weight: (taps, in_channels, out_channels). In the cube, x varies slowest.
    """

    steps: Tensor

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: int = 3,
        kernel_length: float = 0.1,
        normalize: str = "count",
        interpolation: Config = GAUSSIAN,
        bias: bool = False,
        normalize_over: str = "tap",
        taps: Sequence[Sequence[float]] | Tensor | None = None,
        learn_taps: bool = False,
    ) -> None:
        super().__init__()
        if min(in_channels, out_channels) < 1:
            raise PcsegError(f"InterpConv cannot go from {in_channels} to {out_channels} channels.")
        if not kernel_length > 0:
            raise PcsegError(f"kernel_length must be positive, not {kernel_length}.")
        check_choice("normalize", normalize, ["count", "weight"])
        check_choice("normalize_over", normalize_over, ["tap", "kernel"])
        self.kernel_length, self.normalize = kernel_length, normalize
        self.normalize_over = normalize_over
        self.interpolation: ops.Interpolation = OPS.build(dict(interpolation))

        steps = _cube(kernel_size) if taps is None else _given(taps) / kernel_length
        self.register_buffer("steps", steps, persistent=False)
        # A shift in kernel lengths: one learning rate suits every scale, and weight decay pulls
        # the taps back to where they began rather than into the centre.
        self.tap_shift = nn.Parameter(torch.zeros_like(steps)) if learn_taps else None
        bound = (len(steps) * in_channels) ** -0.5
        weight = torch.empty(len(steps), in_channels, out_channels).uniform_(-bound, bound)
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(torch.zeros(out_channels)) if bias else None

    @property
    def taps(self) -> Tensor:
        """(T, 3) the taps' positions relative to the centre."""
        steps = self.steps if self.tap_shift is None else self.steps + self.tap_shift
        return steps * self.kernel_length

    def forward(self, points: PointBatch, centres: PointBatch) -> Tensor:
        """Convolve the features of some points at other places.

        Args:
            points: B clouds, with `feat` (N, in_channels).
            centres: M places in the same clouds. They may lie anywhere.

        Returns:
            (M, out_channels).
        """
        with ops.full_precision(points.pos):
            matrix, scale = self._interpolate(points, centres)
        out = ops.interp_conv(points.feat, matrix, scale, centres.offsets, self.weight)
        return out if self.bias is None else out + self.bias

    def _interpolate(self, points: PointBatch, centres: PointBatch) -> tuple[ops.TapMatrix, Tensor]:
        """The weights T as a sparse matrix, and 1 / N as (M, T)."""
        taps, (shape, width) = self.taps, self.interpolation.support(self.kernel_length)
        matrix = ops.tap_matrix(
            points.pos, points.offsets, centres.pos, centres.offsets, taps, shape, width
        )
        weighs_again = shape == "box" or any(
            x.requires_grad for x in (taps, points.pos, centres.pos)
        )
        if weighs_again:
            row = matrix.row_of_entry()
            delta = (
                points.pos[matrix.points] - centres.pos[row // len(taps)] - taps[row % len(taps)]
            )
            matrix = matrix._replace(weights=self.interpolation(delta, self.kernel_length))
        if self.normalize == "weight":
            total = matrix.row_sums(matrix.weights)
        elif weighs_again:  # some entries may now weigh nothing
            total = matrix.row_sums((matrix.weights > 0).to(matrix.weights.dtype))
        else:
            total = matrix.starts.diff().to(matrix.weights.dtype)
        total = total.view(-1, len(taps))
        if self.normalize_over == "kernel":
            total = total.sum(1, keepdim=True).expand_as(total)
        return matrix, 1 / total.where(total > 0, 1)

    def extra_repr(self) -> str:
        taps, in_channels, out_channels = self.weight.shape
        return f"{in_channels}, {out_channels}, taps={taps}, kernel_length={self.kernel_length}"


def _cube(kernel_size: int) -> Tensor:
    if not isinstance(kernel_size, int) or kernel_size < 1 or kernel_size % 2 == 0:
        raise PcsegError(f"kernel_size must be odd and positive, not {kernel_size}.")
    axis = torch.arange(kernel_size) - (kernel_size - 1) / 2
    return torch.cartesian_prod(axis, axis, axis)


def _given(taps: Sequence[Sequence[float]] | Tensor) -> Tensor:
    positions = torch.as_tensor(taps, dtype=torch.get_default_dtype()).detach()
    if positions.ndim != 2 or positions.shape[1] != 3 or not len(positions):
        raise PcsegError(f"taps must have shape (T, 3), not {tuple(positions.shape)}.")
    return positions
