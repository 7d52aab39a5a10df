# ShapeNet Part as PointNet++ prepares it: xyz only, 2048 points in the unit ball, jitter.
_shapes = dict(
    type="ShapeNetPart",
    data_root="data/shapenet_part",
    features=[],  # ["normal"] needs the download with normals
    pipeline=[dict(type="UnitBall"), dict(type="SamplePoints", num_points=2048)],
    allow_partial=False,
)
train_dataloader = dict(
    batch_size=32,
    dataset=dict(_shapes, split="trainval", augment=[dict(type="Jitter", sigma=0.01, clip=0.05)]),
)
test_dataloader = dict(dataset=dict(_shapes, split="test", test_mode=True))
del _shapes
