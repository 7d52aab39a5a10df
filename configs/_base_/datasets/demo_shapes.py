# Generated shapes with part labels: nothing to download.
_shapes = dict(type="DemoShapes", shape_points=1024, features=[], pipeline=[dict(type="UnitBall")])
train_dataloader = dict(
    batch_size=16,
    dataset=dict(
        _shapes,
        split="train",
        num_shapes=400,
        augment=[dict(type="RandomScale", low=0.9, high=1.1, per_axis=True)],
    ),
)
test_dataloader = dict(dataset=dict(_shapes, split="test", num_shapes=100, test_mode=True))
del _shapes
