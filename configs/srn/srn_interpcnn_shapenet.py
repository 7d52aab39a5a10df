# InterpCNN with SRN after its stages of 256 and 64 points, on ShapeNet Part. Neither paper has it.
_base_ = "../interpcnn/interpcnn_shapenet.py"
model = dict(neck=dict(type="SRN", stages=(2, 3), partners=(32, None)))
