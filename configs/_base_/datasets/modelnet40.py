# ModelNet40 as PointNet++ prepares and augments it: xyz only, 1024 points in the unit ball.
_shapes = dict(
    type="ModelNet40",
    data_root="data/modelnet40",
    features=[],
    pipeline=[dict(type="UnitBall"), dict(type="SamplePoints", num_points=1024)],
    allow_partial=False,
)
train_dataloader = dict(
    batch_size=16,
    dataset=dict(
        _shapes,
        split="train",
        augment=[
            dict(type="RandomRotate", axis="y"),
            dict(type="RandomTilt", sigma=0.06, clip=0.18),
            dict(type="RandomScale", low=0.8, high=1.25),
            dict(type="RandomShift", limit=0.1),
            dict(type="Jitter", sigma=0.01, clip=0.05),
        ],
    ),
)
test_dataloader = dict(dataset=dict(_shapes, split="test", test_mode=True))
del _shapes
