"""Point Transformer V3 (Wu et al., CVPR 2024), as Pointcept's v3m1.

    x += LayerNorm(Linear(conv(x)))      a sparse convolution, which tells where a voxel lies
    x += Attention(LayerNorm(x))         within runs of voxels along a space-filling curve
    x += MLP(LayerNorm(x))

Blocks take four curves in turn, so that their runs overlap. Training draws the order of the four
for each level and step. Unlike the authors' code, evaluation does not, and so repeats exactly.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from pcseg import ops
from pcseg.errors import PcsegError
from pcseg.models.backbones.base import StageMaker
from pcseg.models.backbones.voxel_unet import VoxelUNet, check_depths
from pcseg.models.layers.bricks import Bricks
from pcseg.models.layers.curve_attention import CurveGrid, RunAttention
from pcseg.models.layers.dense import Norm
from pcseg.models.layers.sparse import Grid, SparseConv, VoxelLinear, take_rows, voxel_bricks
from pcseg.models.necks.slots import Necks
from pcseg.registry import MODELS


class _Options(NamedTuple):
    """What all stages share."""

    patch_size: int
    head_channels: int
    bricks: Bricks


@MODELS.register_module()
class PointTransformerV3(VoxelUNet):
    """Blocks of sparse convolution and attention, on grids that double in size, and back.

    The defaults are the paper's.

    Args:
        in_channels: The width of the input's features. The model supplies it.
        necks: The model supplies them. A slot follows each stage of the encoder and the decoder.
        widths: The channels of each level, from fine to coarse.
        depths: Its blocks.
        decoder_widths: The channels of each stage on the way back. None at all suit a `Classifier`.
        decoder_depths: Its blocks.
        patch_size: The voxels in a run. A smaller cloud is one run.
        head_channels: Of each head of the attention.
        drop_path: The highest share of voxels at which training drops a block's attention or MLP.
            It rises evenly from 0 towards the coarse end, in the encoder and in the decoder.
        cell: The side of the finest voxels.
        stem_size: The side of the first convolution's kernel.
        use_offsets: Also give each voxel a 1, and where in it its points lie. A cloud without
            features always gets them.
        norm_momentum: Of each BatchNorm. The default needs some hundred steps to settle.
    """

    grid_type = CurveGrid

    def __init__(
        self,
        in_channels: int,
        necks: Necks,
        widths: Sequence[int] = (32, 64, 128, 256, 512),
        depths: Sequence[int] = (2, 2, 2, 6, 2),
        decoder_widths: Sequence[int] = (256, 128, 64, 64),
        decoder_depths: Sequence[int] = (2, 2, 2, 2),
        patch_size: int = 1024,
        head_channels: int = 16,
        drop_path: float = 0.3,
        cell: float = 1,
        stem_size: int = 5,
        use_offsets: bool = False,
        norm_momentum: float = 0.01,
    ) -> None:
        check_depths("PointTransformerV3", widths, depths)
        check_depths("PointTransformerV3's decoder", decoder_widths, decoder_depths)
        if patch_size < 1:
            raise PcsegError(f"patch_size must be at least 1, not {patch_size}.")
        if not 0 <= drop_path < 1:
            raise PcsegError(f"drop_path must be from 0 to below 1, not {drop_path}.")
        options = _Options(patch_size, head_channels, voxel_bricks(norm_momentum, "GELU"))
        first, *others = zip(widths, _even_steps(0, drop_path, depths), strict=True)
        back = zip(decoder_widths, _even_steps(drop_path, 0, decoder_depths), strict=True)
        encoder: list[StageMaker] = [partial(_Stem, *first, options, stem_size)]
        encoder += [partial(_Pool, *stage, options) for stage in others]
        decoder = [partial(_Unpool, *stage, options) for stage in back]
        super().__init__(in_channels, necks, encoder, decoder, cell, use_offsets)


class _Block(nn.Module):
    def __init__(self, width: int, index: int, drop_path: float, options: _Options) -> None:
        super().__init__()
        self.index, self.drop_path, self.patch_size = index, drop_path, options.patch_size
        self.conv, self.conv_bias = SparseConv(width, width, 3), nn.Parameter(torch.zeros(width))
        self.mix, self.conv_norm = VoxelLinear(width, width), nn.LayerNorm(width)
        self.attention_norm = nn.LayerNorm(width)
        self.attention = RunAttention(width, options.head_channels)
        self.mlp_norm = nn.LayerNorm(width)
        self.expand, self.reduce = VoxelLinear(width, 4 * width), VoxelLinear(4 * width, width)

    def forward(self, x: Tensor, convolved: Tensor, grid: CurveGrid) -> Tensor:
        """x (M, C), and what the convolution reads (M, C), to (M, C)."""
        x = x + self.conv_norm(self.mix(self.conv(convolved, grid.near) + self.conv_bias))
        runs = grid.runs(self.index, self.patch_size, shuffle=self.training)
        x = self._add(x, self.attention(self.attention_norm(x), runs))
        return self._add(x, self.reduce(ops.gelu(self.expand(self.mlp_norm(x)))))

    def _add(self, x: Tensor, branch: Tensor) -> Tensor:
        if not (self.training and self.drop_path):
            return x + branch
        kept = 1 - self.drop_path
        return x.addcmul(branch, x.new_empty(x.shape[0], 1).bernoulli_(kept), value=1 / kept)


class _Stage(nn.Module):
    """The base of a stage: an entry that ends in BatchNorm and GELU, then a block for each rate."""

    def __init__(self, width: int, rates: Sequence[float], options: _Options) -> None:
        super().__init__()
        self.out_channels, self.norm = width, Norm(width, options.bricks)
        self.blocks = nn.ModuleList(_Block(width, i, rate, options) for i, rate in enumerate(rates))

    def run_blocks(self, x: Tensor, convolved: Tensor, grid: Grid | None) -> Tensor:
        """`convolved` is what the first block's convolution reads."""
        for block in self.blocks:
            x = convolved = block(x, convolved, grid)
        return x


