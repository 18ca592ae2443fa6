#!/usr/bin/env bash
# Installs the build folder BUILD, moves the installation, and uses it as another project would.
#
# Usage: library.sh BUILD
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
set -x

cmake --install "$build" --prefix "$work/first" >/dev/null
mv first moved
program=moved/bin/taskdict

# Only the public types are exported, and no dependency is passed on.
nm --dynamic --defined-only --demangle "$(find moved -name libtaskdict.so)" >symbols
grep -q 'taskdict::v1::ShapeModel::fit' symbols
if grep -P '(?<!\w)(taskdict::(?!v1::|Matrix|Metric|InputError)|Eigen::|nlohmann::|cblas_|openblas_)' symbols; then exit 1; fi

# The examples, with the one of the manual.
cp -r "$root/experiments/examples" source
# shellcheck disable=SC2016
sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$root/docs/library.md" >source/manual.cpp
sed -i 's/foreach(example /&manual /' source/CMakeLists.txt
cmake -S source -B examples -G Ninja -DCMAKE_PREFIX_PATH="$work/moved" >/dev/null
cmake --build examples --parallel 1

examples/manual | grep -Fx '0.75 0 -0.25'
examples/attributes attributes.model | grep -E '^(9[5-9]|100) of 100 right'
$program inspect attributes.model | grep class4

$program figures --identities 2 --poses 4 --out figures
examples/shapes figures shapes.model | grep -E '^mAP (1|0\.[6-9].*) over 4 queries'
$program encode shapes.model figures/figure00-pose00.off --out bag.npy
$program describe figures/figure00-pose00.off --config litman2014/faust --out described
if examples/shapes absent shapes.model 2>error; then exit 1; fi
grep '^error: absent' error
