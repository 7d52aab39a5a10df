# `--recipe fast` for scenes. It sets the augmentation too, so that all models are trained alike.
_base_ = "fast_seg.py"
recipes = dict(
    fast=dict(train_dataloader=dict(dataset=dict(augment=[dict(type="RandomRotate", axis="z")])))
)
