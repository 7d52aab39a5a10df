# A light PointNet++ for classes, as `pcseg init` uses it. Shapes lie in a ball of radius 10.
model = dict(
    type="Classifier",
    backbone=dict(
        type="PointNet2",
        stages=[
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=centres),
                grouper=dict(type="BallQuery", radius=radius, k=24),
                widths=widths,
            )
            for centres, radius, widths in [
                (384, 1.5, (32, 64)),
                (128, 3.0, (64, 128)),
                (32, 6.0, (128, 256)),
            ]
        ],
        global_widths=(256, 512),
    ),
    head=dict(type="ClassificationHead", widths=(256,), dropout=0.4),
    loss=dict(type="CrossEntropy", label_smoothing=0.1),
)
