#!/usr/bin/env bash
# Installs what is missing, builds build/taskdict, and compares the three shape methods on generated
# figures. Arguments go to `taskdict run`.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/setup.sh"

build_program
cd "$root"
set -x
build/taskdict figures --out build/quickstart/figures --overwrite >&2
build/taskdict run configs/shapes.toml --data build/quickstart/figures \
  --out build/quickstart/results --overwrite "$@"
