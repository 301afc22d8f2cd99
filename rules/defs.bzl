"""The public rules. docs/rules.md is their reference."""

load("//rules/private:compat.bzl", _veripy_compat_test = "veripy_compat_test")
load("//rules/private:guard.bzl", _veripy_guard = "veripy_guard")
load("//rules/private:proofs.bzl", _veripy_proofs = "veripy_proofs")
load("//rules/private:report.bzl", _veripy_aspect = "veripy_aspect")
load("//rules/private:test.bzl", _veripy_test = "veripy_test")

veripy_test = _veripy_test
veripy_proofs = _veripy_proofs
veripy_compat_test = _veripy_compat_test
veripy_guard = _veripy_guard
veripy_aspect = _veripy_aspect
