# PointNet++ (SSG) on ShapeNet Part, from xyz and the category.
_base_ = [
    "../_base_/models/pn2_ssg_part.py",
    "../_base_/datasets/shapenet_part.py",
    "../_base_/schedules/pointnet2.py",
    "../_base_/schedules/fast_part.py",
    "../_base_/default_runtime.py",
]
