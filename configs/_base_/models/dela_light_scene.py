# The slim DeLA with less work on its fine levels, for airborne surveys. Lengths are in voxels.
_base_ = "dela_slim_scene.py"
model = dict(
    backbone=dict(widths=(32, 32, 64, 128, 192), depths=(1, 1, 1, 2, 2), k=12, code_width=16),
    head=dict(widths=[(128,), (64,), (32,), (32,), (32,)]),
)
