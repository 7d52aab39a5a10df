# InterpCNN on ModelNet40.
_base_ = [
    "../_base_/models/interpcnn_cls.py",
    "../_base_/datasets/modelnet40.py",
    "../_base_/schedules/interpcnn_cls.py",
    "../_base_/schedules/fast_cls.py",
    "../_base_/default_runtime.py",
]
train_dataloader = dict(
    batch_size=16,
    dataset=dict(
        augment=[
            dict(type="RandomScale", low=0.8, high=1.2),
            dict(type="Jitter", sigma=0.02, clip=None),
        ]
    ),
)
