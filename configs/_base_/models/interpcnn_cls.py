# InterpCNN for classification. The widths are our reconstruction: the paper gives only their total.
model = dict(
    type="Classifier",
    backbone=dict(
        type="InterpCNN",
        stem_widths=(64, 256),
        sampler=dict(type="FarthestPointSampler", ratio=0.5),
        kernel_lengths=[(0.1, 0.2, 0.4), (0.2, 0.4, 0.8)],
        widths=[(128, 128, 512), (256, 256, 1024)],
        kernel_size=3,
        conv=dict(interpolation=dict(type="Gaussian", sigma=0.1 / 3), normalize="count"),
        global_widths=(1024,),
    ),
    head=dict(type="ClassificationHead", widths=(512, 256), dropout=0.5),
)
