# S3DIS as PointNeXt trains on it. Lengths are in voxels of 4 cm.
_base_ = ["s3dis_rooms.py", "../schedules/fast_seg.py"]
train_dataloader = dict(
    batch_size=8,
    dataset=dict(
        shuffle=True,  # a ball holds its first points, so they must come in random order
        blocks_per_epoch=30 * 204,  # thirty crops a room
        crop=dict(num_points=24_000),
        augment=[
            dict(type="ColourContrast", probability=0.2),
            dict(type="RandomScale", low=0.9, high=1.1, per_axis=True),
            dict(type="RandomRotate", axis="z"),
            dict(type="Jitter", sigma=0.125, clip=0.5),
            dict(type="DropColour", probability=0.2),
        ],
    ),
)
test_dataloader = dict(dataset=dict(shuffle=True))

# The short recipe feeds all models alike.
_rooms = _base_.train_dataloader.dataset
_crops = dict(crop=_rooms.crop, augment=_rooms.augment)
recipes = dict(fast=dict(train_dataloader=dict(dataset=_crops)))
del _rooms, _crops
