# shellcheck shell=bash
# Functions that the project's scripts share. Source it; it sets $root to the project's folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

program_packages=(
  g++ cmake ninja-build pkgconf libcli11-dev libcsv-dev libeigen3-dev libfmt-dev libhwy-dev
  libmatio-dev libopenblas-dev libopenmesh-dev libpng-dev libtomlplusplus-dev libutfcpp-dev
  libxxhash-dev libzip-dev nlohmann-json3-dev zlib1g-dev
)
test_packages=(chromium libboost-context-dev libgmock-dev libgtest-dev liblinear-dev
  libopenmpi-dev librapidcheck-dev libthrust-dev openmpi-bin pybind11-dev python3-dev python3-numpy
  python3-torch python3-venv wordnet-base)

# Installs those of the Debian packages in the arguments that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: assuming that it has the equivalents of $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "error: there is no sudo; as root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing with apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "Trying with the package lists as they are." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Configures build/, with the arguments as options. A folder that exists keeps its generator.
configure() {
  local generator=()
  [[ -f $root/build/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$root/build" "${generator[@]}" "$@" >&2
}

build_program() {
  install_packages "${program_packages[@]}"
  configure
  cmake --build "$root/build" --parallel "$(nproc)" --target taskdict >&2
}

# Also builds the library, the binding, the tests and the benchmarks. The arguments are options for CMake.
build_everything() {
  install_packages "${program_packages[@]}" "${test_packages[@]}"
  configure -DTASKDICT_TESTS=ON -DTASKDICT_PYTHON=ON -DPython_EXECUTABLE=/usr/bin/python3 "$@"
  cmake --build "$root/build" --parallel "$(nproc)" >&2
}
