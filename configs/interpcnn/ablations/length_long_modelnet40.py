# Table 5 of InterpCNN's paper: long kernels.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(kernel_lengths=[(0.2, 0.4, 0.8), (0.4, 0.8, 1.6)]))
