"""One shape or scene, ready to be scored."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pcseg.structures.point_batch import PointBatch
from pcseg.structures.point_cloud import PointCloud


@dataclass(frozen=True, eq=False)
class Sample:
    """An original cloud, its truth, and the views of it that a model sees.

    Attributes:
        name: The file or id.
        cloud: All N original points.
        views: Batches of one cloud each: a shape, its votes, or a scene's tiles. Their origins
            lead back to `cloud`. They may be made as they are iterated, and must pickle.
        label: (N,) classes of the points, or () for a class of the whole. -1 is ignored.
        category: The kind of shape, for part segmentation.
    """

    name: str
    cloud: PointCloud
    views: Iterable[PointBatch]
    label: np.ndarray | None = None
    category: int | None = None
