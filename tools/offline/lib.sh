# shellcheck shell=bash
# Installs programs from conda-forge and Debian into a cache outside the
# checkout, for machines that reach package registries and nothing else.
# Nothing here needs root or changes the system. Source it.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${VERIPY_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rules_veripy}
export CONDA_PKGS_DIRS=$cache/conda-packages

# Runs a download up to three times, since mirrors drop connections.
retry() {
  "$@" || { sleep 2 && "$@"; } || { sleep 10 && "$@"; }
}

# once NAME RECIPE ARG...: runs `RECIPE DIR ARG...` to fill DIR, which is
# $cache/NAME, unless the same recipe and arguments have filled it already.
once() {
  local name=$1 dir=$cache/$1 recipe=$2 stamp
  shift 2
  stamp="$(declare -f "$recipe") $*"
  [[ -f $dir.stamp && $(<"$dir.stamp") == "$stamp" ]] && return
  mkdir -p "$(dirname "$dir")"
  (
    flock 9
    [[ -f $dir.stamp && $(<"$dir.stamp") == "$stamp" ]] && exit
    echo "Installing $name into $cache"
    rm -rf "$dir" "$dir.stamp"
    "$recipe" "$dir" "$@"
    printf %s "$stamp" >"$dir.stamp"
  ) 9>"$dir.lock" >&2 </dev/null
}

# conda_env DIR SPEC...
conda_env() {
  retry micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# Prints "FILE SHA256" for each linux-64 package of a tool in the lock file.
pins() {
  awk -F'"' -v tool="$1" '
    /^    "/ { mine = $2 == tool }
    /^        "/ { here = $2 == "linux-64" }
    mine && here && $2 == "file" { file = $4 }
    mine && here && $2 == "sha256" { print file, $4 }
  ' "$checkout/toolchains/pins/lock.json"
}

# pinned_env DIR PINS FLAG...: installs the pinned packages, and puts their archives in
# Bazel's repository cache, where Bazel finds them by checksum.
pinned_env() {
  local file sha256 entry specs
  mapfile -t specs < <(sed -E 's/^(.*)-([^-]*)-([^-]*)\.conda .*/\1=\2=\3/' <<<"$2")
  conda_env "$1" "${specs[@]}" "${@:3}"
  while read -r file sha256; do
    entry=$cache/repository/content_addressable/sha256/$sha256
    mkdir -p "$entry"
    ln -f "$(find "$CONDA_PKGS_DIRS" -maxdepth 6 -name "$file" -print -quit)" "$entry/file"
  done <<<"$2"
}

# Installs tools of the lock file, each into $cache/pinned/TOOL.
install_pinned() {
  local tool
  for tool; do
    once "pinned/$tool" pinned_env "$(pins "$tool")"
  done
}

# apt_get SUITE ARG...: apt-get on a private state, in which nothing is installed.
apt_get() {
  local state=$cache/apt/$1
  shift
  retry apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state/cache" \
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true "$@"
}

# apt_update SUITE: reads the suite's index from the machine's own Debian mirror.
apt_update() {
  local state=$cache/apt/$1 mirror
  # shellcheck disable=SC2016 # apt expands the field
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -E '/debian/?$' | sed -n 1p)
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
  touch "$state/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $mirror $1 main" >"$state/sources.list"
  apt_get "$1" update --error-on=any
}

# unpack_debs DIR: unpacks the packages that were downloaded into DIR.
unpack_debs() {
  local deb
  for deb in "$1"/*.deb; do
    dpkg -x "$deb" "$1"
    rm "$deb"
  done
}

# debian_files DIR SUITE PACKAGE...: unpacks the packages alone.
debian_files() {
  local dir=$1 suite=$2
  shift 2
  apt_update "$suite"
  mkdir -p "$dir"
  (cd "$dir" && apt_get "$suite" download "$@")
  unpack_debs "$dir"
}

# debian_program DIR SUITE PACKAGE PATH: unpacks a package with all that it
# depends on, and writes DIR/run, which runs PATH on that suite's own libraries.
debian_program() {
  local dir=$1 libs=$1/usr/lib/x86_64-linux-gnu:$1/lib/x86_64-linux-gnu:$1/usr/lib
  apt_update "$2"
  mkdir -p "$dir/partial"
  apt_get "$2" install --download-only --no-install-recommends -o "Dir::Cache::Archives=$dir" "$3"
  unpack_debs "$dir"
  printf '#!/bin/sh\nexec %q --library-path %q %q "$@"\n' \
    "$(find "$dir" -type f -name ld-linux-x86-64.so.2)" "$libs" "$dir/$4" >"$dir/run"
  chmod +x "$dir/run"
}
