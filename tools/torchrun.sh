#!/usr/bin/env bash
# Run a pcseg command on N processes of this node:  tools/torchrun.sh N COMMAND [ARGUMENT ...]
set -eu
exec "${PYTHON:-python}" -m torch.distributed.run --nproc-per-node "$1" \
    --nnodes "${NNODES:-1}" --node-rank "${NODE_RANK:-0}" \
    --master-addr "${MASTER_ADDR:-127.0.0.1}" --master-port "${PORT:-29500}" \
    --module -- pcseg "${@:2}" --launcher pytorch
