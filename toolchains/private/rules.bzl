"""The toolchain rules."""

visibility("//toolchains/...")

PYTHON_VERSIONS = ["3.11", "3.12", "3.13", "3.14"]

def _program_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(
        binary = ctx.executable.binary,
        files = depset([ctx.executable.binary] + ctx.files.data),
    )]

veripy_program_toolchain = rule(
    doc = """A prover, or `veripy` itself.

Register it with `toolchain()` as `@rules_veripy//toolchains:z3_type`, `:cvc5_type`, `:lean_type` or `:veripy_type`.""",
    implementation = _program_toolchain_impl,
    attrs = {
        "binary": attr.label(
            doc = "The program. It must run without runfiles.",
            allow_files = True,
            cfg = "exec",
            executable = True,
            mandatory = True,
        ),
        "data": attr.label_list(
            doc = "Files that the program finds beside itself, such as shared libraries.",
            allow_files = True,
            cfg = "exec",
        ),
    },
)

def _python_toolchain_impl(ctx):
    if bool(ctx.file.archive) == bool(ctx.attr.interpreter_path):
        fail("set exactly one of archive and interpreter_path")
    return [platform_common.ToolchainInfo(
        archive = ctx.file.archive,
        config = ctx.file.config,
        interpreter_path = ctx.attr.interpreter_path,
        version = ctx.attr.version,
    )]

veripy_python_toolchain = rule(
    doc = """The Python that proofs are about, and that counterexamples are replayed on.

Register it with `toolchain()` as `@rules_veripy//toolchains:python_type`.""",
    implementation = _python_toolchain_impl,
    attrs = {
        "archive": attr.label(
            doc = "A conda-forge `python` package. A test unpacks it only when it has a call to replay.",
            allow_single_file = [".conda"],
        ),
        "config": attr.label(
            doc = "A `pyproject.toml` with a `[tool.veripy]` table.",
            allow_single_file = [".toml"],
        ),
        "interpreter_path": attr.string(
            doc = "In place of `archive`, the absolute path of an interpreter on the execution platform.",
        ),
        "version": attr.string(
            doc = "The language version, from `3.11` to `3.14`.",
            mandatory = True,
            values = PYTHON_VERSIONS,
        ),
    },
)
