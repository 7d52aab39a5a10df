# Table 4 of SRN's paper: locational relations, concatenated.
_base_ = "../srn_pn2_modelnet40.py"
model = dict(neck=dict(relations=("location",), fuse="concat"))
