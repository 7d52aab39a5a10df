# InterpCNN with its stem and modules at a quarter of the width, on ModelNet40.
_base_ = "interpcnn_modelnet40.py"
model = dict(backbone=dict(stem_widths=(16, 64), widths=[(32, 32, 128), (64, 64, 256)]))
