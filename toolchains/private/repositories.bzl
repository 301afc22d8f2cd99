"""Declares the repositories behind the toolchains, for Bzlmod and WORKSPACE alike.

There is one repository for each tool and platform, whose target `:toolchain`
is the tool, and one hub that holds only `toolchain()` targets. Bazel reads the
hub to resolve toolchains and fetches just the repositories that it selects, so
a workspace that never asks for Lean never downloads it.
"""

load("//toolchains:conda.bzl", "download_package", "extract_package")
load(":rules.bzl", "PYTHON_VERSIONS")

visibility("//toolchains/...")

TOOLS = ["cvc5", "lean", "python", "veripy", "z3"]

_DEFAULT_PYTHON = "3.12"

# Conda's platform names, with the OS and CPU of each.
_PLATFORMS = {
    "linux-64": ("linux", "x86_64"),
    "linux-aarch64": ("linux", "aarch64"),
    "osx-64": ("macos", "x86_64"),
    "osx-arm64": ("macos", "aarch64"),
}

def _call(function, **attrs):
    return "{}(\n{})\n".format(function, "".join([
        "    {} = {},\n".format(key, repr(value))
        for key, value in attrs.items()
        if value
    ]))

def _write_toolchain(rctx, rule, preamble = "", **attrs):
    rctx.file("BUILD.bazel", "\n".join([
        "load({}, {})".format(repr(str(Label("//toolchains:defs.bzl"))), repr(rule)),
        preamble,
        _call(rule, name = "toolchain", visibility = ["//visibility:public"], **attrs),
    ]))

def _python_version(rctx):
    """Reads python-version from [tool.veripy], since Starlark has no TOML parser."""
    version = _DEFAULT_PYTHON
    table = ""
    for line in rctx.read(rctx.attr.config).splitlines() if rctx.attr.config else []:
        line = "".join([c for c in line.partition("#")[0].elems() if c not in " \t\"'"])
        key, _, value = line.partition("=")
        if line.startswith("["):
            table = line.strip("[]") + "."
        elif table + key == "tool.veripy.python-version":
            version = value
    if version not in PYTHON_VERSIONS:
        fail("{}: python-version is {}, but must be one of {}".format(rctx.attr.config, version, ", ".join(PYTHON_VERSIONS)))
    return version

def _write_python_toolchain(rctx, **attrs):
    # A copy, so that the user need not export the file.
    if rctx.attr.config:
        rctx.file("pyproject.toml", rctx.read(rctx.attr.config), executable = False, legacy_utf8 = False)
        attrs["config"] = "pyproject.toml"
    _write_toolchain(rctx, "veripy_python_toolchain", version = _python_version(rctx), **attrs)

def _pin(rctx, lock, tool):
    return lock["tools"].get(tool + _python_version(rctx) if tool == "python" else tool, {"packages": {}})

def _pinned_impl(rctx):
    lock = json.decode(rctx.read(rctx.attr.lock))
    pin = _pin(rctx, lock, rctx.attr.tool)
    packages = pin["packages"][rctx.attr.platform]
    for package in packages:
        download_package(rctx, rctx.attr.mirrors or [lock["mirror"]], rctx.attr.platform, package)
    if rctx.attr.tool == "python":
        _write_python_toolchain(rctx, archive = packages[0]["file"])
        return
    for package in packages:
        extract_package(rctx, package)
    _write_toolchain(
        rctx,
        "veripy_program_toolchain",
        preamble = "filegroup(name = \"data\", srcs = glob({}, allow_empty = True))".format(pin["files"]),
        binary = pin["binary"],
        data = [":data"],
    )

_pinned = repository_rule(
    implementation = _pinned_impl,
    attrs = {
        "config": attr.label(),
        "lock": attr.label(),
        "mirrors": attr.string_list(),
        "platform": attr.string(),
        "tool": attr.string(),
    },
)

