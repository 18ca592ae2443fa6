#!/usr/bin/env bash
# Packs the build folder BUILD as a wheel in BUILD/wheel, installs that in a new virtual environment
# outside the checkout, and runs tests/python there.
#
# Usage: wheel.sh BUILD [PYTEST_ARGUMENT...]
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PIP_DISABLE_PIP_VERSION_CHECK=1

/usr/bin/python3 -m venv venv
rm -rf "$build/wheel"
venv/bin/pip wheel --quiet --no-deps --wheel-dir "$build/wheel" "$root" \
  --config-settings cmake.source-dir=tests/package/prebuilt \
  --config-settings cmake.define.BUILT="$build"
venv/bin/pip install --quiet --no-compile "$build"/wheel/taskdict-*.whl matplotlib pandas pytest

pytest=(venv/bin/python -m pytest --quiet -p no:cacheprovider)
tests=$root/tests/python
"${pytest[@]}" "$tests" --ignore "$tests/torch_test.py" "$@"
# Debian's PyTorch is small, and needs Debian's NumPy, which is the oldest that we support.
PYTHONPATH=/usr/lib/python3/dist-packages PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 \
  "${pytest[@]}" "$tests/torch_test.py"

# The custom operator needs a later one, and conda-forge has it without NVIDIA's libraries.
command -v micromamba >/dev/null || exit 0
micromamba create --yes --quiet --prefix "$work/torch" --override-channels --channel conda-forge \
  "python=$(venv/bin/python -c 'import sys; print(*sys.version_info[:2], sep=".")')" \
  'pytorch=*=cpu_generic*' matplotlib-base pip pytest scikit-learn tqdm
torch/bin/pip install --quiet --no-deps "$build"/wheel/taskdict-*.whl
torch/bin/python "${pytest[@]:1}" "$tests/torch_test.py" "$tests/tutorials_test.py::test_pytorch"
