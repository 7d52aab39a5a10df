# SRN-PointNet++ on S3DIS, with PointNet++'s recipe. SRN's paper has no such experiment.
_base_ = "../pointnet2/pn2_ssg_s3dis.py"
model = dict(neck=dict(type="SRN", stages=(0, 1), partners=(32, None)))
