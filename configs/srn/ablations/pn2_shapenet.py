# Table 3 of SRN's paper: no SRN, under the same recipe.
_base_ = "../srn_pn2_shapenet.py"
model = dict(neck=None)
