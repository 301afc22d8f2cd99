"""The test that reads proof results, and the target that updates its baseline."""

load(":actions.bzl", "IN_RUNFILES", "PYTHON", "VERIPY", "add_files", "in_workspace", "launcher")
load(":prove.bzl", "BACKEND_ATTRS", "backend_deps", "proved_targets")
load(":report.bzl", "evidence", "output_groups", "verdict_args")

visibility("//rules/...")

def _veripy_test_impl(ctx):
    proof = evidence(proved_targets(ctx), ctx.attr.trust)
    args, inputs = verdict_args(ctx, proof, IN_RUNFILES)
    add_files(args, "baseline", ctx.files.baseline, IN_RUNFILES)
    return [
        launcher(ctx, "test", args, depset(ctx.files.baseline, transitive = [inputs])),
        output_groups(ctx, proof),
    ]

_veripy_test = rule(
    implementation = _veripy_test_impl,
    attrs = BACKEND_ATTRS | {
        "baseline": attr.label(allow_single_file = True),
        "trust": attr.string_dict(),
    },
    test = True,
    toolchains = [PYTHON, VERIPY],
)

def _veripy_baseline_impl(ctx):
    args, inputs = verdict_args(ctx, evidence(proved_targets(ctx), ctx.attr.trust), IN_RUNFILES)
    args.add("--update-baseline")
    return [launcher(ctx, "test", args, inputs, "--baseline=" + in_workspace(ctx.label.relative(ctx.attr.baseline)))]

_veripy_baseline = rule(
    implementation = _veripy_baseline_impl,
    attrs = BACKEND_ATTRS | {
        # Not a label, so that the first run can create the file.
        "baseline": attr.string(),
        "trust": attr.string_dict(),
    },
    executable = True,
    toolchains = [PYTHON, VERIPY],
)

def test_defaults(kwargs):
    """Adds the tag that //...:verify selects, and a size that fits reading results."""
    return {"size": "small"} | kwargs | {"tags": kwargs.get("tags", []) + ["veripy"]}

def veripy_test(name, deps, backends = ["z3"], trust = {}, baseline = None, **kwargs):
    """Passes when every function with a contract in `deps` is proved.

    Proofs are build actions, shared by every test that reaches the same library. The test reads
    their results, replays counterexamples on CPython, and writes one JUnit case a function. It
    fails if `deps` have no contract at all.

    ```starlark
    veripy_test(name = "verify", deps = [":billing"])
    ```

    The output group `veripy_report` is the JSON report, and `veripy_seal` is an archive of the
    sources, models and results that it was made from.

    Args:
      name: By convention, `verify`.
      deps: The `py_library`, `py_binary` or `py_test` targets whose own sources to report on.
        What they import is found through their `deps`.
      backends: The provers, from `z3`, `cvc5` and `lean`. Each must prove every function.
      trust: The assumed contracts that proofs may rely on, from name to digest. The log of a
        failing test gives both.
      baseline: A checked-in file that lists what is proved. The test fails when it no longer
        matches, and `bazel run NAME.update` writes it.
      **kwargs: Attributes common to all tests. The tag `veripy` is always added.
    """
    attrs = backend_deps(backends, deps) | {"baseline": baseline, "trust": trust}
    _veripy_test(name = name, **(attrs | test_defaults(kwargs)))
    if baseline:
        _veripy_baseline(name = name + ".update", tags = ["manual"], testonly = True, **attrs)
