# SRN-PointNet++ on ScanNet's objects. Where the blocks sit is our reconstruction.
_base_ = "../pointnet2/pn2_ssg_scannet.py"
model = dict(neck=dict(type="SRN", stages=(0, 1), partners=(32, None)))
