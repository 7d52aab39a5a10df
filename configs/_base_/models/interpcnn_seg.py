# InterpCNN for segmentation. The widths and point counts are our reconstruction.
model = dict(
    type="Segmentor",
    backbone=dict(
        type="InterpCNN",
        stem_widths=(32,),
        conv=dict(kernel_size=3, interpolation=dict(type="Trilinear"), normalize="count"),
        stages=[
            dict(
                type="InterpConvStage",
                sampler=dict(type="FarthestPointSampler", num_points=1024),
                kernel_length=0.05,
                width=64,
            ),
            dict(
                type="InterpConvStage",
                sampler=dict(type="FarthestPointSampler", num_points=256),
                kernel_length=0.1,
                width=128,
            ),
            dict(
                type="InterpConvStage",
                sampler=dict(type="FarthestPointSampler", num_points=64),
                kernel_length=0.2,
                width=256,
            ),
            dict(
                type="InterpConvStage",
                sampler=dict(type="FarthestPointSampler", num_points=16),
                kernel_length=0.4,
                width=512,
            ),
        ],
    ),
    head=dict(
        type="PropagationHead",
        widths=[(256, 256), (256, 256), (256, 128), (128, 128)],
        final_widths=(),
        dropout=0.0,
    ),
)
