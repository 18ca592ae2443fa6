#!/usr/bin/env bash
# Runs the formatters and linters on the whole project, and mypy on its Python. Run tests/run.sh
# first: clang-tidy reads how build/ compiles each file.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/../experiments/setup.sh"
cd "$root"

install_packages git clang-format-19 clang-tidy-22 shellcheck python3-venv
[[ -x build/lint/bin/pip ]] || /usr/bin/python3 -m venv build/lint
build/lint/bin/pip install --quiet --disable-pip-version-check -r tests/lint-requirements.txt \
  -r docs/requirements.txt

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

echo "clang-format"
files '*.cpp' '*.hpp' '*.h' '*.cu' '*.cuh' '*.inc' | xargs -0 clang-format-19 --dry-run --Werror
echo "shellcheck"
files '*.sh' .ci/run | xargs -0 shellcheck --external-sources
echo "ruff"
build/lint/bin/ruff format --check --quiet .
build/lint/bin/ruff check --quiet .
echo "mypy"
files '*.py' '*.pyi' ':!tests' | xargs -0 build/lint/bin/mypy
echo "mkdocs"
build/lint/bin/mkdocs build --quiet --site-dir "$root/build/site"
# The CUDA sources are linted as the emulator compiles them. Deprecations are left to g++, since
# clang finds one inside the standard library's stable_sort.
echo "clang-tidy"
run-clang-tidy-22 -p build -quiet -j "$(nproc)" \
  -extra-arg=-Wno-unknown-warning-option -extra-arg=-Wno-deprecated-declarations \
  -header-filter "^$root/(cuda|experiments|host|kernels|tests)/" '\.(cpp|cxx)$' >build/tidy.log 2>&1 ||
  { grep -v -e '] clang-tidy' -e 'warnings generated' build/tidy.log; exit 1; }
