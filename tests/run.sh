#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
#
#   tests/run.sh [CTEST_ARGUMENT...]            all of them
#   tests/run.sh quick [CTEST_ARGUMENT...]      the unit tests
#   tests/run.sh sanitize [CTEST_ARGUMENT...]   the unit tests, under AddressSanitizer and UBSan
#   tests/run.sh system [CTEST_ARGUMENT...]     all but the unit tests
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

preset=full
case ${1:-} in quick | sanitize | system) preset=$1 && shift ;; esac

install_packages "${program_packages[@]}" "${test_packages[@]}"
case $preset in
  full) build_preset develop ;;
  quick) build_preset develop quick_tests ;;
  sanitize)
    install_packages clang-22 libclang-rt-22-dev
    TASKDICT_WERROR=OFF build_preset sanitize quick_tests
    ;;
  system) build_preset develop full_tests ;;
esac
cd "$root"
ctest --preset "$preset" --parallel "$(nproc)" "$@"
