# ScanObjectNN's hardest variant: xyz only, 1024 points in the unit ball, turned and scaled.
_objects = dict(
    type="ScanObjectNN",
    data_root="data/scanobjectnn",
    variant="PB_T50_RS",
    features=[],
    pipeline=[dict(type="UnitBall"), dict(type="SamplePoints", num_points=1024)],
)
train_dataloader = dict(
    batch_size=32,
    dataset=dict(
        _objects,
        split="train",
        augment=[
            dict(type="RandomRotate", axis="y"),
            dict(type="RandomScale", low=0.9, high=1.1, per_axis=True),
        ],
    ),
)
test_dataloader = dict(dataset=dict(_objects, split="test", test_mode=True))
del _objects
