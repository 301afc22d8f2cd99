"""Rules for declaring toolchains by hand, such as one for a remote platform."""

load("//toolchains/private:rules.bzl", _veripy_program_toolchain = "veripy_program_toolchain", _veripy_python_toolchain = "veripy_python_toolchain")

veripy_program_toolchain = _veripy_program_toolchain
veripy_python_toolchain = _veripy_python_toolchain
