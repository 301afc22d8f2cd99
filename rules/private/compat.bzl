"""The test that compares two versions of a library.

Each back end has its own rule, because Bazel fetches every toolchain that a rule
declares. The macro declares a target for each one that was asked for.
"""

load(":actions.bzl", "IN_ACTION", "IN_RUNFILES", "PYTHON", "VERIPY", "add_digests", "add_files", "add_interpreter", "add_settings", "add_sources", "launcher", "new_args", "run")
load(":encode.bzl", "encode_aspect", "info_of")
load(":prove.bzl", "add_prover", "chosen_backends", "prover_toolchains")
load(":test.bzl", "test_defaults")

visibility("//rules/...")

def _versions(ctx, where):
    """Returns the flags that name both versions, and the depset of their files."""
    args = new_args(ctx)
    old, new = info_of(ctx.attr.old), info_of(ctx.attr.new)
    add_sources(args, old, where, "old")
    add_sources(args, new, where, "new")
    files = add_settings(ctx, args, where) + add_files(args, "relation", ctx.files.relations, where)
    return args, depset(files, transitive = [old.files, new.files])

_VERSION_ATTRS = {
    "new": attr.label(aspects = [encode_aspect], mandatory = True),
    "old": attr.label(aspects = [encode_aspect], mandatory = True),
    "relations": attr.label_list(allow_files = [".proofs.py"]),
}

def _compare_rule(backend):
    def impl(ctx):
        result = ctx.actions.declare_file(ctx.label.name + ".comparison")
        args, inputs = _versions(ctx, IN_ACTION)
        provers = add_prover(ctx, args, backend, backend)
        add_files(args, "out", [result], IN_ACTION)
        run(
            ctx,
            "compare",
            [args],
            inputs = depset(transitive = [inputs, provers]),
            outputs = [result],
            mnemonic = "VeripyCompare",
            progress_message = "Comparing the versions of %{label}",
        )
        return [DefaultInfo(files = depset([result]))]

    return rule(implementation = impl, attrs = _VERSION_ATTRS, toolchains = [PYTHON, VERIPY] + prover_toolchains(backend))

_veripy_cvc5_comparison = _compare_rule("cvc5")
_veripy_lean_comparison = _compare_rule("lean")
_veripy_z3_comparison = _compare_rule("z3")
_COMPARISONS = {"cvc5": _veripy_cvc5_comparison, "lean": _veripy_lean_comparison, "z3": _veripy_z3_comparison}

# The attributes of the test that also say where and when its proofs can be built.
_INHERITED = ["compatible_with", "exec_compatible_with", "exec_properties", "restricted_to", "target_compatible_with"]

def _veripy_compat_test_impl(ctx):
    args, inputs = _versions(ctx, IN_RUNFILES)
    args.add_all(ctx.files.comparisons, map_each = IN_RUNFILES.path)
    args.add(ctx.label, format = "--label=%s")
    args.add(ctx.attr.fail_on, format = "--fail-on=%s")
    add_digests(args, "accept", ctx.attr.accept)
    interpreter = add_interpreter(ctx, args, IN_RUNFILES)
    return [launcher(ctx, "compare-test", args, depset(ctx.files.comparisons + interpreter, transitive = [inputs]))]

_veripy_compat_test = rule(
    implementation = _veripy_compat_test_impl,
    attrs = _VERSION_ATTRS | {
        "accept": attr.string_dict(),
        "comparisons": attr.label_list(),
        "fail_on": attr.string(values = ["different", "unproved"]),
    },
    test = True,
    toolchains = [PYTHON, VERIPY],
)

def veripy_compat_test(name, old, new, relations = [], accept = {}, fail_on = "unproved", backends = ["z3"], **kwargs):
    """Passes when every public function of `old` behaves the same in `new`.

    The proofs of each back end are one cached build action, of the target `NAME.z3`, `NAME.cvc5` or
    `NAME.lean`. The test replays each difference on both versions. Modules are paired by name, or
    with each other if each target has just one.

    ```starlark
    veripy_compat_test(name = "compat", old = "@billing_v1//:billing", new = ":billing")
    ```

    Args:
      name: By convention, `compat`.
      old: The earlier Python target: a snapshot in this repository, or an external one.
      new: The current Python target.
      relations: `.proofs.py` files with lemmas that relate the two versions.
      accept: The intended changes, from function name to digest. The log of a failing test gives
        both. An entry lapses when either version changes again.
      fail_on: `unproved` fails on any function that is not proved compatible. `different` fails
        only on a replayed difference.
      backends: The provers, from `z3`, `cvc5` and `lean`. Each must prove every changed function.
        Lean also reads the `m.proofs.lean` files in the `veripy_proofs` of `new`.
      **kwargs: Attributes common to all tests. The tag `veripy` is always added.
    """
    versions = {"new": new, "old": old, "relations": relations}
    comparisons = {name + "." + backend: _COMPARISONS[backend] for backend in chosen_backends(backends)}
    for target, comparison in comparisons.items():
        comparison(
            name = target,
            tags = {tag: None for tag in kwargs.get("tags", []) + ["manual"]}.keys(),
            testonly = kwargs.get("testonly", True),
            visibility = ["//visibility:private"],
            **(versions | {key: kwargs[key] for key in _INHERITED if key in kwargs})
        )
    _veripy_compat_test(
        name = name,
        accept = accept,
        comparisons = comparisons.keys(),
        fail_on = fail_on,
        **(versions | test_defaults(kwargs))
    )
