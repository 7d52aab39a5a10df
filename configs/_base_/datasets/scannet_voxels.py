# ScanNet v2 as Pointcept feeds its networks on voxels. Lengths are in voxels of 2 cm.
_base_ = ["scannet_rooms.py", "../schedules/fast_voxels.py"]
_inputs = dict(features=["colour", "normal"], signals=[], voxel_size=0.5)
train_dataloader = dict(
    batch_size=12,
    dataset=dict(
        _inputs,
        blocks_per_epoch=8 * 1201,  # eight crops a scene
        crop=dict(num_points=120_000),
        augment=[
            dict(type="DropPoints", share=0.2, probability=0.2),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="z")]),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="x", limit=0.049)]),
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="y", limit=0.049)]),
            dict(type="RandomScale", low=0.9, high=1.1),
            dict(type="RandomFlip", axes="xy"),
            dict(type="Jitter", sigma=0.25, clip=1),
            dict(type="ElasticDistortion", fields=[(10, 20), (40, 80)]),
            dict(type="ColourContrast", probability=0.2),
            dict(type="ColourShift"),
            dict(type="ColourNoise"),
        ],
    ),
)
test_dataloader = dict(dataset=_inputs)

# The short recipe feeds all models alike.
_rooms = _base_.train_dataloader.dataset
_inputs = dict(features=_rooms.features, signals=_rooms.signals, voxel_size=_rooms.voxel_size)
_crops = dict(_inputs, blocks_per_epoch=6 * 1201, crop=_rooms.crop, augment=_rooms.augment)
recipes = dict(
    fast=dict(train_dataloader=dict(dataset=_crops), test_dataloader=dict(dataset=_inputs))
)
del _inputs, _rooms, _crops
