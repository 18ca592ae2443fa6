#!/usr/bin/env bash
# Compiles the kernels and their launches with CUDA 12.0, the oldest toolkit that the manual
# promises. micromamba installs it from conda-forge into BUILD, once. Without that, the status is 77.
#
# Usage: oldest_toolkit.sh BUILD
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
toolkit=$(realpath "$1")/cuda-12.0

if [[ ! -f $toolkit/installed ]]; then
  command -v micromamba >/dev/null || { echo "There is no micromamba." && exit 77; }
  rm -rf "$toolkit"
  from=(--yes --quiet --prefix "$toolkit" --override-channels --channel conda-forge)
  micromamba create "${from[@]}" cuda-version=12.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl
  micromamba install "${from[@]}" --no-deps libcublas-dev=12.0 # Only its headers are needed.
  touch "$toolkit/installed"
fi

# As one unit, so that the headers are read once.
printf '#include "%s"\n' "$root"/cuda/*.cu >"$toolkit/all.cu"
PATH=$PATH:$toolkit/nvvm/bin "$toolkit/bin/nvcc" -std=c++20 -arch=compute_75 \
  --expt-relaxed-constexpr --diag-suppress=554 --Werror=all-warnings \
  -I"$toolkit/targets/x86_64-linux/include" -I"$root/kernels" \
  -c "$toolkit/all.cu" -o "$toolkit/all.o"
