# pcseg train examples/gated_neck_demo.py
_base_ = "pcseg::srn/srn_pn2_demo.py"
custom_imports = dict(imports=["gated_neck"])  # found beside this file, or in the current folder
model = dict(neck=dict(_delete_=True, type="GatedNeck", stages=(0, 1), hidden=16))
