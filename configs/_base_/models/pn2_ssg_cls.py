# PointNet++ with single-scale grouping, for classification.
model = dict(
    type="Classifier",
    backbone=dict(
        type="PointNet2",
        stages=[
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=512),
                grouper=dict(type="BallQuery", radius=0.2, k=32),
                widths=(64, 64, 128),
            ),
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=128),
                grouper=dict(type="BallQuery", radius=0.4, k=64),
                widths=(128, 128, 256),
            ),
        ],
        global_widths=(256, 512, 1024),
    ),
    head=dict(type="ClassificationHead", widths=(512, 256), dropout=0.5),
)
