#!/usr/bin/env bash
# Fills the folder PREFIX with compilers for glibc 2.17, and with all that taskdict links.
#
# Usage: toolchain.sh PREFIX
#
# A wheel may not ask for a newer libstdc++ than its oldest system has. So C libraries and headers come
# from conda-forge, but C++ libraries are compiled, from the sources of the versions that Debian 12 has
# and that the tests run on.
set -euo pipefail
prefix=$(realpath -m "$1")
[[ ! -f $prefix/complete ]] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# HDF5 links libcurl, whose later versions link ICU, which is C++.
rm -rf "$prefix"
CONDA_OVERRIDE_GLIBC=2.17 micromamba create --yes --quiet --prefix "$prefix" \
  --override-channels --channel conda-forge \
  gxx_linux-64=12 sysroot_linux-64=2.17 patchelf openmpi=4.1 \
  cuda-version=12.4 cuda-nvcc-impl cuda-cudart-dev cuda-cccl libcublas-dev libcusolver-dev \
  cli11 dlpack=0.8 eigen=3.4 nanoflann=1.4 nlohmann_json=3.11 tomlplusplus=3.3 utfcpp=3.2 \
  'libcurl<8.15' hdf5=1.14.3 libmatio libpng libutf8proc libzip minizip xxhash zlib
sed -i /^Requires.private/d "$prefix/lib/pkgconfig/matio.pc" # HDF5 has no such file.
sed -i "s|-rpath $prefix/lib||" "$prefix"/lib/gcc/*/*/specs # No path of this machine in a wheel.
export PATH=$prefix/bin:$PATH PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
export CC=x86_64-conda-linux-gnu-gcc CXX=x86_64-conda-linux-gnu-g++

# SciPy's OpenBLAS is small, and its symbols have a prefix. Under a name of our own it is a private
# copy, which neither SciPy nor threadpoolctl finds.
/usr/bin/python3 -m venv venv
venv/bin/pip install --quiet --target . --only-binary :all: --platform manylinux2014_x86_64 \
  scipy-openblas32==0.3.30.0.8
blas=$prefix/lib/libtaskdict_blas.so
mv scipy_openblas32/lib/libscipy_openblas.so "$blas"
mv scipy_openblas32/lib/lib*.so* "$prefix/lib"
patchelf --set-soname libtaskdict_blas.so "$blas"
cp scipy_openblas32/include/openblas_config.h "$prefix/include"
nm --dynamic --defined-only "$blas" | sed -n 's/.* T scipy_\(.*\)/#define \1 scipy_\1/p' |
  cat - scipy_openblas32/include/cblas.h >"$prefix/include/cblas.h"
printf 'Name: openblas\nDescription:\nVersion: 0.3.30\nLibs: -L%s -ltaskdict_blas\n' "$prefix/lib" \
  >"$prefix/lib/pkgconfig/openblas.pc"

# Source packages from this machine's Debian mirror, with lists of their own.
mkdir -p apt/lists/partial
# shellcheck disable=SC2016
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Codename: bookworm' |
  sort -u >apt/sources.list
apt=(apt-get -qq -o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=-
  -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" source assimp draco fmtlib highway libcsv libstb openmesh pugixml >/dev/null

# static_library SOURCE [CMAKE_ARGUMENT...]
static_library() {
  echo "Building $1" >&2
  cmake -S "$1" -B "$1/built" -G Ninja -Wno-dev --no-warn-unused-cli --install-prefix "$prefix" \
    -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DCMAKE_CXX_FLAGS="-w -isystem $prefix/include ${CXXFLAGS:-}" \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
    "${@:2}" >/dev/null
  cmake --build "$1/built" --parallel "$(nproc)" >"$1/log" || { tail -n 40 "$1/log" && exit 1; }
  cmake --install "$1/built" >/dev/null
}
static_library fmtlib-*/ -DFMT_DOC=OFF -DFMT_TEST=OFF
static_library highway-*/ -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF
cp -r highway-*/hwy/contrib "$prefix/include/hwy"
static_library pugixml-*/
static_library draco-*/ -DDRACO_GLTF_BITSTREAM=ON -DDRACO_JS_GLUE=OFF
cp -r libstb-*/ "$prefix/include/stb"
CXXFLAGS=-DASSIMP_ENABLE_DRACO=1 static_library assimp-*/ -DASSIMP_BUILD_GLTF_IMPORTER=ON \
  -DASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF -DASSIMP_NO_EXPORT=ON -DASSIMP_BUILD_TESTS=OFF \
  -DASSIMP_WARNINGS_AS_ERRORS=OFF
sed -i '/^Libs:/s/$/ -ldraco -lminizip -lz/' "$prefix/lib/pkgconfig/assimp.pc"

# These two need no more than a compiler.
"$CC" -O2 -fPIC -c libcsv-*/libcsv.c
ar rcs "$prefix/lib/libcsv.a" libcsv.o
cp libcsv-*/csv.h "$prefix/include"
cp -r openmesh-*/src/OpenMesh "$prefix/include"
mkdir objects && cd objects
"$CXX" -O2 -fPIC -DNDEBUG -I"$prefix/include" -c "$prefix"/include/OpenMesh/Core/{Mesh,System,Utils}/*.cc
ar rcs "$prefix/lib/libOpenMeshCore.a" ./*.o
touch "$prefix/complete"
