# ScanObjectNN as DeLA trains on it: objects keep their true size.
_base_ = "scanobjectnn.py"
_inputs = dict(
    features=["height"],
    pipeline=[
        dict(type="Ground", axis="y"),
        dict(type="FarthestPoints", num_points=1200),
        dict(type="SamplePoints", num_points=1024),
    ],
)
train_dataloader = dict(dataset=dict(_inputs))
test_dataloader = dict(dataset=dict(_inputs))
del _inputs
