"""ScanObjectNN (Uy et al. 2019), from its HDF5 files."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pcseg.datasets import files
from pcseg.datasets.base import Shard
from pcseg.datasets.hdf5 import read_classified
from pcseg.datasets.shapes import ShapeDataset
from pcseg.errors import PcsegError, check_choice
from pcseg.registry import DATASETS

CLASSES = (
    "bag", "bin", "box", "cabinet", "chair", "desk", "display", "door", "shelf", "table", "bed",
    "pillow", "sink", "sofa", "toilet",
)  # fmt: skip
# Each variant's folder, and the end of its files' names.
VARIANTS = {
    "OBJ_ONLY": ("main_split_nobg", ""),
    "OBJ_BG": ("main_split", ""),
    "PB_T25": ("main_split", "_augmented25_norot"),
    "PB_T25_R": ("main_split", "_augmented25rot"),
    "PB_T50_R": ("main_split", "_augmentedrot"),
    "PB_T50_RS": ("main_split", "_augmentedrot_scale75"),
}
ADVICE = "Ask for ScanObjectNN at https://hkust-vgd.github.io/scanobjectnn/ and unpack h5_files."


@DATASETS.register_module()
@dataclass(kw_only=True, eq=False)
class ScanObjectNN(ShapeDataset):
    """15 classes of scanned objects, y up, in the paper's main split.

    Attributes:
        variant: OBJ_ONLY, OBJ_BG with the background, or one whose boxes are perturbed: PB_T25,
            PB_T25_R, PB_T50_R, or the hardest and usual one, PB_T50_RS.
    """

    variant: str = "PB_T50_RS"

    NOUN = "objects"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("variant", self.variant, VARIANTS)
        if self.holdout and self.variant.startswith("PB_"):
            raise PcsegError(
                f"ScanObjectNN's {self.variant} has no fair holdout: it has several copies of each "
                "object, and its files do not say which. Validate on the variant OBJ_BG."
            )

    def labels(self) -> Mapping[str, Any]:
        return dict(task="classification", classes=list(CLASSES))

    def full_size(self) -> int:
        # For the other perturbed variants, the count of the unperturbed ones is a lower bound.
        train, test = (11_416, 2882) if self.variant == "PB_T50_RS" else (2309, 581)
        return train if self.split == "train" else test

    def coverage(self) -> str:
        return f"{self.variant}, {super().coverage()}"

    def shards(self) -> list[Shard]:
        paths = [self._file()]
        return [Shard(f"{self.variant} {self.split}", paths, partial(read_classified, paths))]

    def _file(self) -> Path:
        """Other folders have files of the same names, so only the folder tells them apart."""
        folder, ending = VARIANTS[self.variant]
        name = f"{'training' if self.split == 'train' else 'test'}_objectdataset{ending}.h5"
        if folder in (self.root.name, self.root.resolve().name) and (self.root / name).is_file():
            return self.root / name
        pattern = f"{folder}/{name}"
        return (
            files.find_layout(self.root, [pattern], f"{ADVICE} Expected: {pattern}.")[0] / pattern
        )
