"""The rule that carries sidecars to the aspect."""

load("//rules:providers.bzl", "VeripyProofsInfo")
load(":modules.bzl", "SIDECAR_SUFFIXES", "runfiles_path")

visibility("//rules/...")

def _veripy_proofs_impl(ctx):
    if ctx.attr.shards < 1:
        fail("shards must be at least 1")
    root = None
    if ctx.attr.root:
        folders = [ctx.label.repo_name or ctx.workspace_name, ctx.label.package, ctx.attr.root.strip("/")]
        root = "/".join([folder for folder in folders if folder not in ("", ".")])
        for file in ctx.files.srcs:
            if not runfiles_path(ctx, file.short_path).startswith(root + "/"):
                fail("{} is not under root = {}".format(file.short_path, repr(ctx.attr.root)))
    return [
        DefaultInfo(files = depset(ctx.files.srcs)),
        VeripyProofsInfo(root = root, shards = ctx.attr.shards, srcs = ctx.files.srcs),
    ]

veripy_proofs = rule(
    doc = """Gives a Python library its sidecars. Name it in the library's `aspect_hints`.

Sidecars stay out of the library's runfiles, so they never ship.

```starlark
py_library(name = "billing", srcs = ["tax.py"], aspect_hints = [":proofs"])
veripy_proofs(name = "proofs", srcs = ["tax.proofs.py"])
```""",
    implementation = _veripy_proofs_impl,
    attrs = {
        "root": attr.string(
            doc = "For sidecars that are not beside their modules: the folder, relative to this package, that module names start from. With `root = \"contracts\"`, `contracts/dateutil/easter.contracts.pyi` belongs to `dateutil.easter`.",
        ),
        "shards": attr.int(
            doc = "How many prove actions share the library's functions.",
            default = 1,
        ),
        "srcs": attr.label_list(
            doc = "`m.proofs.py`, `m.proofs.lean` and `m.contracts.pyi` files.",
            allow_files = SIDECAR_SUFFIXES,
        ),
    },
    provides = [VeripyProofsInfo],
)
