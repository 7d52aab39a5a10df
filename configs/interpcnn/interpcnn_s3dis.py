# InterpCNN on S3DIS. The paper trains with this batch on each of four GPUs.
_base_ = [
    "../_base_/models/interpcnn_seg.py",
    "../_base_/datasets/s3dis.py",
    "../_base_/schedules/interpcnn_seg.py",
    "../_base_/schedules/fast_scene.py",
    "../_base_/default_runtime.py",
]
auto_scale_lr = dict(base_batch_size=4 * 32)
train_dataloader = dict(
    batch_size=32,
    dataset=dict(
        augment=[
            dict(type="RandomScale", low=0.8, high=1.2),
            dict(type="Jitter", sigma=0.02, clip=None),
        ]
    ),
)
