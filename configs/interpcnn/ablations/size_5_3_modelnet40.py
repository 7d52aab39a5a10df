# Table 4 of InterpCNN's paper: kernels of size 5, then 3.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(kernel_size=(5, 3)))
