# PointNet++ with single-scale grouping, for part segmentation.
model = dict(
    type="Segmentor",
    backbone=dict(
        type="PointNet2",
        stages=[
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=512),
                grouper=dict(type="BallQuery", radius=0.2, k=64),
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
    head=dict(type="PropagationHead", widths=[(256, 256), (256, 128), (128, 128, 128)]),
)
