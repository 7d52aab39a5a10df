# S3DIS for Point Transformer V3. Lengths are in voxels of 2 cm.
_base_ = "s3dis_voxels.py"
train_dataloader = dict(
    dataset=dict(
        scale=1 / 0.02,
        crop=dict(_delete_=True, type="WholeScene"),
        augment=[
            dict(type="KeepNearest", share=0.6, num_points=4 * 204_800),  # four points a voxel
            dict(type="DropPoints", share=0.2, probability=0.2),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="z")]),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="x", limit=0.049)]),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="y", limit=0.049)]),
            dict(type="RandomScale", low=0.9, high=1.1),
            dict(type="RandomFlip", axes="xy"),
            dict(type="Jitter", sigma=0.25, clip=1),
            dict(type="ColourContrast", probability=0.2),
            dict(type="ColourShift"),
            dict(type="ColourNoise"),
        ],
    )
)
test_dataloader = dict(dataset=dict(scale=1 / 0.02))
