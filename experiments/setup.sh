# shellcheck shell=bash
# Functions that the project's scripts share. Source it; it sets $root to the project's folder.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

program_packages=(
  g++ ccache cmake ninja-build pkgconf libassimp-dev libpugixml-dev libdlpack-dev
  libnanoflann-dev libcli11-dev libcsv-dev libeigen3-dev libfmt-dev libhwy-dev
  libmatio-dev libopenblas-dev libopenmesh-dev libpng-dev libtomlplusplus-dev libutf8proc-dev
  libutfcpp-dev libxxhash-dev libzip-dev nlohmann-json3-dev zlib1g-dev
)
# shellcheck disable=SC2034  # For tests/run.sh.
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

# build_preset PRESET [TARGET...]: configures a preset of CMakePresets.json, and builds it.
build_preset() {
  local preset=$1
  shift
  (
    cd "$root" &&
      cmake --preset "$preset" ${TASKDICT_WERROR:+"-DTASKDICT_WERROR=$TASKDICT_WERROR"} &&
      cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@:-all}"
  ) >&2
}

# The program and the library.
build_program() {
  install_packages "${program_packages[@]}"
  build_preset default
}
