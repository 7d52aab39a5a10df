# Our short schedule: AdamW through one cycle, with a tenth of it as warm-up.
optim_wrapper = dict(
    optimizer=dict(type="AdamW", lr=5e-3, weight_decay=1e-4, fused=True),
    clip_grad=dict(max_norm=10),
)
param_scheduler = [dict(type="WarmCosineLR", warmup=0.1)]
train_cfg = dict(max_epochs=30)
