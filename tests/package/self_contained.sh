#!/usr/bin/env bash
# Installs a repaired wheel in a new environment outside the checkout, and checks that it loads
# nothing of this system's but what every Linux has. Then runs the Python tests and the tutorials.
#
# Usage: self_contained.sh PYTHON WHEEL
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
wheel=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" -m venv "$work/venv"
cd "$work"

venv/bin/pip install --quiet --no-compile "${wheel}[cuda]" matplotlib pandas pytest
package=$(echo venv/lib/python3.??/site-packages/taskdict)
[[ -f $package/lib/taskdict/libtaskdict_mpi.so ]]
if readelf --dynamic "$package"/lib/taskdict/*.so | grep -E 'PATH.*[[:]/'; then exit 1; fi
ldd "$package"/{bin/taskdict,_core*.so,lib/libtaskdict.so*,lib/taskdict/libtaskdict_cuda.so} >loaded
if grep '=>' loaded | grep -v "=> $work/" |
  grep -vE '^\s(lib(c|m|dl|rt|pthread|resolv|gcc_s|z|stdc\+\+)[.]so)'; then
  echo "error: the wheel needs those libraries of the system" >&2
  exit 1
fi

venv/bin/taskdict figures --out figures
venv/bin/taskdict run shapes --data figures --set split.count=1
venv/bin/python -m pytest --quiet -p no:cacheprovider "$root/tests/python" \
  --ignore "$root/tests/python/torch_test.py"
