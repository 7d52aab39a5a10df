# Table 4 of SRN's paper: geometric relations, concatenated.
_base_ = "../srn_pn2_modelnet40.py"
model = dict(neck=dict(relations=("geometry",), fuse="concat"))
