# Every config starts from these values, whether or not it lists this file among its bases.
custom_imports = dict(imports=["pcseg.engine"])  # so that mmengine's own Runner.from_cfg works
default_hooks = dict(  # None turns one off
    param_scheduler=dict(type="ParamSchedulerHook"),
    runtime_info=dict(type="RuntimeInfoHook"),
    finite_loss=dict(type="FiniteLossHook"),
    timer=dict(type="IterTimerHook"),
    batch_norm=dict(type="BatchNormHook"),
    logger=dict(type="LoggerHook"),
    pictures=dict(type="PictureHook"),
    checkpoint=dict(type="CheckpointHook"),
)
visualizer = dict(
    type="Visualizer",
    vis_backends=[dict(type="LocalVisBackend"), dict(type="TensorboardVisBackend")],
)
log_processor = dict(window_size=50)
log_level = "INFO"

randomness = dict(seed=0, deterministic=False)  # a seed of None draws one
amp = False
compile = False  # True, or a dict of options for torch.compile
auto_scale_lr = dict(enable=False)  # base_batch_size defaults to the config's batch size
test_after_training = False

sync_bn = False
find_unused_parameters = False
env_cfg = dict(dist_cfg=dict())  # the backend defaults to nccl on GPUs and gloo on CPUs
