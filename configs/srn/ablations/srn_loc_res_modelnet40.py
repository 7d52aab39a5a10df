# Table 4 of SRN's paper: locational relations, as a residual.
_base_ = "../srn_pn2_modelnet40.py"
model = dict(neck=dict(relations=("location",), fuse="residual"))
