# PointNeXt-S on S3DIS, scored on the whole rooms of Area 5.
_base_ = "pointnext_b_s3dis.py"
model = dict(backbone=dict(blocks=(0, 0, 0, 0), layers=2))
# Unlike the larger networks, it trains on rooms that are not turned.
_steps = [s for s in _base_.train_dataloader.dataset.augment if s["type"] != "RandomRotate"]
train_dataloader = dict(dataset=dict(augment=_steps))
# The short recipe feeds all models alike.
recipes = dict(fast=dict(train_dataloader=_base_.recipes.fast.train_dataloader))
del _steps
