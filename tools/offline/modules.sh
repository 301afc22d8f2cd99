# shellcheck shell=bash
# Provides the Bazel modules that otherwise come from the Bazel Central
# Registry. Each recipe fills a folder with one subfolder a module.

# stand_in DIR NAME...: empty modules, for dependencies that are never loaded.
stand_in() {
  local dir=$1 name
  shift
  for name; do
    mkdir -p "$dir/$name"
    echo "module(name = \"$name\")" >"$dir/$name/MODULE.bazel"
    touch "$dir/$name/BUILD.bazel" "$dir/$name/WORKSPACE"
  done
}

# debian_modules DIR PACKAGE...: the real modules, as Debian packages them.
debian_modules() {
  local dir=$1 file name
  shift
  debian_files "$dir/.debian" forky "$@"
  for file in "$dir"/.debian/usr/share/bazel/*/*/MODULE.bazel; do
    name=$(sed -n '/^module(/,/)/s/.*[( ]name = "\([^"]*\)".*/\1/p' "$file")
    cp -RL "$(dirname "$file")" "$dir/$name"
    touch "$dir/$name/WORKSPACE"
  done
  rm -rf "$dir/.debian"
}

# go_module DIR MODULE@VERSION: a writable copy of a Go module that is also a
# Bazel module. Module zips do not keep the run bit.
go_module() {
  retry go -C / mod download "$2"
  cp -R "$(go env GOMODCACHE)/$2" "$1"
  chmod -R u+w "$1"
  find "$1" -type f \( -name '*.sh' -o -name '*.bash*' \) -exec chmod +x {} +
}

# modules_for_7 DIR RULES_GO_VERSION GAZELLE_VERSION
modules_for_7() {
  local dir=$1
  debian_modules "$dir" bazel-{platforms,skylib,features} bazel-rules-{cc,java,license,proto,python,shell}
  stand_in "$dir" protobuf zlib buildozer apple_support package_metadata
  mkdir "$dir/package_metadata/rules"
  touch "$dir/package_metadata/rules/BUILD.bazel"
  cat >"$dir/package_metadata/rules/package_metadata.bzl" <<'EOF'
def package_metadata(name, visibility = None, **_):
    native.filegroup(name = name, applicable_licenses = [], visibility = visibility)
EOF

  # Wherever rules_go would download a Go SDK, it takes the one in GOROOT.
  go_module "$dir/rules_go" "github.com/bazelbuild/rules_go@v$2"
  sed -i 's/^def _download_sdk(.*/&\n    return go_host_sdk_rule(name = name)\n/' "$dir/rules_go/go/private/extensions.bzl"

  # Module zips leave out vendor/, from which Gazelle builds its own tools.
  go_module "$dir/gazelle" "github.com/bazelbuild/bazel-gazelle@v$3"
  retry go -C "$dir/gazelle" mod vendor -e
  find "$dir/gazelle/vendor" \( -name BUILD -o -name BUILD.bazel \) -delete
}

# Debian's language rules are too old for Bazel 9, so it gets no rules_go, and a
# py_library that only collects sources and import roots.
modules_for_9() {
  local dir=$1
  debian_modules "$dir" bazel-{platforms,skylib,features} bazel-rules-{license,shell}
  stand_in "$dir" protobuf zlib buildozer apple_support gazelle rules_{cc,go,java,python}
  mkdir "$dir/rules_python/python"
  touch "$dir/rules_python/python/BUILD.bazel"
  echo 'PyInfo = provider(fields = ["imports", "transitive_sources"])' >"$dir/rules_python/python/py_info.bzl"
  cat >"$dir/rules_python/python/py_library.bzl" <<'EOF'
load("@bazel_skylib//lib:paths.bzl", "paths")
load(":py_info.bzl", "PyInfo")

def _impl(ctx):
    deps = [dep[PyInfo] for dep in ctx.attr.deps]
    package = paths.join(ctx.label.repo_name or ctx.workspace_name, ctx.label.package)
    return [PyInfo(
        imports = depset([paths.normalize(package + "/" + i) for i in ctx.attr.imports], transitive = [d.imports for d in deps]),
        transitive_sources = depset(ctx.files.srcs, transitive = [d.transitive_sources for d in deps]),
    )]

py_library = rule(_impl, provides = [PyInfo], attrs = {
    "deps": attr.label_list(providers = [PyInfo]),
    "imports": attr.string_list(),
    "srcs": attr.label_list(allow_files = [".py"]),
})
EOF
  echo 'bazel_dep(name = "bazel_skylib", version = "1.7.1")' >>"$dir/rules_python/MODULE.bazel"
}
