#!/usr/bin/env bash
# Run a pcseg command on a Slurm cluster, a task per GPU:  tools/slurm.sh PARTITION COMMAND [ARGUMENT ...]
# SRUN_ARGS holds further options of srun.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 PARTITION COMMAND CONFIG [ARGUMENT ...]" >&2; exit 2; }
GPUS=${GPUS:-8}
GPUS_PER_NODE=${GPUS_PER_NODE:-$((GPUS < 8 ? GPUS : 8))}
exec srun --partition "$1" --job-name "${JOB_NAME:-pcseg}" --kill-on-bad-exit=1 \
    --ntasks "$GPUS" --ntasks-per-node "$GPUS_PER_NODE" --gres "gpu:$GPUS_PER_NODE" \
    --cpus-per-task "${CPUS_PER_TASK:-5}" ${SRUN_ARGS:-} \
    "${PYTHON:-python}" -u -m pcseg "${@:2}" --launcher slurm
