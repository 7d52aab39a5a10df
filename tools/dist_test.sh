#!/usr/bin/env bash
# Test on N processes of this node:  tools/dist_test.sh CONFIG CHECKPOINT N [FLAG ...]
set -eu
[ $# -ge 3 ] || { echo "usage: $0 CONFIG CHECKPOINT N [FLAG ...]" >&2; exit 2; }
exec "$(dirname "$0")/torchrun.sh" "$3" test "$1" "$2" "${@:4}"
