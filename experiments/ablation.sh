#!/usr/bin/env bash
# Runs configs/ablation.toml on each shape set.
#
# Usage: ablation.sh DATA OUT [flags of `taskdict run`]
# TASKDICT_BUILD names a folder in which the program has been built already.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/setup.sh"

if (($# < 2)) || [[ ! -d $1 ]]; then
  echo "usage: $0 DATA OUT [flags of taskdict run], where the folder DATA holds data sets" >&2
  exit 2
fi
data=$1 out=$2 flags=("${@:3}")
[[ -n ${TASKDICT_BUILD:-} ]] || build_program
program=${TASKDICT_BUILD:-$root/build}/taskdict

# The arguments are a name, a folder of meshes and further flags.
column() {
  echo "== $1"
  "$program" run "$root/configs/ablation.toml" --data "$2" --out "$out/$1" --cache "$out/cache" \
    --resume "${@:3}" "${flags[@]}"
}

"$program" figures --out "$out/generated" --overwrite >&2
column figures "$out/generated"
column faust "$data/faust-remeshed"
column faust-2-poses "$data/faust-remeshed" --set split.train_per_class=2
column shrec11 "$data/shrec11-500"
damage=topology,partiality,triangulation,noise,holes,scale
column tosca-robustness "$data/tosca-remeshed" \
  --set robustness.transformations=$damage --set augment.transformations=$damage
