# `--recipe fast` for parts. It sets the augmentation too, so that all models are trained alike.
_base_ = "fast_seg.py"
recipes = dict(
    fast=dict(
        train_dataloader=dict(dataset=dict(augment=[dict(type="Jitter", sigma=0.01, clip=0.05)]))
    )
)
