"""The tables that `pcseg reproduce` fills in, with the figures that the papers print.

SRN is Duan et al., CVPR 2019. InterpCNN is Mao, Wang and Li, ICCV 2019.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Row:
    """One model on one dataset.

    Attributes:
        published: The scores to show, each with the paper's figure or None.
        kind: How it is scored: on its 'test' split, over S3DIS's six 'folds', by a linear SVM on
            the data of the config `target` ('transfer'), or by its size and speed ('cost').
    """

    config: str
    published: Mapping[str, float | None]
    kind: Literal["test", "folds", "transfer", "cost"] = "test"
    target: str | None = None


@dataclass(frozen=True)
class Table:
    """Rows by name. `recipe` None is each config's own. Each of `num_points` is a test."""

    title: str
    rows: Mapping[str, Row]
    recipe: str | None = None
    seeds: tuple[int, ...] = (0, 1, 2)
    num_points: tuple[int | None, ...] = (None,)
    note: str = ""


PN2 = "pcseg::pointnet2/pn2_ssg_{}.py".format
PN2_MSG = "pcseg::pointnet2/pn2_msg_{}.py".format
SRN = "pcseg::srn/srn_pn2_{}.py".format
SRN_ABLATION = "pcseg::srn/ablations/{}_modelnet40.py".format
INTERPCNN = "pcseg::interpcnn/interpcnn_{}.py".format
INTERPCNN_ABLATION = "pcseg::interpcnn/ablations/{}.py".format

_PN2 = Row(PN2("modelnet40"), dict(oa=90.7))
_PN2_MSG = Row(PN2_MSG("modelnet40"), dict(oa=90.7))
_PN2_AS_SRN = Row(SRN_ABLATION("pn2"), dict(oa=90.6))
_PN2_PARTS = Row(PN2("shapenet"), dict(instance_miou=85.1, category_miou=81.9))
_SRN = Row(SRN("modelnet40"), dict(oa=91.5))
_SRN_SCANNET = Row(SRN("scannet"), dict(oa=79.7))
_INTERPCNN = Row(INTERPCNN("modelnet40"), dict(oa=93.0))
_INTERPCNN_PARTS = Row(INTERPCNN("shapenet"), dict(instance_miou=86.3, category_miou=84.0))
_FAST_CLASSIFIERS = {
    "pn2": _PN2,
    "srn": _SRN,
    "interpcnn-small": Row(INTERPCNN("s_modelnet40"), dict(oa=None)),
}
_PART_IOUS = {  # PointNet++, then SRN
    "instance_miou": (85.1, 85.3),
    "iou/Airplane": (82.3, 82.4),
    "iou/Bag": (79.7, 79.8),
    "iou/Cap": (86.1, 88.1),
    "iou/Car": (78.2, 77.9),
    "iou/Chair": (90.5, 90.7),
    "iou/Earphone": (73.7, 69.6),
    "iou/Guitar": (91.5, 90.9),
    "iou/Knife": (86.2, 86.3),
    "iou/Lamp": (83.6, 84.0),
    "iou/Laptop": (95.2, 95.4),
    "iou/Motorbike": (71.0, 72.2),
    "iou/Mug": (94.5, 94.9),
    "iou/Pistol": (80.8, 81.3),
    "iou/Rocket": (57.7, 62.1),
    "iou/Skateboard": (74.8, 75.9),
    "iou/Table": (82.8, 83.2),
}

