#!/usr/bin/env bash
# Runs the README's commands as they are written and in their order, but for tests/run.sh. In a fresh
# clone they meet only what the quick start has built.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/../experiments/setup.sh"
install_packages python3-numpy
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The project's folder, with the files that a reader would bring.
ln -s "$root"/{build,configs,experiments} .
cp -r "$root/tests/stored/data/shapes" meshes
for class in meshes/*; do
  for mesh in "$class"/*.off; do
    # Wider twins, so that each class has shapes to train and to test on.
    awk 'NR > 2 && NF == 3 { $1 *= 1.05 } 1' "$mesh" >"${mesh%.off}-wide.off"
  done
done
cp meshes/0/0.off new.off
mkdir images
cp "$root/tests/stored/data/features/labels.txt" images/
/usr/bin/python3 - "$root/tests/stored/data/features/features.csv" <<'END'
import sys
import numpy
rows = numpy.loadtxt(sys.argv[1], delimiter=",")
numpy.save("images/features.npy", rows)
numpy.save("new.npy", rows[:7])
END

# shellcheck disable=SC2016
sed -n '/^```sh$/,/^```$/{/^```/!p}' "$root/README.md" | grep -v '^tests/run.sh' >commands.sh
echo experiments/quickstart-attributes.sh --set split.count=1 >>commands.sh
DESTDIR=$work/installed bash -euxo pipefail commands.sh

[[ $(wc -l <classes.txt) == 7 ]]
"$(find installed -type f -name taskdict)" inspect shapes.index | grep -E '^entries +12$'
[[ -n $(find installed -name libtaskdict.so) ]]
echo "The README's commands work."
