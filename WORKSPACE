# This repository builds itself with Bzlmod: see MODULE.bazel. To use it from a
# WORKSPACE file, see docs/install.md.
workspace(name = "rules_veripy")