TABLES = {
    "modelnet40-fast": Table(
        "ModelNet40 with the fast recipe", _FAST_CLASSIFIERS, recipe="fast", seeds=(0,)
    ),
    "sparsity": Table(
        "ModelNet40 by the number of points. The fast recipe trains on 205 to 1024",
        {name: Row(row.config, dict(oa=None)) for name, row in _FAST_CLASSIFIERS.items()},
        recipe="fast",
        seeds=(0,),
        num_points=(1024, 512, 256, 128),
    ),
    "shapenet-fast": Table(
        "ShapeNet Part with the fast recipe, with and without SRN",
        {
            "pn2": _PN2_PARTS,
            "srn": Row(SRN("shapenet"), dict(instance_miou=85.3, category_miou=None)),
            "interpcnn": _INTERPCNN_PARTS,
            "srn-interpcnn": Row(
                "pcseg::srn/srn_interpcnn_shapenet.py", dict(instance_miou=None, category_miou=None)
            ),
        },
        recipe="fast",
    ),
    "srn-1": Table(
        "SRN, Table 1: classification",
        {
            "pn2-modelnet40": _PN2_AS_SRN,
            "srn-modelnet40": _SRN,
            "pn2-scannet": Row(PN2("scannet"), dict(oa=77.1)),
            "srn-scannet": _SRN_SCANNET,
        },
    ),
    "srn-2": Table(
        "SRN, Table 2: across datasets",
        {
            "modelnet40": _SRN,
            "modelnet40-to-scannet": Row(_SRN.config, dict(oa=75.6), "transfer", SRN("scannet")),
            "scannet": _SRN_SCANNET,
            "scannet-to-modelnet40": Row(SRN("scannet"), dict(oa=86.5), "transfer", _SRN.config),
        },
    ),
    "srn-3": Table(
        "SRN, Table 3: ShapeNet Part",
        {
            "pn2": Row(
                "pcseg::srn/ablations/pn2_shapenet.py",
                {name: iou for name, (iou, _) in _PART_IOUS.items()},
            ),
            "srn": Row(SRN("shapenet"), {name: iou for name, (_, iou) in _PART_IOUS.items()}),
        },
    ),
    "srn-4": Table(
        "SRN, Table 4: the relations, and how they are fused",
        {
            "pn2": _PN2_AS_SRN,
            "geo-concat": Row(SRN_ABLATION("srn_geo_concat"), dict(oa=91.0)),
            "geo-res": Row(SRN_ABLATION("srn_geo_res"), dict(oa=90.7)),
            "loc-concat": Row(SRN_ABLATION("srn_loc_concat"), dict(oa=91.1)),
            "loc-res": Row(SRN_ABLATION("srn_loc_res"), dict(oa=91.2)),
            "geo-loc-concat": Row(SRN_ABLATION("srn_geo_loc_concat"), dict(oa=91.3)),
            "geo-loc-res": _SRN,
        },
    ),
    "interpcnn-1": Table("InterpCNN, Table 1: ModelNet40", {"pn2": _PN2, "interpcnn": _INTERPCNN}),
    "interpcnn-2": Table(
        "InterpCNN, Table 2: ShapeNet Part", {"pn2": _PN2_PARTS, "interpcnn": _INTERPCNN_PARTS}
    ),
    "interpcnn-3": Table(
        "InterpCNN, Table 3: S3DIS, six folds",
        {"interpcnn": Row(INTERPCNN("s3dis"), dict(miou=66.7, oa=88.7), "folds")},
        seeds=(0,),
    ),
    "interpcnn-4": Table(
        "InterpCNN, Table 4: the kernel sizes of the two modules",
        {
            "1-1": Row(INTERPCNN_ABLATION("size_1_1_modelnet40"), dict(oa=89.9)),
            "3-5": Row(INTERPCNN_ABLATION("size_3_5_modelnet40"), dict(oa=92.9)),
            "5-3": Row(INTERPCNN_ABLATION("size_5_3_modelnet40"), dict(oa=92.8)),
            "3-3": _INTERPCNN,
        },
    ),
    "interpcnn-5": Table(
        "InterpCNN, Table 5: kernel lengths",
        {
            "halved": Row(INTERPCNN_ABLATION("length_short_modelnet40"), dict(oa=92.4)),
            "default": _INTERPCNN,
            "doubled": Row(INTERPCNN_ABLATION("length_long_modelnet40"), dict(oa=91.9)),
        },
    ),
    "interpcnn-6": Table(
        "InterpCNN, Table 6: interpolation functions",
        {
            "gaussian-modelnet40": _INTERPCNN,
            "trilinear-modelnet40": Row(INTERPCNN_ABLATION("trilinear_modelnet40"), dict(oa=92.5)),
            "gaussian-shapenet": Row(
                INTERPCNN_ABLATION("gaussian_shapenet"), dict(instance_miou=85.0)
            ),
            "trilinear-shapenet": Row(INTERPCNN("shapenet"), dict(instance_miou=86.3)),
        },
    ),
    "interpcnn-7": Table(
        "InterpCNN, Table 7: normalisation",
        {
            "weight": Row(INTERPCNN_ABLATION("weight_sum_modelnet40"), dict(oa=92.8)),
            "count": _INTERPCNN,
        },
    ),
    "interpcnn-8": Table(
        "InterpCNN, Table 8: parameters",
        {
            "pn2-msg-size": Row(_PN2_MSG.config, dict(parameters=12.0, gmac=None), "cost"),
            "interpcnn-size": Row(_INTERPCNN.config, dict(parameters=12.8, gmac=None), "cost"),
            "pn2-msg": _PN2_MSG,
            "interpcnn": _INTERPCNN,
        },
        note="The paper prints 12M for PointNet++, whose MSG classifier has 1.74M parameters.",
    ),
    "interpcnn-9": Table(
        "InterpCNN, Table 9: inference time (the paper's is on a TITAN X)",
        {
            "pn2-msg-time": Row(_PN2_MSG.config, dict(ms=26.8), "cost"),
            "interpcnn-time": Row(_INTERPCNN.config, dict(ms=31.4), "cost"),
            "pn2-msg": _PN2_MSG,
            "interpcnn": _INTERPCNN,
        },
    ),
}
