# shellcheck shell=bash
# Installs what the tests and the linters run, and puts it on PATH. Source it.

# shellcheck source=tools/offline/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

for needed in go micromamba apt-get; do
  command -v "$needed" >/dev/null || {
    echo "$needed is not on PATH. Installing the test tools takes Debian, micromamba and Go: see docs/install.md." >&2
    exit 2
  }
done

# links DIR NAME=PATH...
links() {
  local dir=$1 link
  shift
  mkdir -p "$dir"
  for link; do
    ln -s "${link#*=}" "$dir/${link%%=*}"
  done
}

install_pinned z3 lean python3.{11..14}
once lint conda_env black=26.5.1 buildifier=8.5.1 golangci-lint=2.12.2 mypy=2.3.0 ruff=0.16.9 shellcheck=0.11.0
once nvim conda_env nvim
once cvc5 debian_program bookworm cvc5 usr/bin/cvc5
once nginx debian_program bookworm nginx usr/sbin/nginx
once justbuild debian_program trixie justbuild usr/bin/justbuild

# The sources that the case studies prove.
while read -r file sha256; do
  once "studies/$file" pinned_env "$file $sha256" --no-deps --download-only
done < <(awk -F'"' '$2 == "file" { file = $4 } $2 == "sha256" { print file, $4 }' "$checkout/e2e/studies/packages.json")

programs=("python3=$cache/pinned/python3.12/bin/python3.12" "nvim=$cache/nvim/bin/nvim")
for name in z3 lean python3.{11..14}; do
  programs+=("$name=$cache/pinned/$name/bin/$name")
done
for name in black buildifier golangci-lint mypy ruff shellcheck; do
  programs+=("$name=$cache/lint/bin/$name")
done
for name in cvc5 nginx justbuild; do
  programs+=("$name=$cache/$name/run")
done
once bin links "${programs[@]}"

# The flags are those of a release, so that every step shares one build cache.
export PATH=$cache/bin:$PATH CGO_ENABLED=0 GOFLAGS="-trimpath -buildvcs=false"
