#!/usr/bin/env bash
# Runs every experiment of both papers for which DATA has the data set. See docs/results.md.
#
# Usage: reproduce.sh DATA OUT [flags of `taskdict run`]
# Run it again after a stop, and it keeps the trials that had finished.
# TASKDICT_BUILD names a folder in which the program has been built already.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/setup.sh"

if (($# < 2)) || [[ ! -d $1 ]]; then
  echo "usage: $0 DATA OUT [flags of taskdict run], where the folder DATA holds data sets" >&2
  exit 2
fi
data=$1 out=$2
shift 2
[[ -n ${TASKDICT_BUILD:-} ]] || build_program
program=${TASKDICT_BUILD:-$root/build}/taskdict

finished=() failed=() skipped=()
for config in "$root"/configs/{litman2014,feng2014}/*.toml; do
  # A config names its data set in its first line. One that does not is only a base of others.
  folder=$(sed -n '1s/^# data: *//p' "$config")
  [[ -n $folder ]] || continue
  name=$(basename "$(dirname "$config")")/$(basename "$config" .toml)
  if [[ ! -d $data/$folder ]]; then
    skipped+=("$name: there is no $data/$folder")
    continue
  fi
  echo "== $name"
  status=0
  "$program" run "$config" --data "$data/$folder" --out "$out/$name" --cache "$out/cache" \
    --resume "$@" || status=$?
  ((status < 128)) || exit "$status" # It was stopped by a signal.
  if ((status == 0)); then finished+=("$out/$name/report.html"); else failed+=("$name"); fi
done

list() {
  (($# > 1)) || return 0
  echo "$1"
  printf '  %s\n' "${@:2}"
}
echo
list "Not run; docs/data.md says where to get the data:" "${skipped[@]}"
list "Reports, after $((SECONDS / 60)) min $((SECONDS % 60)) s:" "${finished[@]}"
list "FAILED:" "${failed[@]}" >&2
if ((${#finished[@]} + ${#failed[@]} == 0)); then
  echo "error: $data holds none of the data sets" >&2
  exit 2
fi
((${#failed[@]} == 0))
