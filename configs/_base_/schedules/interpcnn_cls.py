# InterpCNN (Mao et al. 2019), classification. The paper has batches of 16, scaling by 0.8-1.2 and
# jitter with sigma 0.02, which a config sets beside its dataset.
optim_wrapper = dict(optimizer=dict(type="Adam", lr=1e-3, fused=True))
param_scheduler = [dict(type="StepLR", step_size=80, gamma=0.7)]
train_cfg = dict(max_epochs=480)
