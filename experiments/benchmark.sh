#!/usr/bin/env bash
# Installs what is missing, builds, and times taskdict beside its peers. See docs/speed.md.
#
# Usage: benchmark.sh DATA [flags], or benchmark.sh --help
# TASKDICT_BUILD names a folder in which the programs have been built already.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/setup.sh"

build=${TASKDICT_BUILD:-$root/build}
venv=$build/benchmark/venv
requirements=$root/experiments/benchmarks/requirements.txt

if [[ -z ${TASKDICT_BUILD:-} ]]; then
  build_program
  cmake --build "$build" --parallel "$(nproc)" --target taskdict_benchmarks >&2
fi
if ! cmp -s "$requirements" "$venv/requirements.txt"; then
  install_packages python3-venv
  /usr/bin/python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$requirements" >&2
  cp "$requirements" "$venv/"
fi
PYTHONPATH=$root/experiments exec "$venv/bin/python" -m benchmarks \
  --programs "$build" --work "$build/benchmark" "$@"
