# Table 6 of InterpCNN's paper: Gaussian interpolation for parts. The paper gives the
# classifier's sigma only.
_base_ = "../interpcnn_shapenet.py"
model = dict(backbone=dict(conv=dict(interpolation=dict(type="Gaussian", sigma=0.1 / 3))))
