# A light PointNet++ for scenes, as `pcseg init` uses it. Lengths are in voxels.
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
                (1024, 3.0, 16, (32, 64)),
                (256, 6.0, 16, (64, 128)),
                (64, 12.0, 16, (128, 192)),
                (16, 24.0, 16, (192, 256)),
            ]
        ],
    ),
    head=dict(
        type="PropagationHead",
        widths=[(192,), (128, 128), (128, 96), (64,)],
        final_widths=(64,),
        dropout=0.1,
        use_xyz=False,
    ),
)
