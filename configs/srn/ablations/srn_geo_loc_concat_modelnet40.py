# Table 4 of SRN's paper: both relations, concatenated.
_base_ = "../srn_pn2_modelnet40.py"
model = dict(neck=dict(relations=("geometry", "location"), fuse="concat"))
