# SRN-PointNet++ on generated shapes: nothing to download, and a test score at the end.
_base_ = [
    "../_base_/models/pn2_ssg_part.py",
    "../_base_/datasets/demo_shapes.py",
    "../_base_/schedules/one_cycle.py",
    "../_base_/default_runtime.py",
]
model = dict(neck=dict(type="SRN", stages=(0, 1), partners=(32, None)))
train_cfg = dict(max_epochs=10)
test_after_training = True
recipes = dict(fast=dict())  # its own recipe is the fast one
