# PointNet++ (Qi et al. 2017), as in the authors' code. Both rules count samples, not steps.
optim_wrapper = dict(optimizer=dict(type="Adam", lr=1e-3, fused=True))
param_scheduler = [dict(type="SampleDecayLR", samples=200_000, gamma=0.7, floor=1e-5)]
bn_momentum = dict(start=0.5, samples=200_000, gamma=0.5, floor=0.01)
train_cfg = dict(max_epochs=201)
