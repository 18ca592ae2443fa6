#!/usr/bin/env bash
# Tests and times the CUDA back end from a bundle that make.sh has gathered. Installs nothing, and
# ends within 8 minutes. Logs and results go into one archive, $OUT/taskdict-gpu.tar.gz; OUT is
# results by default.
#
# Usage: run.sh                    the tests, and a few rows of the benchmark at a tiny size
#        run.sh benchmark [flags]  the whole benchmark, with the flags of experiments/benchmark.sh
# BUNDLED_GLIBC=1 uses the bundle's glibc even where the machine's is as new.
set -euo pipefail

bundle=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
archive=${OUT:-results}/taskdict-gpu.tar.gz
failures=()

unpacked=$(mktemp -d)
out=$unpacked/taskdict-gpu
mkdir -p "$out" "${archive%/*}"
# However the run ends.
trap 'tar -czf "$archive" -C "$unpacked" taskdict-gpu; rm -rf "$unpacked"' EXIT
trap 'exit 143' TERM INT
tar -xzf "$bundle/programs.tar.gz" -C "$unpacked"
bin=$unpacked/bin
export TASKDICT_SHARED=$bundle
export PATH=$PATH:/usr/local/cuda/bin

# The newer glibc serves both the programs and the machine's own libraries.
libraries=$unpacked/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:/usr/local/cuda/lib64
ours=$(<"$unpacked/glibc/version")
theirs=$(getconf GNU_LIBC_VERSION 2>/dev/null || true)
if [[ -z ${BUNDLED_GLIBC:-} ]] && printf '%s\n' "$ours" "$theirs" | sort -VC; then
  start=(env "LD_LIBRARY_PATH=$libraries")
else
  start=("$bin/ld.so" --library-path "$unpacked/glibc:$libraries:/usr/lib64")
fi

# stage NAME SECONDS COMMAND... carries on after a failure, since one visit should show them all.
stage() {
  local name=$1 seconds=$2 began=$SECONDS status=0
  shift 2
  timeout --kill-after=1 "$seconds" "$@" >"$out/$name.log" 2>&1 || status=$?
  echo "$name: exit status $status after $((SECONDS - began)) of at most $seconds s"
  if ((status != 0)); then
    failures+=("$name")
    tail -n 15 "$out/$name.log"
  fi
}

finish() {
  if ((${#failures[@]} > 0)); then
    echo "FAILED: ${failures[*]}. The logs are in $archive."
    exit 1
  fi
  echo "Passed. The logs are in $archive."
}

# GoogleTest exits with 0 when it skips every test or finds none.
ran_its_tests() {
  local name=$1
  if grep -q '^\[  SKIPPED \]' "$out/$name.log" || ! grep -q '^\[       OK \]' "$out/$name.log"; then
    failures+=("$name (skipped tests, or passed none)")
    grep -m 1 'GPU\|CUDA' "$out/$name.log" || true
    return 1
  fi
}

benchmark=(env "PYTHONPATH=$bundle/experiments" python3 -B -m benchmarks "$bundle/meshes"
  --device cuda --programs "$bin" --launcher "${start[*]@Q}" --work "$unpacked/work"
  --out "$out/benchmark.json")
if [[ ${1:-} == benchmark ]]; then
  stage benchmark 470 "${benchmark[@]}" --turns 3 "${@:2}"
  grep '^|\|^- \|^$' "$out/benchmark.log" | tee "$out/benchmark.md" || true
  finish
  exit
fi

stage doctor 20 "${start[@]}" "$bin/taskdict" doctor
stage gpu_tests 90 "${start[@]}" "$bin/gpu_tests"
ran_its_tests gpu_tests || finish
stage benchmark 80 "${benchmark[@]}" --quick --rows cold embeddings encoding
stage shapes 80 "${start[@]}" "$bin/taskdict" run "$bundle/configs/shapes.toml" \
  --data "$bundle/meshes" --out "$out/shapes" --cache "$unpacked/cache" --device cuda --overwrite
stage attributes 35 "${start[@]}" "$bin/taskdict" run "$bundle/configs/mirflickr.toml" \
  --data "$bundle/features" --out "$out/attributes" --set split.count=2 --device cuda --overwrite

# The check that precedes a run uses every call, and the rest reach the kernels' other paths.
sanitized='Training.PassesTheCheck*:Boundaries.*:Packing.*:Drawing.*:PositiveDefinite.Recovers*'
sanitized+=':AssignBits.*AwkwardSizes:AssignBits.Accepts*:Normalise.*:Unroll.*AwkwardSizes'
sanitized+=':PreparedCoder.Gives*:Large.CodesWithoutTheHessian'
if command -v compute-sanitizer >/dev/null; then
  for tool in memcheck racecheck synccheck initcheck; do
    stage "$tool" 40 compute-sanitizer --tool "$tool" --error-exitcode 1 \
      --target-processes all "${start[@]}" "$bin/gpu_tests" --gtest_filter="$sanitized"
    ran_its_tests "$tool" || true
  done
else
  echo "compute-sanitizer is not on this machine, so its four checks did not run"
fi
finish
