# ScanNet with the crops and batches of PointNeXt.
_base_ = ["scannet_rooms.py", "../schedules/fast_seg.py"]
train_dataloader = dict(
    batch_size=2,
    dataset=dict(
        shuffle=True,  # a ball holds its first points, so they must come in random order
        blocks_per_epoch=6 * 1201,  # six crops a scene
        crop=dict(num_points=64_000),
    ),
)
test_dataloader = dict(dataset=dict(shuffle=True))

# The short recipe feeds all models alike.
_rooms = _base_.train_dataloader.dataset
_crops = dict(crop=_rooms.crop)
recipes = dict(fast=dict(train_dataloader=dict(dataset=_crops)))
del _rooms, _crops
