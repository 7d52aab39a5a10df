# Table 4 of SRN's paper: geometric relations, as a residual.
_base_ = "../srn_pn2_modelnet40.py"
model = dict(neck=dict(relations=("geometry",), fuse="residual"))
