# Our short schedule with Muon for the weight matrices, which learns more in a few epochs.
_base_ = "one_cycle.py"
optim_wrapper = dict(optimizer=dict(_delete_=True, type="MuonAdamW", lr=3e-3, weight_decay=0.05))
