# The small InterpCNN with SRN after each PointInception, on ModelNet40. Neither paper has it.
_base_ = "../interpcnn/interpcnn_s_modelnet40.py"
model = dict(neck=dict(type="SRN", stages=(1, 2), partners=(32, None)))
