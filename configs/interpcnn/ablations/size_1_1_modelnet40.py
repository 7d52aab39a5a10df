# Table 4 of InterpCNN's paper: kernels of size 1, then 1.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(kernel_size=(1, 1)))
