"""Checkpoints of narrow, untrained versions of the shipped models."""

import functools

import torch
from mmengine import Config

from pcseg.inference import build_model
from pcseg.inference.checkpoint import save_checkpoint
from pcseg.preprocessing import PartPreprocessor, ShapePreprocessor
from pcseg.settings import plain
from tests.models.building import BASES, scramble_norms

CLASSES = ["leg", "seat", "dossier élevé", "wing", "tail"]
CODES = [4, 12, 14, 30, 31]
PARTS = [[0, 1, 2], [3, 4]]
SRN = dict(type="SRN", stages=(0,), partners=8)
_STAGE = dict(
    sampler=dict(type="FarthestPointSampler", num_points=48),
    grouper=dict(type="BallQuery", radius=0.5, k=8),
    widths=(8, 12),
)
_POINTNET2 = {"backbone.stages": [_STAGE], "backbone.global_widths": (16,)}
_SMALL_HEAD = {"head.widths": (8,), "head.dropout": 0.5}
_PROPAGATION = {"head.widths": [(8,), (8,)], "head.final_widths": ()}
_T_NET = [(8,), ()]
# The base, and what is changed in it. SRN's classifier is that of release 0.1.0.
MODELS = {
    "pointnet2_cls": ("pn2_ssg_cls", _POINTNET2 | _SMALL_HEAD),
    "pointnet2_part": ("pn2_ssg_part", _POINTNET2 | _PROPAGATION),
    "srn_part": ("pn2_ssg_part", _POINTNET2 | _PROPAGATION | {"neck": SRN}),
    "interpcnn_cls": (
        "interpcnn_cls",
        {
            "backbone.stem_widths": (8,),
            "backbone.kernel_lengths": [(0.1,)],
            "backbone.widths": [(6, 6, 8)],
            "backbone.global_widths": (8,),
        }
        | _SMALL_HEAD,
    ),
    "interpcnn_part": (
        "interpcnn_seg",
        {
            "backbone.stem_widths": (8,),
            "backbone.sampler": _STAGE["sampler"],
            "backbone.kernel_lengths": [0.2],
            "backbone.widths": [8],
            # It shares the classifier's translation. test_forms.py has the other shapes.
            "backbone.conv.interpolation": dict(type="Gaussian", sigma=0.08),
        }
        | _PROPAGATION,
    ),
    "pointnet_cls": (
        "pointnet_cls",
        {"backbone.widths": [(8,)], "backbone.global_widths": (16,), "backbone.t_nets": [_T_NET]}
        | _SMALL_HEAD,
    ),
    "pointnet_part": (
        "pointnet_part",
        {"backbone.widths": [(8,), (8,)], "backbone.t_nets": [None, _T_NET]} | _SMALL_HEAD,
    ),
    "dgcnn_cls": (
        "dgcnn_cls",
        {"backbone.widths": [(8,), (8,)], "backbone.global_width": 8, "backbone.k": 6}
        | _SMALL_HEAD,
    ),
    "dgcnn_part": (
        "dgcnn_part",
        {
            "backbone.widths": [(8, 8), (8,)],
            "backbone.global_width": 8,
            "backbone.k": 6,
            "backbone.t_net": [(8,), *_T_NET],
        }
        | _SMALL_HEAD,
    ),
}


def write_checkpoint(path, base, changes, has_parts=False, **options):
    """Save a model with a history in its norms. `options` are its preprocessor's."""
    config = Config.fromfile(BASES / f"{base}.py").to_dict()["model"]
    for key, value in changes.items():
        *parents, name = key.split(".")
        functools.reduce(dict.get, parents, config)[name] = value
    pipeline = [dict(type="UnitBall"), dict(type="SamplePoints", num_points=100)]
    kind = PartPreprocessor if has_parts else ShapePreprocessor
    preprocessor = kind(pipeline=pipeline, **options)
    metainfo = dict(
        task="part" if has_parts else "classification",
        in_channels=len(preprocessor.channels),
        classes=CLASSES,
        categories=["chair", "plane"] if has_parts else None,
        parts=PARTS if has_parts else None,
    )
    torch.manual_seed(0)
    model = scramble_norms(build_model(config, metainfo)).eval()
    for weight in model.parameters():
        if not weight.any():  # as a T-net's last layer starts
            weight.data.normal_(0, 0.1)
    content = dict(
        config=plain(dict(model=config)),
        metainfo=metainfo,
        meta={},
        state_dict=model.state_dict(),
        labelling=plain(dict(preprocessor=preprocessor.config, codes=CODES, ignored=[])),
    )
    save_checkpoint(path, content)
    return model
