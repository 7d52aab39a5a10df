# Table 6 of InterpCNN's paper: trilinear interpolation for classification.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(conv=dict(interpolation=dict(_delete_=True, type="Trilinear"))))
