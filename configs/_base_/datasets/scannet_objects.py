# ScanNet's objects as PointCNN prepares them: xyz only, 1024 points, standing at the origin.
_objects = dict(
    type="ScanNetObjects",
    data_root="data/scannet",
    features=[],
    pipeline=[dict(type="Ground", axis="y"), dict(type="SamplePoints", num_points=1024)],
    allow_partial=False,
)
train_dataloader = dict(
    batch_size=16,
    dataset=dict(
        _objects,
        split="train",
        augment=[dict(type="RandomRotate", axis="y"), dict(type="Jitter", sigma=0.01, clip=0.05)],
    ),
)
test_dataloader = dict(dataset=dict(_objects, split="test", test_mode=True))
del _objects
