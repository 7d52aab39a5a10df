# PointNet++ (SSG) on S3DIS.
_base_ = [
    "../_base_/models/pn2_ssg_scene.py",
    "../_base_/datasets/s3dis.py",
    "../_base_/schedules/pointnet2.py",
    "../_base_/schedules/fast_scene.py",
    "../_base_/default_runtime.py",
]
