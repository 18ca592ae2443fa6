#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest.
#
# Tests of reference answers and real data read the folder TASKDICT_SHARED, and are skipped without
# it. Those of the GPU are skipped without one; the emulator runs the same kernels in any case.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/../experiments/setup.sh"

if [[ -n ${TASKDICT_SHARED:-} ]]; then
  TASKDICT_SHARED=$(realpath -e "$TASKDICT_SHARED")
  export TASKDICT_SHARED
else
  echo "TASKDICT_SHARED is not set: the tests of reference answers and real data will be skipped." >&2
fi

build_everything ${TASKDICT_WERROR:+"-DTASKDICT_WERROR=$TASKDICT_WERROR"}
# Tests run side by side, so a waiting thread should give up its core.
OMP_WAIT_POLICY=passive ctest --test-dir "$root/build" --parallel "$(nproc)" \
  --output-on-failure --no-tests=error "$@"