def _released_impl(rctx):
    binary = json.decode(rctx.read(Label("//toolchains:release.json")))[rctx.attr.platform]
    rctx.download(url = binary["url"], output = "veripy", sha256 = binary["sha256"], executable = True)
    _write_toolchain(rctx, "veripy_program_toolchain", binary = "veripy")

_released = repository_rule(implementation = _released_impl, attrs = {"platform": attr.string()})

def _from_source_impl(rctx):
    _write_toolchain(rctx, "veripy_program_toolchain", binary = str(Label("//tools/veripy")))

_from_source = repository_rule(implementation = _from_source_impl)

def _local_impl(rctx):
    program = rctx.attr.program
    path = rctx.workspace_root.get_child(program) if "/" in program else rctx.which(program)
    if not path or not path.exists:
        fail("the {} toolchain was set to {}, which is {}".format(rctx.attr.tool, program, "not a file" if path else "not on PATH"))
    if rctx.attr.tool == "python":
        _write_python_toolchain(rctx, interpreter_path = str(path))
    else:
        rctx.symlink(path, rctx.attr.tool)
        _write_toolchain(rctx, "veripy_program_toolchain", binary = rctx.attr.tool)

_local = repository_rule(
    implementation = _local_impl,
    attrs = {"config": attr.label(), "program": attr.string(), "tool": attr.string()},
    environ = ["PATH"],
    local = True,
)

def _toolchain(tool, variant):
    return _call(
        "toolchain",
        name = "{}_{}".format(tool, variant),
        exec_compatible_with = [
            str(Label("@platforms//{}:{}".format(setting, value)))
            for setting, value in zip(["os", "cpu"], _PLATFORMS.get(variant, []))
        ],
        toolchain = "@veripy_{}_{}//:toolchain".format(tool, variant),
        toolchain_type = str(Label("//toolchains:{}_type".format(tool))),
    )

def _hub_impl(rctx):
    lock = json.decode(rctx.read(rctx.attr.lock))
    toolchains = []
    for tool in TOOLS:
        if tool in rctx.attr.local_tools:
            variants = ["local"]
        elif tool != "veripy":
            variants = _pin(rctx, lock, tool)["packages"]
        elif rctx.attr.prebuilt:
            variants = json.decode(rctx.read(Label("//toolchains:release.json")))
            if not variants:
                fail("this copy of rules_veripy is not a release, so it has no prebuilt veripy; " +
                     "build one with `go build ./tools/veripy` and name it in `local`")
        else:
            variants = ["source"]
        toolchains += [_toolchain(tool, variant) for variant in variants]
    rctx.file("BUILD.bazel", "\n".join(toolchains))

_hub = repository_rule(
    implementation = _hub_impl,
    attrs = {"config": attr.label(), "local_tools": attr.string_list(), "lock": attr.label(), "prebuilt": attr.bool()},
)

# buildifier: disable=unnamed-macro
def declare_repositories(config = None, local = {}, lock = None, mirrors = [], prebuilt = False):
    """Declares @veripy_toolchains and the repositories that it refers to.

    Args:
      config: as in the `configure` tag of the module extension.
      local: likewise.
      lock: likewise.
      mirrors: likewise.
      prebuilt: likewise.
    """
    lock = lock or Label("//toolchains/pins:lock.json")
    for tool, program in local.items():
        if tool not in TOOLS:
            fail("local: unknown tool {}; the tools are {}".format(repr(tool), ", ".join(TOOLS)))
        _local(name = "veripy_{}_local".format(tool), config = config if tool == "python" else None, program = program, tool = tool)
    _from_source(name = "veripy_veripy_source")
    for platform in _PLATFORMS:
        for tool in TOOLS:
            name = "veripy_{}_{}".format(tool, platform)
            if tool == "veripy":
                _released(name = name, platform = platform)
            else:
                _pinned(name = name, config = config if tool == "python" else None, lock = lock, mirrors = mirrors, platform = platform, tool = tool)
    _hub(name = "veripy_toolchains", config = config, local_tools = local.keys(), lock = lock, prebuilt = prebuilt)
