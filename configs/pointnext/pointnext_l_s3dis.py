# PointNeXt-L on S3DIS, scored on the whole rooms of Area 5.
_base_ = [
    "../_base_/models/pointnext_b_scene.py",
    "../_base_/datasets/s3dis_rooms_pointnext.py",
    "../_base_/schedules/pointnext.py",
    "../_base_/default_runtime.py",
]
model = dict(
    backbone=dict(blocks=(2, 4, 2, 2)), loss=dict(type="CrossEntropy", label_smoothing=0.2)
)
# The short recipe has one loss for all models of whole rooms.
recipes = dict(fast=dict(model=dict(loss=[dict(type="CrossEntropy"), dict(type="Lovasz")])))
