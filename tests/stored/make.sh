#!/usr/bin/env bash
# Makes the cases that cases/ lacks, with build/taskdict. To keep a new format or version readable
# for good, add a `keep` below, run this, and commit the new folder. Never remake or edit a case, or
# a file of data/: they stand for the files that users have.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PATH="${TASKDICT_BUILD:-$here/../../build}:$PATH"

# keep NAME MAKE USE. The commands MAKE write the files to keep, beside a copy of data/. The commands
# USE read them and write into out/, which is recorded now and which stored_test.cpp compares with.
keep() {
  local case="$here/cases/$1" work
  [[ -e $case ]] && return
  work=$(mktemp -d)
  mkdir -p "$here/cases" "$work/made"
  cp -r "$here/data" "$work/made"
  (cd "$work/made" && eval "$2" && echo "$3" >use)
  cp -r "$work/made" "$work/used"
  (cd "$work/used" && mkdir out && sh -e use)
  rm -r "$work/made/data"
  rm -f "$work"/used/out/*.names.json # They hold this folder's path.
  mv "$work/used/out" "$work/made/expected"
  mv "$work/made" "$case"
  rm -r "$work"
}

# interrupt CHECKPOINT STAGE ARGUMENT... stops taskdict once the checkpoint holds that stage.
interrupt() {
  TASKDICT_CHECKPOINT_SECONDS=0 taskdict "${@:3}" &
  until grep -qsP "(?<![a-z])$2/" "$1"; do kill -0 $! || return; done
  kill $!
  wait $! || [[ -e $1 ]]
}

# Three classes at the corners of a triangle, and three families of dented rings.
make_data() {
  mkdir -p "$here/data"/{features,shapes/{0,1,2}}
  cd "$here/data"
  awk 'BEGIN { for (i = 0; i < 36; ++i) {
    for (j = 0; j < 5; ++j)
      printf "%.2f%s", 6 * (j == i % 3) + sin((5 * i + j) ^ 2), j < 4 ? "," : "\n" >"features/features.csv"
    print substr("abc", i % 3 + 1, 1) >"features/labels.txt"
    print (i % 3 ? "round,red" : "round") >"features/sets.txt"
    print 10 * (i % 3) >"features/scores.txt" } }'
  for shape in 0 1 2 3 4 5; do
    awk -v s="$shape" 'BEGIN { n = 8; m = 5; turn = 2 * atan2(0, -1); print "OFF\n" n * m, 2 * n * m, 0
      for (i = 0; i < n * m; ++i) {
        u = turn * int(i / m) / n; v = turn * (i % m) / m; r = 0.3 + 0.2 * (s % 3) + 0.08 * sin((i + 40 * s) ^ 2)
        printf "%.3f %.3f %.3f\n", (1.5 + r * cos(v)) * cos(u), (1.2 + r * cos(v)) * sin(u), r * sin(v) }
      for (i = 0; i < n * m; ++i) {
        j = i - i % m + (i + 1) % m
        print 3, i, (i + m) % (n * m), j "\n" 3, j, (i + m) % (n * m), (j + m) % (n * m) } }' \
      >"shapes/$((shape % 3))/$shape.off"
  done
  printf '%s\n' 'task = "attributes"' 'data.features = "features.csv"' 'dictionary.max_atoms = 6' \
    'embedding.landmarks = 12' 'split.count = 2' >attributes.toml
  printf '%s\n' 'mesh.eigenpairs = 12' 'dictionary = {atoms = 4, samples = 200, iterations = 20}' \
    'training.adam.steps = 40' >shapes.toml
}
[[ -e $here/data ]] || (make_data)

# A name gives the format and its version, and then what the file holds.
shapes="data/shapes.toml --data data/shapes --device cpu"
bags="taskdict encode model data/shapes --device cpu --out out/bags.npy"
keep model1_shapes_supervised "taskdict train $shapes --out model" "$bags"
keep model1_shapes_vq "taskdict train $shapes --out model --set dictionary.method=vq \
  --set descriptor.kind=hks --set mesh.scaling=collection" "$bags"
parts="--set descriptor.join=wks --set filters.learn=true --set filters.count=6 \
  --set pooling.weights=learnt --set distance.kind=chi2"
keep model1_shapes_filters "taskdict train $shapes --out model $parts" "$bags"
keep model1_shapes_encoder "taskdict train $shapes --out model --set encoder.layers=2 \
  --set pooling.weights=idf --set mesh.laplacian=delaunay" "$bags"

features="data/attributes.toml --data data/features --device cpu"
plain="--set embedding.enabled=false"
answers="taskdict predict model data/features/features.csv --device cpu --out out/answers.txt"
bits="taskdict encode model data/features/features.csv --device cpu --out out/bits.npy
$answers"
keep model1_attributes_embedded_means "taskdict train $features --out model" "$bits"
keep model1_attributes_embedded_scores \
  "taskdict train $features --out model --set data.scores=scores.txt" "$bits"
keep model1_attributes_svm "taskdict train $features --out model $plain --set classifier.kind=svm" "$bits"
keep model1_attributes_whitened_ridge "taskdict train $features --out model $plain \
  --set classifier.kind=ridge --set preprocess.whiten=true --set preprocess.components=3 \
  --set preprocess.blocks=[3,2] --set preprocess.normalisation=standardise" "$bits"
keep model1_attributes_label_sets \
  "taskdict train $features --out model $plain --set data.labels=sets.txt" "$bits"
keep model1_attributes_clusters \
  "taskdict train $features --out model --set data.labels= --set classifier.clusters=3" "$bits"

hashed="taskdict train $shapes --out model --set hash.bits=12"
keep model1_shapes_hashed "$hashed" \
  "taskdict encode model data/shapes --binary --device cpu --out out/bits.npy"
keep index1_shapes "$hashed && taskdict index model data/shapes --out index && rm model" \
  "taskdict query index data/shapes -k 3 --device cpu >out/by_bits.txt
taskdict query index data/shapes -k 2 --rerank 6 --device cpu >out/by_bags.txt"
rows=data/features/features.csv
keep index1_attributes \
  "taskdict train $features --out model && taskdict index model $rows --out index && rm model" \
  "taskdict query index $rows -k 2 --device cpu >out/matches.txt"

keep model2_attributes_polynomial "taskdict train $features --out model" "$bits
taskdict predict model $rows --probabilities --device cpu --out out/table.csv
tr , ' ' <out/table.csv >out/probabilities.txt && rm out/table.csv"
keep index2_attributes \
  "taskdict train $features --out model && taskdict index model $rows --vectors --out index && rm model" \
  "taskdict query index $rows -k 1 --device cpu >out/by_codes.txt
taskdict query index $rows -k 2 --rerank 36 --device cpu >out/by_vectors.txt"

keep model2_shapes_metric "taskdict train $shapes --out model --set metric.learn=true \
  --set metric.views=spectral,upright,size" "$bags"
keep model2_shapes_points "taskdict train $shapes --out model --set descriptor.kind=points" "$bags"
keep index2_shapes "taskdict index data/shapes --device cpu --out index" \
  "taskdict query index data/shapes -k 2 --device cpu >out/matches.txt"
keep model2_dictionary "taskdict train dictionary --data $rows --set dictionary.atoms=6 --device cpu --out model" \
  "taskdict encode model $rows --device cpu --out out/codes.npy"

guided="train $features --out model --set objective.gamma=0.1 --set objective.beta=0.01"
keep checkpoint1_attributes "interrupt model.checkpoint dictionary $guided" \
  "taskdict $guided --resume 2>log
grep Resuming log >out/log.txt
$answers"

for stage in unsupervised supervised encoder; do
  staged="train $shapes --out model $parts --set encoder.layers=2 --set encoder.steps=40 \
    --set encoder.imitation_steps=20"
  keep "checkpoint1_shapes_$stage" "interrupt model.checkpoint $stage $staged" \
    "taskdict $staged --resume 2>log
grep Resuming log >out/log.txt
$bags"
done

taught="train classifier --data data/features --set data.features=features.csv --device cpu"
keep model2_classifier "taskdict $taught --out model" "$answers
taskdict predict model $rows --probabilities --device cpu --out table && tr , ' ' <table >out/probabilities.txt
taskdict encode model $rows --device cpu --out out/codes.npy"
keep model2_classifier_scores "taskdict $taught --out model --set data.scores=scores.txt" "$answers"
keep checkpoint1_classifier "interrupt model.checkpoint classifier $taught --out model" \
  "taskdict $taught --out model --resume 2>log
grep Resuming log >out/log.txt
$answers"

# Only the trials' files are kept, so resuming must take the scores from them.
keep trial1_attributes "taskdict run $features --out run && rm -r run/{plots,tables,*.html,*.json}" \
  "taskdict run $features --out run --resume >table 2>log
grep kept log >out/log.txt
grep attributes table >out/table.txt"
