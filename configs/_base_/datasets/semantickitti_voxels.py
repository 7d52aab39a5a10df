# SemanticKITTI as Pointcept feeds its networks on voxels. Lengths are in voxels of 5 cm.
_base_ = ["semantickitti.py", "../schedules/fast_voxels.py"]
_inputs = dict(
    scale=1 / 0.05, voxel_size=0.5, standardise=[("height", -20, 20), ("intensity", 0.3, 0.15)]
)
train_dataloader = dict(
    batch_size=12,
    dataset=dict(
        _inputs,
        augment=[
            dict(type="RandomApply", transforms=[dict(type="RandomRotate", axis="z")]),
            dict(type="RandomScale", low=0.9, high=1.1),
            dict(type="RandomFlip", axes="xy"),
            dict(type="Jitter", sigma=0.1, clip=0.4),
        ],
    ),
)
test_dataloader = dict(dataset=_inputs)

# The short recipe feeds all models alike.
_sweeps = _base_.train_dataloader.dataset
_inputs = dict(scale=_sweeps.scale, voxel_size=_sweeps.voxel_size, standardise=_sweeps.standardise)
_crops = dict(_inputs, augment=_sweeps.augment)
recipes = dict(
    fast=dict(train_dataloader=dict(dataset=_crops), test_dataloader=dict(dataset=_inputs))
)
del _inputs, _sweeps, _crops
