#!/usr/bin/env bash
# Installs what is missing, builds build/taskdict, and learns 64 binary attributes of Fashion-MNIST.
# Arguments go to `taskdict run`.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages dataset-fashion-mnist
build_program
cd "$root"
set -x
build/taskdict run configs/fashion-mnist.toml --data /usr/share/datasets/fashion-mnist \
  --out build/quickstart/attributes --overwrite "$@"
