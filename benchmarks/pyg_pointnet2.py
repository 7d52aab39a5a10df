"""PointNet++ SSG for parts, with the widths of `plain_torch`, built from PyG's own operators."""

import torch
from torch import Tensor, nn
from torch_geometric import nn as pyg


def mlp(*widths: int) -> nn.Module:
    return pyg.MLP(list(widths), plain_last=False, bias=False)


class PartSegmenter(nn.Module):
    """Takes pos (B, N, 3) and category (B,), and gives logits (B, N, 50)."""

    def __init__(self) -> None:
        super().__init__()
        local = mlp(3, 64, 64, 128), mlp(131, 128, 128, 256)
        self.convs = nn.ModuleList(pyg.PointNetConv(net, add_self_loops=False) for net in local)
        self.whole = mlp(259, 256, 512, 1024)
        self.up3, self.up2 = mlp(1280, 256, 256), mlp(384, 256, 128)
        self.up1 = mlp(147, 128, 128, 128)
        self.head = nn.Sequential(mlp(128, 128), nn.Dropout(0.5), nn.Linear(128, 50))

    def forward(self, pos: Tensor, category: Tensor) -> Tensor:
        cloud = torch.arange(len(pos), device=pos.device).repeat_interleave(pos.shape[1])
        levels: list = [(None, pos.flatten(0, 1), cloud)]
        for conv, radius in zip(self.convs, (0.2, 0.4), strict=True):
            x, p, b = levels[-1]
            kept = pyg.fps(p, b, ratio=0.25, random_start=False)
            edges = pyg.radius(p, p[kept], radius, b, b[kept], max_num_neighbors=64).flip(0)
            levels.append((conv((x, None), (p, p[kept]), edges), p[kept], b[kept]))
        (_, p0, b0), (x1, p1, b1), (x2, p2, b2) = levels
        whole = pyg.global_max_pool(self.whole(torch.cat([x2, p2], 1)), b2)
        x2 = self.up3(torch.cat([whole[b2], x2], 1))
        x1 = self.up2(torch.cat([pyg.knn_interpolate(x2, p2, p1, b2, b1), x1], 1))
        one_hot = nn.functional.one_hot(category, 16)[b0]
        x0 = self.up1(torch.cat([pyg.knn_interpolate(x1, p1, p0, b1, b0), one_hot, p0], 1))
        return self.head(x0).unflatten(0, pos.shape[:2])
