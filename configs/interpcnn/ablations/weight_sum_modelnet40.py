# Table 7 of InterpCNN's paper: normalised by the sum of the weights.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(conv=dict(normalize="weight")))
