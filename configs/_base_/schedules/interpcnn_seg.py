# InterpCNN (Mao et al. 2019), segmentation: the paper's rate, for batches of 32 on each of four
# GPUs. Keeping the classifier's decay and length is our reconstruction.
_base_ = "interpcnn_cls.py"
optim_wrapper = dict(optimizer=dict(lr=5e-3))
