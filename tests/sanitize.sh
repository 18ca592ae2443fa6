#!/usr/bin/env bash
# Builds in build/sanitize with the address and undefined-behaviour sanitizers, and runs:
#
#   tests/sanitize.sh [CTEST_ARGUMENT...]          the whole suite
#   tests/sanitize.sh fuzz [SEED ROUNDS [FILE]]    only the fuzzer, by default for a short round
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/../experiments/setup.sh"

build=$root/build/sanitize
install_packages "${program_packages[@]}" "${test_packages[@]}"
cmake -S "$root" -B "$build" -G Ninja -DTASKDICT_TESTS=ON -DTASKDICT_SANITIZE=ON \
  -DTASKDICT_CUDA=OFF >&2
export OMP_WAIT_POLICY=passive UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}

if [[ ${1:-} == fuzz ]]; then
  shift
  (($# > 0)) || set -- 2 500
  cmake --build "$build" --parallel "$(nproc)" --target fuzz >&2
  exec "$build/fuzz" "$@"
fi

if [[ -n ${TASKDICT_SHARED:-} ]]; then TASKDICT_SHARED=$(realpath -e "$TASKDICT_SHARED"); fi
cmake --build "$build" --parallel "$(nproc)" >&2
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
