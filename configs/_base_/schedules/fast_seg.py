# `--recipe fast` for segmentation, with the augmentation left as the config has it.
recipes = dict(
    fast=dict(
        schedule="pcseg::_base_/schedules/one_cycle.py",
        train_dataloader=dict(batch_size=16),
    )
)
