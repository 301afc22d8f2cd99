"""The module extension that provides the toolchains."""

load("//toolchains/private:repositories.bzl", "declare_repositories")

configure = tag_class(
    doc = """Changes the default toolchains: `veripy.configure(...)` in `MODULE.bazel`.

Only the root module's tag counts.""",
    attrs = {
        "config": attr.label(
            doc = "The `pyproject.toml` whose `[tool.veripy]` table sets the Python version and the budgets, as it does for the command line and the editor.",
        ),
        "local": attr.string_dict(
            doc = "Programs to use in place of the pinned ones. A key is `z3`, `cvc5`, `lean`, `python` or `veripy`. A value is a name on `PATH`, or a path that is absolute or relative to the workspace.",
        ),
        "lock": attr.label(
            doc = "A file to use in place of `toolchains/pins/lock.json`, to pin other versions or platforms.",
        ),
        "mirrors": attr.string_list(
            doc = "Base URLs of conda-forge mirrors, to use in place of the lock file's.",
        ),
        "prebuilt": attr.bool(
            doc = "Download the release's `veripy` binary instead of building it with rules_go.",
        ),
    },
)

def _veripy_impl(mctx):
    tags = [tag for module in mctx.modules if module.is_root for tag in module.tags.configure]
    if len(tags) > 1:
        fail("veripy.configure can be called only once:", *tags)
    declare_repositories(**{key: getattr(tag, key) for tag in tags for key in dir(tag)})
    return mctx.extension_metadata(reproducible = True)

veripy = module_extension(
    doc = """Provides the toolchains. rules_veripy registers them itself, so load this only to call `configure`.

```starlark
veripy = use_extension("@rules_veripy//toolchains:extensions.bzl", "veripy")
veripy.configure(config = "//:pyproject.toml")
```""",
    implementation = _veripy_impl,
    tag_classes = {"configure": configure},
)
