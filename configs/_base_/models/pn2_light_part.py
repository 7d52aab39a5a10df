# A light PointNet++ for parts, as `pcseg init` uses it. Shapes lie in a ball of radius 10.
model = dict(
    type="Segmentor",
    backbone=dict(
        type="PointNet2",
        stages=[
            dict(
                sampler=dict(type="FarthestPointSampler", num_points=centres),
                grouper=dict(type="BallQuery", radius=radius, k=k),
                widths=widths,
            )
            for centres, radius, k, widths in [
                (384, 1.3, 16, (32, 64)),
                (128, 2.6, 16, (64, 128)),
                (32, 5.5, 16, (128, 192)),
            ]
        ],
        global_widths=(256, 256),
    ),
    head=dict(
        type="PropagationHead",
        widths=[(256,), (192, 128), (128, 128), (96,)],
        final_widths=(96,),
        dropout=0.1,
    ),
)
