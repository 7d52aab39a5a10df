# S3DIS with the batches of PointNeXt-S and -B.
_base_ = "s3dis_rooms_pointnext.py"
train_dataloader = dict(batch_size=32)
