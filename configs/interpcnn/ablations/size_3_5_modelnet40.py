# Table 4 of InterpCNN's paper: kernels of size 3, then 5.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(kernel_size=(3, 5)))
