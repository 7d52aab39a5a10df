"""PointNet++, SRN and InterpConv written straight from their equations in dense PyTorch.

The oracle of the fused models, and the baseline of the benchmarks. Tensors are channels-last:
positions (B, N, 3), features (B, N, C).
"""

import itertools

import torch
from torch import Tensor, nn

Scale = tuple[float, int, list[int]]  # radius, neighbours, widths


def take(x: Tensor, index: Tensor) -> Tensor:
    """Rows of x (B, N, C) at index (B, ...), as (B, ..., C)."""
    first_row = torch.arange(len(x), device=x.device)[:, None] * x.shape[1]
    rows = (index.flatten(1) + first_row).flatten()
    return x.flatten(0, 1).index_select(0, rows).view(*index.shape, -1)


def farthest_points(pos: Tensor, count: int) -> Tensor:
    chosen = pos.new_zeros(len(pos), count, dtype=torch.long)
    nearest = pos.new_full(pos.shape[:2], torch.inf)
    for i in range(1, count):
        latest = take(pos, chosen[:, i - 1 : i])
        nearest = torch.minimum(nearest, (pos - latest).square().sum(-1))
        chosen[:, i] = nearest.argmax(1)
    return chosen


def ball_query(pos: Tensor, centres: Tensor, radius: float, k: int) -> Tensor:
    """The first k points by index inside each ball, padded with the first hit."""
    n = pos.shape[1]
    order = torch.arange(n, device=pos.device, dtype=torch.int32)
    hits = torch.where(torch.cdist(centres, pos) < radius, order, n)
    hits = hits.topk(k, largest=False).values
    return torch.where(hits == n, hits[..., :1], hits).long()


class MLP(nn.Sequential):
    def __init__(self, *widths: int) -> None:
        super().__init__()
        for a, b in itertools.pairwise(widths):
            self.extend([nn.Linear(a, b, bias=False), nn.BatchNorm1d(b), nn.ReLU(True)])

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.flatten(0, -2)).view(*x.shape[:-1], -1)


class SetAbstraction(nn.Module):
    def __init__(self, count: int, channels: int, scales: list[Scale]) -> None:
        super().__init__()
        self.count, self.scales = count, scales
        self.mlps = nn.ModuleList(MLP(3 + channels, *widths) for *_, widths in scales)
        self.out_channels = sum(widths[-1] for *_, widths in scales)

    def forward(self, pos: Tensor, feat: Tensor) -> tuple[Tensor, Tensor]:
        centres = take(pos, farthest_points(pos, self.count))
        points = torch.cat([pos, feat], -1)
        pooled = []
        for (radius, k, _), mlp in zip(self.scales, self.mlps, strict=True):
            group = take(points, ball_query(pos, centres, radius, k))
            group[..., :3] -= centres[:, :, None]
            pooled.append(mlp(group).max(2).values)
        return centres, torch.cat(pooled, -1)


def propagate(pos: Tensor, coarse_pos: Tensor, coarse_feat: Tensor) -> Tensor:
    distance, index = torch.cdist(pos, coarse_pos).topk(3, largest=False)
    weight = 1 / distance.square().clamp_min(1e-10)
    weight = weight / weight.sum(-1, keepdim=True)
    return (take(coarse_feat, index) * weight[..., None]).sum(2)


class SRN(nn.Module):
    """Eq. 1 of Duan et al. over explicit pairs, with h a plain 1x1 convolution."""

    def __init__(self, d: int, partners: int) -> None:
        super().__init__()
        self.partners = partners
        self.g_u, self.g_v = MLP(2 * d, 2 * d), MLP(6, 2 * d)
        self.h, self.f = nn.Linear(4 * d, d), nn.Linear(d, d)

    def pairs(self, x: Tensor) -> Tensor:
        both = torch.broadcast_tensors(x[:, :, None], x[:, None, : self.partners])
        return torch.cat(both, -1)

    def forward(self, v: Tensor, u: Tensor) -> Tensor:
        relations = torch.cat([self.g_u(self.pairs(u)), self.g_v(self.pairs(v))], -1)
        return torch.cat([u + self.f(self.h(relations).mean(2)).relu(), v], -1)


