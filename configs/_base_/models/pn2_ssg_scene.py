# PointNet++ with single-scale grouping, for blocks of scenes in metres.
model = dict(
    type="Segmentor",
    backbone=dict(
        type="PointNet2",
        stages=[
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=1024),
                grouper=dict(type="BallQuery", radius=0.1, k=32),
                widths=(32, 32, 64),
            ),
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=256),
                grouper=dict(type="BallQuery", radius=0.2, k=32),
                widths=(64, 64, 128),
            ),
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=64),
                grouper=dict(type="BallQuery", radius=0.4, k=32),
                widths=(128, 128, 256),
            ),
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=16),
                grouper=dict(type="BallQuery", radius=0.8, k=32),
                widths=(256, 256, 512),
            ),
        ],
    ),
    head=dict(
        type="PropagationHead",
        widths=[(256, 256), (256, 256), (256, 128), (128, 128, 128)],
        use_xyz=False,
    ),
)
