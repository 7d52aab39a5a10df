# PointNet++ with multi-scale grouping, for classification.
model = dict(
    type="Classifier",
    backbone=dict(
        type="PointNet2",
        stages=[
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=512),
                grouper=[
                    dict(type="BallQuery", radius=0.1, k=16),
                    dict(type="BallQuery", radius=0.2, k=32),
                    dict(type="BallQuery", radius=0.4, k=128),
                ],
                widths=[(32, 32, 64), (64, 64, 128), (64, 96, 128)],
            ),
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=128),
                grouper=[
                    dict(type="BallQuery", radius=0.2, k=32),
                    dict(type="BallQuery", radius=0.4, k=64),
                    dict(type="BallQuery", radius=0.8, k=128),
                ],
                widths=[(64, 64, 128), (128, 128, 256), (128, 128, 256)],
            ),
        ],
        global_widths=(256, 512, 1024),
    ),
    head=dict(type="ClassificationHead", widths=(512, 256), dropout=0.6),
)
