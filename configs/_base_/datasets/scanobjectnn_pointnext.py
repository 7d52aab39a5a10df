# ScanObjectNN as PointNeXt trains on it.
_base_ = "scanobjectnn.py"
_inputs = dict(
    features=["xyz", "elevation"],
    pipeline=[
        dict(type="Elevation"),  # first, so that it tells an object's true size
        dict(type="UnitBall"),
        dict(type="FarthestPoints", num_points=1200),
        dict(type="SamplePoints", num_points=1024),
    ],
)
train_dataloader = dict(dataset=dict(_inputs))
test_dataloader = dict(dataset=dict(_inputs))
del _inputs
