# S3DIS as Pointcept feeds its sparse U-Net. Lengths are in voxels of 5 cm.
_base_ = ["s3dis_rooms.py", "../schedules/fast_voxels.py"]
_inputs = dict(scale=1 / 0.05, voxel_size=0.5)
train_dataloader = dict(
    batch_size=12,
    dataset=dict(
        _inputs,
        blocks_per_epoch=30 * 204,  # thirty crops a room
        crop=dict(num_points=400_000),
        augment=[
            dict(type="DropPoints", share=0.2, probability=0.2),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="z")]),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="x", limit=0.049)]),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="y", limit=0.049)]),
            dict(type="RandomScale", low=0.9, high=1.1),
            dict(type="RandomFlip", axes="xy"),
            dict(type="Jitter", sigma=0.1, clip=0.4),
            dict(type="ElasticDistortion", fields=[(4, 8), (16, 32)]),
            dict(type="ColourContrast", probability=0.2),
            dict(type="ColourShift"),
            dict(type="ColourNoise"),
        ],
    ),
)
test_dataloader = dict(dataset=_inputs)

# The short recipe feeds all models alike.
_rooms = _base_.train_dataloader.dataset
_inputs = dict(scale=_rooms.scale, voxel_size=_rooms.voxel_size)
_crops = dict(_inputs, crop=_rooms.crop, augment=_rooms.augment)
recipes = dict(
    fast=dict(train_dataloader=dict(dataset=_crops), test_dataloader=dict(dataset=_inputs))
)
del _inputs, _rooms, _crops