SSG = [(0.2, 64, [64, 64, 128])], [(0.4, 64, [128, 128, 256])]
MSG = (
    [(0.1, 32, [32, 32, 64]), (0.2, 64, [64, 64, 128]), (0.4, 128, [64, 96, 128])],
    [(0.4, 64, [128, 128, 256]), (0.8, 128, [128, 196, 256])],
)


class PartSegmenter(nn.Module):
    """PointNet++ for ShapeNet Part on xyz and the category, with or without SRN."""

    def __init__(self, scales: tuple[list[Scale], list[Scale]] = SSG, srn: bool = False) -> None:
        super().__init__()
        self.sa1 = SetAbstraction(512, 0, scales[0])
        c1 = self.sa1.out_channels + 3 * srn
        self.sa2 = SetAbstraction(128, c1, scales[1])
        c2 = self.sa2.out_channels + 3 * srn
        self.necks = nn.ModuleList([SRN(c1 - 3, 32), SRN(c2 - 3, 128)] if srn else [])
        self.sa3 = MLP(3 + c2, 256, 512, 1024)
        self.fp3, self.fp2 = MLP(1024 + c2, 256, 256), MLP(256 + c1, 256, 128)
        self.fp1 = MLP(128 + 3 + 16, *[128] * (2 if scales is MSG else 3))
        self.head = nn.Sequential(MLP(128, 128), nn.Dropout(0.5), nn.Linear(128, 50))

    def forward(self, pos: Tensor, category: Tensor) -> Tensor:
        p1, f1 = self.sa1(pos, pos[..., :0])
        f1 = self.necks[0](p1, f1) if self.necks else f1
        p2, f2 = self.sa2(p1, f1)
        f2 = self.necks[1](p2, f2) if self.necks else f2
        whole = self.sa3(torch.cat([p2, f2], -1)).max(1, keepdim=True).values
        f2 = self.fp3(torch.cat([whole.expand(-1, f2.shape[1], -1), f2], -1))
        f1 = self.fp2(torch.cat([propagate(p1, p2, f2), f1], -1))
        one_hot = nn.functional.one_hot(category, 16)[:, None].expand(-1, pos.shape[1], -1)
        return self.head(self.fp1(torch.cat([propagate(pos, p1, f1), one_hot, pos], -1)))


class Classifier(nn.Module):
    """PointNet++ MSG for ModelNet40: the yardstick of Mao et al., Table 9."""

    def __init__(self) -> None:
        super().__init__()
        wide = [128, 128, 256]
        self.sa1 = SetAbstraction(
            512, 0, [(0.1, 16, [32, 32, 64]), (0.2, 32, [64, 64, 128]), (0.4, 128, [64, 96, 128])]
        )
        self.sa2 = SetAbstraction(
            128, 320, [(0.2, 32, [64, 64, 128]), (0.4, 64, wide), (0.8, 128, wide)]
        )
        self.sa3 = MLP(3 + 640, 256, 512, 1024)
        self.head = nn.Sequential(MLP(1024, 512, 256), nn.Linear(256, 40))

    def forward(self, pos: Tensor) -> Tensor:
        pos, feat = self.sa2(*self.sa1(pos, pos[..., :0]))
        return self.head(self.sa3(torch.cat([pos, feat], -1)).max(1).values)


def interp_conv(
    pos: Tensor, feat: Tensor, centres: Tensor, weight: Tensor, length: float, sigma: float | None
) -> Tensor:
    """Eq. 3 of Mao et al.: 3x3x3 taps, x slowest, normalised by point count.

    weight is (27, C_in, C_out). Gaussian interpolation if sigma is given, else trilinear.
    """
    steps = pos.new_tensor([-length, 0, length])
    out = feat.new_zeros(*centres.shape[:2], weight.shape[-1])
    for tap, w in zip(torch.cartesian_prod(steps, steps, steps), weight, strict=True):
        delta = pos[:, None] - centres[:, :, None] - tap
        if sigma is None:
            t = (1 - delta.abs() / length).clamp_min(0).prod(-1)
            t = t * (t > 1e-4)  # on a lattice, rounding would count the next cell's points
        else:
            scaled = delta.square().sum(-1) / sigma**2
            t = (-scaled / 2).exp() * (scaled < 9)
        out = out + (t @ feat) / (t > 0).sum(-1, keepdim=True).clamp_min(1) @ w
    return out
