# `--recipe fast` for classification. It is ours, and no paper's.
recipes = dict(
    fast=dict(
        schedule="pcseg::_base_/schedules/one_cycle_muon.py",
        train_cfg=dict(max_epochs=15),
        model=dict(loss=dict(type="CrossEntropy", label_smoothing=0.2)),
        train_dataloader=dict(
            batch_size=32,
            dataset=dict(
                augment=[
                    dict(type="RandomThin", least=0.2, probability=0.5),
                    dict(type="RandomScale", low=0.85, high=1.15, per_axis=True),
                    dict(type="RandomShift", limit=0.05),
                ]
            ),
        ),
    )
)
