# `--recipe fast` for segmentation. Scenes keep the augmentation of their dataset.
recipes = dict(
    fast=dict(
        schedule="pcseg::_base_/schedules/one_cycle.py",
        train_dataloader=dict(batch_size=16),
    )
)
