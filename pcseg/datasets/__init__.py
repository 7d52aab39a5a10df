"""Datasets: from files on disk to batches for training and samples for scoring."""

from pcseg.datasets.base import Entry, PointDataset, Shard
from pcseg.datasets.demo_shapes import DemoShapes
from pcseg.datasets.modelnet40 import ModelNet40
from pcseg.datasets.own import OwnScenes, OwnShapes
from pcseg.datasets.s3dis import S3DIS
from pcseg.datasets.scannet_objects import ScanNetObjects
from pcseg.datasets.scenes import SceneDataset
from pcseg.datasets.shapenet_part import ShapeNetPart
from pcseg.datasets.shapes import ShapeDataset

__all__ = [
    "S3DIS",
    "DemoShapes",
    "Entry",
    "ModelNet40",
    "OwnScenes",
    "OwnShapes",
    "PointDataset",
    "ScanNetObjects",
    "SceneDataset",
    "ShapeDataset",
    "ShapeNetPart",
    "Shard",
]
