#!/usr/bin/env bash
# Gathers all that is needed to test and time the CUDA back end on a machine where nothing can be
# installed, except for NVIDIA's driver, cuBLAS, and cuSOLVER with the cuSPARSE and nvJitLink that
# it loads. The benchmark needs a python3 with NumPy, SciPy, scikit-learn, Pillow and PyTorch.
#
# Usage: TASKDICT_SHARED=FOLDER make.sh [OUT]
# TASKDICT_BUILD names a build folder configured with -DTASKDICT_TESTS=ON and
# -DTASKDICT_EVERY_GPU=ON (default: build).
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
build=${TASKDICT_BUILD:-$root/build}
out=${1:-$build/gpu_bundle}
shared=${TASKDICT_SHARED:-}
programs=(taskdict taskdict_benchmarks gpu_tests libtaskdict_cuda.so)
people=4
poses=6
limit_bytes=50000000

fail() {
  echo "make.sh: $*" >&2
  exit 1
}

# Sorts the libraries that the programs load into glibc's and the rest, and leaves out NVIDIA's.
copy_libraries() {
  local stage=$1 listing library libc loader name
  listing=$(ldd "$stage"/bin/*)
  if grep 'not found' <<<"$listing"; then fail "a library is missing"; fi
  mkdir "$stage/lib" "$stage/glibc"
  awk '$2 == "=>" { print $3 }' <<<"$listing" | sort -u | while read -r library; do
    case ${library##*/} in
      libcu[bds]* | libnv* | libc.so* | libm.so* | libdl.so* | libpthread.so* | librt.so* | libresolv.so*) ;;
      *) cp -L "$library" "$stage/lib/" ;;
    esac
  done
  # NVIDIA's libraries need some of these, and all must come from one version of glibc.
  libc=$(awk '$1 == "libc.so.6" { print $3; exit }' <<<"$listing")
  for name in libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libresolv.so.2 libutil.so.1; do
    cp -L "${libc%/*}/$name" "$stage/glibc/"
  done
  getconf GNU_LIBC_VERSION >"$stage/glibc/version"
  # Beside the programs, because they look for the CUDA back end beside /proc/self/exe.
  loader=$(awk '$1 ~ /ld-linux/ { print $1; exit }' <<<"$listing")
  cp -L "$loader" "$stage/bin/ld.so"
}

copy_meshes() {
  local source=$shared/data/faust-remeshed target=$1 file
  mkdir "$target"
  awk -F, -v people=$people -v poses=$poses '
    NR > 1 && !($2 in rank) { rank[$2] = ++seen }
    NR == 1 || (rank[$2] <= people && ++taken[$2] <= poses)
  ' "$source/labels.csv" >"$target/labels.csv"
  tail -n +2 "$target/labels.csv" | while IFS=, read -r file _; do
    cp "$source/$file" "$target/"
  done
}

[[ -d $shared/reference && -d $shared/data/faust-remeshed && -d $shared/data/mirflickr ]] ||
  fail "set TASKDICT_SHARED to the folder that holds reference/, FAUST and MIRFLICKR"
for program in "${programs[@]}"; do
  [[ -f $build/$program ]] ||
    fail "$build/$program is missing: build with -DTASKDICT_TESTS=ON and a CUDA toolkit"
done
[[ ! -e $out || -f $out/programs.tar.gz || -z $(ls -A "$out") ]] ||
  fail "$out exists and is not a bundle"

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/bin"
for program in "${programs[@]}"; do
  strip --strip-unneeded -o "$stage/bin/$program" "$build/$program"
done
copy_libraries "$stage"

rm -rf "$out"/{configs,experiments,features,meshes,reference}
mkdir -p "$out/experiments/benchmarks"
tar -czf "$out/programs.tar.gz" -C "$stage" bin glibc lib
cp -RL --no-preserve=mode "$root/configs" "$shared/reference" "$out/"
copy_meshes "$out/meshes"
cp -RL --no-preserve=mode "$shared/data/mirflickr" "$out/features"
cp "$root"/experiments/benchmarks/*.py "$out/experiments/benchmarks/"
cp "$here/run.sh" "$out/"

bytes=$(du -sb "$out" | cut -f1)
((bytes < limit_bytes)) || fail "$out holds $bytes bytes, and the limit is $limit_bytes"
echo "$out holds $((bytes / 1000000)) MB. Copy it to a machine with a GPU, and start run.sh in it."
