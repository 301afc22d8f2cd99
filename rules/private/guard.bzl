"""The rule that generates checked entry points for a library."""

load("@rules_python//python:py_library.bzl", "py_library")
load(":actions.bzl", "IN_ACTION", "PYTHON", "VERIPY", "add_files", "add_settings", "add_sources", "new_args", "run")
load(":modules.bzl", "SIDECAR_SUFFIXES")
load(":prove.bzl", "BACKEND_ATTRS", "backend_deps", "proved_targets")
load(":report.bzl", "evidence", "output_groups")

visibility("//rules/...")

def _declare_guard(ctx, src):
    if (src.file.owner.repo_name, src.file.owner.package) != (ctx.label.repo_name, ctx.label.package):
        fail("a guard is written beside its module, so declare this target in the package of", src.file.owner)
    stem = "init" if src.file.basename == "__init__.py" else src.file.basename.removesuffix(".py")
    return ctx.actions.declare_file(stem + "_guarded.py", sibling = src.file)

def _output_flag(guard):
    return "--output={}={}".format(guard.module, guard.file.path)

def _veripy_guard_impl(ctx):
    proof = evidence(proved_targets(ctx), ctx.attr.trust)
    groups = output_groups(ctx, proof)
    guards = [
        struct(file = _declare_guard(ctx, src), module = src.module)
        for src in proof.info.sources
        if not src.path.endswith(tuple(SIDECAR_SUFFIXES))
    ]
    if not guards:
        fail("library has no sources of its own, so there is nothing to guard")
    outputs = [guard.file for guard in guards]
    args = new_args(ctx)
    add_sources(args, proof.info, IN_ACTION)
    settings = add_settings(ctx, args, IN_ACTION)
    add_files(args, "report", groups.veripy_report, IN_ACTION)
    args.add_all(guards, map_each = _output_flag)
    if ctx.attr.postconditions:
        args.add("--postconditions")
    if ctx.attr.allow_unproved:
        args.add("--allow-unproved")
    run(
        ctx,
        "guard",
        [args],
        inputs = depset(settings, transitive = [proof.info.files, groups.veripy_report]),
        outputs = outputs,
        mnemonic = "VeripyGuard",
        progress_message = "Generating the guards of %{label}",
    )
    return [DefaultInfo(files = depset(outputs)), groups]

_veripy_guard = rule(
    implementation = _veripy_guard_impl,
    attrs = BACKEND_ATTRS | {
        "allow_unproved": attr.bool(),
        "postconditions": attr.bool(),
        "trust": attr.string_dict(),
    },
    toolchains = [PYTHON, VERIPY],
)

def veripy_guard(name, library, postconditions = False, allow_unproved = False, backends = ["z3"], trust = {}, **kwargs):
    """A Python library whose entry points check, at run time, what the proofs assumed.

    For each `m.py` of `library` it has `m_guarded.py` beside it (`init_guarded.py` for
    `__init__.py`). The build fails if a function with a contract is not proved.

    ```starlark
    veripy_guard(name = "guarded", library = ":billing")
    py_binary(name = "server", srcs = ["server.py"], deps = [":guarded"])
    ```

    The report that the guards record is the output group `veripy_report` of `NAME.srcs`.

    Args:
      name: The library's name.
      library: A `py_library` of this package.
      postconditions: Also check `ensures` on return.
      allow_unproved: Guard functions that are not proved too. Each guard records its verdict.
      backends: As in `veripy_test`.
      trust: As in `veripy_test`.
      **kwargs: Attributes common to all rules.
    """
    _veripy_guard(
        name = name + ".srcs",
        allow_unproved = allow_unproved,
        postconditions = postconditions,
        trust = trust,
        **(backend_deps(backends, [library]) | kwargs)
    )
    py_library(name = name, srcs = [name + ".srcs"], deps = [library], **kwargs)
