# InterpCNN for segmentation. The widths and point counts are our reconstruction.
model = dict(
    type="Segmentor",
    backbone=dict(
        type="InterpCNN",
        stem_widths=(32,),
        sampler=[dict(type="FarthestPointSampler", num_points=n) for n in (1024, 256, 64, 16)],
        kernel_lengths=[0.05, 0.1, 0.2, 0.4],
        widths=[64, 128, 256, 512],
        kernel_size=3,
        conv=dict(interpolation=dict(type="Trilinear"), normalize="count"),
    ),
    head=dict(
        type="PropagationHead",
        widths=[(256, 256), (256, 256), (256, 128), (128, 128)],
        final_widths=(),
        dropout=0.0,
    ),
)
