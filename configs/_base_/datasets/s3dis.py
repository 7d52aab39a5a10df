# S3DIS in PointNet's blocks: 4096 points of a 1 m column, with colour and place in the room.
_rooms = dict(
    type="S3DIS",
    data_root="data/s3dis",
    test_area=5,
    features=["colour", "scene_xyz"],
    block_size=1.0,
    overlap=0.5,
    voxel_size=None,
    pipeline=[dict(type="SamplePoints", num_points=4096)],
)
train_dataloader = dict(
    batch_size=16,
    dataset=dict(_rooms, split="train", augment=[dict(type="RandomRotate", axis="z")]),
)
test_dataloader = dict(dataset=dict(_rooms, split="test", test_mode=True))
del _rooms
