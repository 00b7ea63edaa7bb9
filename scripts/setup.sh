# shellcheck shell=bash
# Installing and building, for the other scripts to source. Everything here prints to stderr.
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
builds=$(realpath -m "${RIFFLE_BUILD_DIR:-$root/build}")
deps=$builds/deps
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)}

say() { echo "riffle: $*" >&2; }
fail() { say "$@"; exit 1; }

# Runs a command while no other of these scripts installs or builds, off the caller's input and output.
exclusively() {
  mkdir -p "$deps"
  (
    flock -n 9 || { say "waiting for another build in $builds"; flock 9; }
    "$@" 9>&-
  ) 9>"$builds/lock" </dev/null >&2
}

# Makes CMake look again, after something was installed.
forget_configurations() { rm -f "$builds"/*/configured; }

installed_version() {
  dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' || true
}

install_packages() {
  local package missing=() as_root=()
  for package; do [[ $(installed_version "$package") ]] || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "installing with apt-get: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update || true # One unreachable source must not stop the others from serving.
  if "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; then
    forget_configurations
  else
    say "could not install them; going on with what CMake finds"
  fi
}

# need_packages PACKAGE...: on other systems than Debian, CMake reports what is missing.
need_packages() {
  if command -v apt-get >/dev/null; then exclusively install_packages "$@"; fi
}

# Sets the array `apt` to an apt-get that sees only one Debian suite, through the machine's own mirror.
# Its state is kept in the current folder, so it needs no root and changes nothing else.
open_debian_suite() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    grep -E '/debian(/|\.list/?)$' | sed -n 1p) || fail "apt has no Debian mirror to take '$1' from"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >sources.list
  mkdir -p lists/partial cache parts
  apt=(apt-get -qq -oAPT::Sandbox::User="$(id -un)" -oDir::Etc::SourceList="$PWD/sources.list"
    -oDir::Etc::SourceParts="$PWD/parts" -oDir::State::Lists="$PWD/lists" -oDir::Cache="$PWD/cache")
  "${apt[@]}" update
}

# provide PREFIX WHAT COMMAND...: runs the command, in a scratch folder, unless it has filled PREFIX with
# WHAT before. An interrupted attempt is made again.
provide() { exclusively provide_unless_done "$@"; }
provide_unless_done() {
  local prefix=$1 what=$2
  shift 2
  [[ $(cat "$prefix.done" 2>/dev/null) != "$prefix: $what" ]] || return 0
  say "installing $what into $prefix"
  rm -rf "$prefix" "$prefix.done"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  "$@" || fail "could not install $what"
  echo "$prefix: $what" >"$prefix.done"
  forget_configurations
}

# need_conda PREFIX PACKAGE...: returns 1 if they cannot be had. PREFIX is the script's own, in $deps.
need_conda() {
  local prefix=$1 conda
  shift
  conda=$(type -P micromamba mamba conda | sed -n 1p) || true
  [[ $conda ]] || { say "micromamba, mamba or conda is needed to install $*"; return 1; }
  provide "$prefix" "$* from conda-forge" "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@"
}

need_command_packages() {
  need_packages g++ cmake ninja-build libtbb-dev libcli11-dev nlohmann-json3-dev libfast-float-dev libarchive-dev
  if [[ ${Kokkos_ROOT:-} ]]; then
    [[ -d $Kokkos_ROOT ]] || fail "Kokkos_ROOT is '$Kokkos_ROOT', which is not a folder"
  else
    command -v apt-get >/dev/null || fail "set Kokkos_ROOT to an installation of Kokkos 4.7 or later"
    need_packages patchelf
    provide "$deps/kokkos" "Debian's Kokkos (OpenMP)" "$root/scripts/debian-kokkos" "$deps/kokkos" ||
      fail "set Kokkos_ROOT to an installation of Kokkos 4.7 or later"
  fi
}

unpack_catch2() {
  # shellcheck disable=SC1091
  open_debian_suite "$(. /etc/os-release && echo "$VERSION_CODENAME")-backports" &&
    "${apt[@]}" download libcatch2-dev && dpkg -x libcatch2-dev_*.deb "$deps/catch2"
}

need_test_packages() {
  need_command_packages
  need_packages libboost-context-dev python3 pkgconf gfortran libeigen3-dev libpetsc-real-dev
  if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release && [[ $(installed_version libcatch2-dev) != 3.* ]]; then
    provide "$deps/catch2" "Catch2 3 from Debian's backports" unpack_catch2
  else
    need_packages libcatch2-dev
  fi
}

install_python_packages() { python3 -m venv "$deps/python" && "$deps/python/bin/pip" install -q --no-compile "$@"; }

# Sets the array `with_python` to the options that build and test the Python package.
need_python_packages() {
  local packages=('nanobind==3.*' 'numpy==2.*' 'scipy==1.*' 'pytest==9.*')
  need_packages python3-dev python3-venv
  provide "$deps/python" "${packages[*]}" install_python_packages "${packages[@]}"
  # shellcheck disable=SC2034
  with_python=(-DRIFFLE_BUILD_PYTHON=ON -DPython_EXECUTABLE="$deps/python/bin/python")
}

configure_unless_done() {
  local stamp=$build_dir/configured
  [[ $(cat "$stamp" 2>/dev/null) != "$*" ]] || return 0
  say "configuring $build_dir"
  rm -f "$stamp"
  cmake -S "$root" -B "$build_dir" --preset host --no-warn-unused-cli "$@"
  echo "$*" >"$stamp"
}

# configure NAME [-DOPTION...]: sets $build_dir. Each Kokkos has a build folder of its own.
configure() {
  local kokkos=$deps/kokkos
  build_dir=$builds/$1
  if [[ ${Kokkos_ROOT:-} ]]; then
    kokkos=$(realpath "$Kokkos_ROOT")
    build_dir+=-$(cksum <<<"$kokkos" | cut -d' ' -f1)
  fi
  exclusively configure_unless_done -DKokkos_ROOT="$kokkos" -DCatch2_ROOT="$deps/catch2/usr" "${@:2}"
}

build_unless_done() {
  [[ $(ninja -C "$build_dir" -n "$1" 2>&1) != *"no work to do"* ]] || return 0
  say "building $1 in $build_dir"
  if ! ninja -C "$build_dir" -j "$jobs" "$1"; then
    rm -f "$build_dir/configured"
    fail "the build failed; if CMake switched a part off above, install what it named"
  fi
}

# build NAME TARGET [-DOPTION...]: configures and builds as far as needed, and sets $build_dir.
build() {
  configure "$1" "${@:3}"
  exclusively build_unless_done "$2"
}
