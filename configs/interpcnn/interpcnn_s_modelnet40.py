# Our small InterpCNN, on ModelNet40. Its stem and modules have a quarter of the width.
_base_ = "interpcnn_modelnet40.py"
model = dict(
    backbone=dict(
        stem_widths=(16, 64),
        widths=[(32, 32, 128), (64, 64, 256)],
        # Fixed counts, so that the second module sees the same density in sparser clouds.
        sampler=[dict(type="FarthestPointSampler", num_points=n) for n in (192, 64)],
        # With the paper's one sigma, most points fall between the taps of the long kernels.
        conv=dict(interpolation=dict(share=0.25), normalize="weight"),
    )
)
