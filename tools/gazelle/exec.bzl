"""Saves this repository from compiling Go's standard library twice."""

def _exec_binary_impl(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.executable.binary, is_executable = True)
    return [DefaultInfo(executable = link)]

exec_binary = rule(
    doc = "A binary built as tools are, so that it shares its libraries with `veripy`.",
    implementation = _exec_binary_impl,
    attrs = {"binary": attr.label(cfg = "exec", executable = True, mandatory = True)},
    executable = True,
)
