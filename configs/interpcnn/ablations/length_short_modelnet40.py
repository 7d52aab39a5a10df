# Table 5 of InterpCNN's paper: short kernels.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(kernel_lengths=[(0.05, 0.1, 0.2), (0.1, 0.2, 0.4)]))
