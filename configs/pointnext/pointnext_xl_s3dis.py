# PointNeXt-XL on S3DIS, scored on the whole rooms of Area 5.
_base_ = [
    "../_base_/models/pointnext_xl_scene.py",
    "../_base_/datasets/s3dis_rooms_pointnext.py",
    "../_base_/schedules/pointnext.py",
    "../_base_/default_runtime.py",
]
model = dict(loss=dict(type="CrossEntropy", label_smoothing=0.2))
# The short recipe has one loss for all models of whole rooms.
recipes = dict(fast=dict(model=dict(loss=[dict(type="CrossEntropy"), dict(type="Lovasz")])))
