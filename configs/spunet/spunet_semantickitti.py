# The sparse U-Net on SemanticKITTI.
_base_ = [
    "../_base_/models/spunet_scene.py",
    "../_base_/datasets/semantickitti_voxels.py",
    "../_base_/schedules/spunet_sweeps.py",
    "../_base_/default_runtime.py",
]
model = dict(
    loss=dict(
        type="CrossEntropy",
        class_weight=[  # as published, in the order of the classes
            *(3.1557, 8.7029, 7.8281, 6.1354, 6.3161, 7.9937, 8.9704, 10.1922, 1.6155, 4.2187),
            *(1.9385, 5.5455, 2.0198, 2.6261, 1.3212, 5.1102, 2.5492, 5.8585, 7.3929),
        ],
    )
)
# The short recipe has one loss for all models of sweeps.
recipes = dict(fast=dict(model=dict(loss=[dict(type="CrossEntropy"), dict(type="Lovasz")])))
