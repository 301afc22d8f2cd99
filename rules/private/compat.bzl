"""The test that compares two versions of a library."""

load(":actions.bzl", "IN_ACTION", "IN_RUNFILES", "PYTHON", "VERIPY", "add_digests", "add_files", "add_interpreter", "add_settings", "add_sources", "launcher", "new_args", "run")
load(":encode.bzl", "encode_aspect", "info_of")
load(":prove.bzl", "Z3")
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

def _veripy_compat_test_impl(ctx):
    z3 = ctx.toolchains[Z3]
    result = ctx.actions.declare_file(ctx.label.name + ".comparison")
    args, inputs = _versions(ctx, IN_ACTION)
    add_files(args, "z3", [z3.binary], IN_ACTION)
    add_files(args, "out", [result], IN_ACTION)
    run(
        ctx,
        "compare",
        [args],
        inputs = depset(transitive = [inputs, z3.files]),
        outputs = [result],
        mnemonic = "VeripyCompare",
        progress_message = "Comparing the versions of %{label}",
    )

    args, inputs = _versions(ctx, IN_RUNFILES)
    args.add(result.short_path)
    args.add(ctx.label, format = "--label=%s")
    args.add(ctx.attr.fail_on, format = "--fail-on=%s")
    add_digests(args, "accept", ctx.attr.accept)
    interpreter = add_interpreter(ctx, args, IN_RUNFILES)
    return [launcher(ctx, "compare-test", args, depset([result] + interpreter, transitive = [inputs]))]

_veripy_compat_test = rule(
    implementation = _veripy_compat_test_impl,
    attrs = {
        "accept": attr.string_dict(),
        "fail_on": attr.string(values = ["different", "unproved"]),
        "new": attr.label(aspects = [encode_aspect], mandatory = True),
        "old": attr.label(aspects = [encode_aspect], mandatory = True),
        "relations": attr.label_list(allow_files = [".proofs.py"]),
    },
    test = True,
    toolchains = [PYTHON, VERIPY, Z3],
)

def veripy_compat_test(name, old, new, relations = [], accept = {}, fail_on = "unproved", **kwargs):
    """Passes when every public function of `old` behaves the same in `new`.

    The proof is a cached build action, with Z3. The test replays each difference on both versions.
    Modules are paired by name, or with each other if each target has just one.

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
      **kwargs: Attributes common to all tests. The tag `veripy` is always added.
    """
    _veripy_compat_test(
        name = name,
        old = old,
        new = new,
        relations = relations,
        accept = accept,
        fail_on = fail_on,
        **test_defaults(kwargs)
    )
