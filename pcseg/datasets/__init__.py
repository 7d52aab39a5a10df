"""Datasets: from files on disk to batches for training and samples for scoring."""

from pcseg.datasets.base import Entry, PointDataset, Shard
from pcseg.datasets.demo_shapes import DemoShapes
from pcseg.datasets.modelnet40 import ModelNet40
from pcseg.datasets.shapenet_part import ShapeNetPart
from pcseg.datasets.shapes import ShapeDataset

__all__ = [
    "DemoShapes",
    "Entry",
    "ModelNet40",
    "PointDataset",
    "ShapeDataset",
    "ShapeNetPart",
    "Shard",
]