class _Stem(_Stage):
    def __init__(
        self, width: int, rates: Sequence[float], options: _Options, size: int, in_channels: int
    ) -> None:
        super().__init__(width, rates, options)
        self.conv = SparseConv(in_channels, width, size)

    def forward(self, x: Tensor, grid: Grid) -> Tensor:
        x = self.norm(self.conv(x, grid.cube(self.conv.kernel_size)))
        return self.run_blocks(x, x, grid)


class _Pool(_Stage):
    def __init__(
        self, width: int, rates: Sequence[float], options: _Options, in_channels: int
    ) -> None:
        super().__init__(width, rates, options)
        self.linear = VoxelLinear(in_channels, width)

    def forward(self, x: Tensor, grid: Grid) -> Tensor:
        x = self.norm(ops.grid_pool(self.linear(x), grid.voxels, "max"))
        return self.run_blocks(x, x, grid)


class _Unpool(_Stage):
    def __init__(
        self, width: int, rates: Sequence[float], options: _Options, in_channels: int, skips: int
    ) -> None:
        super().__init__(width, rates, options)
        self.linear, self.skip = VoxelLinear(in_channels, width), VoxelLinear(skips, width)
        self.skip_norm = Norm(width, options.bricks)

    def forward(self, x: Tensor, skip: Tensor, coarse: Grid) -> Tensor:
        parents = self.norm(self.linear(x))
        skip = self.skip_norm(self.skip(skip))
        # As in the authors' code, the first convolution reads the skip alone.
        return self.run_blocks(skip + take_rows(parents, coarse.voxels.inverse), skip, coarse.finer)


def _even_steps(first: float, last: float, depths: Sequence[int]) -> list[list[float]]:
    """A number for each block of each stage."""
    numbers = torch.linspace(first, last, sum(depths), device="cpu")
    return [stage.tolist() for stage in numbers.split(list(depths))]
