# shellcheck shell=bash
# Sourced by the other scripts. Moves to the top of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(
  g++ cmake make ninja-build libtrilinos-kokkos-dev libopenblas-openmp-dev libhdf5-dev libyaml-cpp-dev
  libcli11-dev libfmt-dev nlohmann-json3-dev libgtest-dev libgmock-dev libxxhash-dev libopenmpi-dev
  openmpi-bin libeigen3-dev libpugixml-dev liblzf-dev zlib1g-dev
)
# shellcheck disable=SC2034  # for the scripts that source this one
lint_packages=(git clang-format-19 clang-tidy-22 libomp-22-dev shellcheck)

# A cluster's users must not meet a password prompt that they cannot answer.
may_use_sudo() {
  command -v sudo >/dev/null && { [[ " $(id -nG) " == *" sudo "* ]] || sudo -n true 2>/dev/null; }
}

# Installs those of the named packages that are missing. Does nothing except on Debian with root.
install_missing() {
  grep -qsx ID=debian /etc/os-release || return 0
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  for package in "$@"; do
    if [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    may_use_sudo || return 0
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# One job per core and per GiB of free memory, and no more than a shared login node tolerates.
job_count() {
  local cores gibibytes count
  cores=$(nproc)
  gibibytes=$(awk '/^MemAvailable:/ { print int($2 / 2^20) }' /proc/meminfo)
  count=$((cores < gibibytes ? cores : gibibytes))
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((count < 1 ? 1 : count > 16 ? 16 : count))}"
}

# Configures the cpu preset. Arguments go to CMake. New builds take Ninja if there is one.
configure() {
  install_missing "${build_packages[@]}"
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake --preset cpu "$@" && return
  cat >&2 <<END

error: CMake could not configure the build.
  quarkloom needs CMake 3.25, a C++20 compiler, Kokkos, OpenBLAS, HDF5, yaml-cpp, CLI11, fmt,
  nlohmann/json, Eigen, xxHash, pugixml, liblzf, zlib and GoogleTest. Debian 12 has them as
    ${build_packages[*]}
  fix: install them, load their modules or add them to CMAKE_PREFIX_PATH; see docs/install.md
END
  return 1
}
