# Table 4 of SRN's paper: no SRN, under the same recipe.
_base_ = "../srn_pn2_modelnet40.py"
model = dict(neck=None)
