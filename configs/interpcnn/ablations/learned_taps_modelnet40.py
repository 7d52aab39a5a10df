# Learned tap positions, which InterpCNN's paper proposes and does not try.
_base_ = "../interpcnn_modelnet40.py"
model = dict(backbone=dict(conv=dict(learn_taps=True)))
