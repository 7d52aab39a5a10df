# SRN (Duan et al. 2019): PointNet++'s rules for 250 epochs. The paper also has batches of 16 and
# no augmentation, which a config sets beside its dataset.
_base_ = "pointnet2.py"
train_cfg = dict(max_epochs=250)
