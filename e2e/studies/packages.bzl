"""A repository with one Bazel package for each entry of packages.json."""

load("@rules_veripy//toolchains:conda.bzl", "download_package", "extract_package")

_BUILD = """load("@rules_python//python:py_library.bzl", "py_library")

package(default_visibility = ["//visibility:public"])

filegroup(name = "srcs", srcs = glob({srcs}))

py_library(name = "{name}", srcs = [":srcs"], imports = ["{root}"], aspect_hints = ["{contracts}"])
"""

def _packages_impl(rctx):
    mirror = json.decode(rctx.read(Label("@rules_veripy//toolchains/pins:lock.json")))["mirror"]
    for name, package in json.decode(rctx.read(Label("//:packages.json"))).items():
        download_package(rctx, [mirror], package["subdir"], package)
        extract_package(rctx, package, name)
        rctx.file(name + "/BUILD.bazel", _BUILD.format(
            name = name,
            contracts = Label("//:{}_contracts".format(name)),
            root = package["root"],
            srcs = [package["root"] + "/" + pattern for pattern in package["srcs"]],
        ))

packages = repository_rule(implementation = _packages_impl)
