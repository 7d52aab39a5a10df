"""Networks. Importing this package registers them in `MODELS`."""

from pcseg.models.backbones.base import Backbone
from pcseg.models.backbones.interpcnn import InterpCNN, InterpConvStage, PointInception
from pcseg.models.backbones.pointnet2 import PointNet2, SetAbstraction
from pcseg.models.backbones.pointwise import GlobalAbstraction, Pointwise
from pcseg.models.heads.classification import ClassificationHead
from pcseg.models.heads.propagation import PropagationHead
from pcseg.models.layers.dense import MLP, Dense
from pcseg.models.layers.interp_conv import InterpConv
from pcseg.models.losses.cross_entropy import CrossEntropy
from pcseg.models.necks.srn import SRN
from pcseg.models.tasks.classifier import Classifier
from pcseg.models.tasks.segmentor import Segmentor

__all__ = [
    "MLP",
    "SRN",
    "Backbone",
    "ClassificationHead",
    "Classifier",
    "CrossEntropy",
    "Dense",
    "GlobalAbstraction",
    "InterpCNN",
    "InterpConv",
    "InterpConvStage",
    "PointInception",
    "PointNet2",
    "Pointwise",
    "PropagationHead",
    "Segmentor",
    "SetAbstraction",
]
