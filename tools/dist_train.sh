#!/usr/bin/env bash
# Train on N processes of this node:  tools/dist_train.sh CONFIG N [FLAG ...]
# For several nodes, run it on each with NNODES, NODE_RANK and MASTER_ADDR set.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 CONFIG N [FLAG ...]" >&2; exit 2; }
exec "$(dirname "$0")/torchrun.sh" "$2" train "$1" "${@:3}"
