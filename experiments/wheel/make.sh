#!/usr/bin/env bash
# Builds self-contained wheels for glibc 2.17 and later into dist/, and tests each in an environment
# that has only Python. It needs Debian 12 and micromamba, and no GPU.
#
# Usage: make.sh [PYTHON_VERSION...], by default 3.10 to 3.14
#
# pybind11 cannot keep to Python's stable ABI, so each version has a wheel. Only the binding is
# compiled again for it.
set -euo pipefail
# shellcheck source=experiments/setup.sh
source "$(dirname "$0")/../setup.sh"
work=$root/build/wheel-work
prefix=$work/toolchain
export PIP_DISABLE_PIP_VERSION_CHECK=1
(($# > 0)) || set -- 3.10 3.11 3.12 3.13 3.14

install_packages ccache cmake dpkg-dev ninja-build pkgconf python3-venv
"$root/experiments/wheel/toolchain.sh" "$prefix"
/usr/bin/python3 -m venv "$work/tools"
"$work/tools/bin/pip" install --quiet auditwheel

# build PYTHON: leaves a wheel in $work/raw.
build() {
  local cuda=$prefix/targets/x86_64-linux compiler=$prefix/bin/x86_64-conda-linux-gnu
  local link="-static-libstdc++ -Wl,--exclude-libs,ALL,--as-needed,-rpath-link,$prefix/lib"
  rm -rf "$work/raw"
  "$1" -m pip install --quiet pybind11 scikit-build-core
  PATH=$prefix/bin:$prefix/nvvm/bin:$PATH PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig \
    CC=$compiler-gcc CXX=$compiler-g++ CUDAHOSTCXX=$compiler-g++ CUDACXX=$prefix/bin/nvcc \
    CXXFLAGS="-isystem $prefix/include" LDFLAGS="$link -L$prefix/lib" \
    NVCC_APPEND_FLAGS="-ccbin $compiler-g++ -I$cuda/include -L$cuda/lib" \
    CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) \
    "$1" -m pip wheel --verbose --no-build-isolation --no-deps --wheel-dir "$work/raw" "$root" \
    -C build-dir="$work/build" -C cmake.define.CMAKE_PREFIX_PATH="$prefix" \
    -C cmake.define.CMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF \
    -C cmake.define.CMAKE_LIBRARY_PATH="$prefix/x86_64-conda-linux-gnu/sysroot/usr/lib64" \
    -C cmake.define.CMAKE_INSTALL_LIBDIR=lib -C cmake.define.CMAKE_INSTALL_RPATH_USE_LINK_PATH=OFF \
    -C cmake.define.MPI_C_LINK_FLAGS=-pthread \
    -C cmake.define.pybind11_DIR="$("$1" -m pybind11 --cmakedir)" \
    -C cmake.define.OPENBLAS_ARCHIVE="$prefix/lib/libtaskdict_blas.so"
}

for version in "$@"; do
  python=$work/python-$version
  rm -rf "$python" "$work/repaired"
  micromamba create --yes --quiet --prefix "$python" --override-channels --channel conda-forge \
    "python=$version" pip
  build "$python/bin/python"

  # MPI is the cluster's own, and NVIDIA's libraries come with the extra `cuda`.
  PATH=$prefix/bin:$PATH LD_LIBRARY_PATH=$prefix/lib "$work/tools/bin/auditwheel" repair \
    --plat manylinux_2_17_x86_64 --wheel-dir "$work/repaired" --exclude 'libmpi.so*' \
    --exclude 'libcublas*' --exclude 'libcusolver*' "$work"/raw/*.whl
  wheel=$(echo "$work"/repaired/*.whl)
  "$root/tests/package/self_contained.sh" "$python/bin/python" "$wheel"
  mkdir -p "$root/dist"
  mv --verbose "$wheel" "$root/dist"
done
