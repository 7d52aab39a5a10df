# PointNeXt-XL on ScanNet v2, scored on the whole rooms of val.
_base_ = [
    "../_base_/models/pointnext_xl_scene.py",
    "../_base_/datasets/scannet_rooms_pointnext.py",
    "../_base_/schedules/pointnext_scannet.py",
    "../_base_/default_runtime.py",
]
# The short recipe has one loss for all models of whole rooms.
recipes = dict(fast=dict(model=dict(loss=[dict(type="CrossEntropy"), dict(type="Lovasz")])))
