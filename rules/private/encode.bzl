"""The aspect that turns each Python target into models.

An encode action can read every transitive source, so it runs again when any of
them changes. But a model has no positions, and holds only the interface of what
it calls. When an edit leaves a model's bytes alone, Bazel stops there, and the
slow prove action does not run.

A target in an external repository gets its actions like any other, but does not
pass its models on. So they run only for a test that names the target itself.
"""

load("@rules_python//python:py_info.bzl", "PyInfo")
load("//rules:providers.bzl", "VeripyInfo", "VeripyProofsInfo")
load(":actions.bzl", "IN_ACTION", "PYTHON", "VERIPY", "add_files", "add_settings", "add_sources", "new_args", "run")
load(":modules.bzl", "root_set", "source")

visibility("//rules/...")

def dep_providers(ctx, provider):
    """Returns a provider from each of the aspect's target's `deps` that has it."""
    deps = getattr(ctx.rule.attr, "deps", None)
    return [dep[provider] for dep in deps if provider in dep] if type(deps) == "list" else []

def passed_on(ctx, own, transitive):
    """Returns the depset of outputs that the target's dependents rely on."""
    return depset([] if ctx.label.repo_name else own, transitive = transitive)

def _python_files(target, ctx, deps):
    files = getattr(ctx.rule.files, "srcs", [])
    if not ctx.rule.kind.endswith(("py_library", "py_binary", "py_test")):
        # A code generator: its sources are whatever it adds to its dependencies'.
        known = {file: None for dep in deps for file in dep.files.to_list()}
        files = [file for file in target[PyInfo].transitive_sources.to_list() if file not in known]
    return [file for file in files if file.extension == "py" and not file.is_directory]

def _encode_impl(target, ctx):
    if PyInfo not in target:
        return []
    deps = dep_providers(ctx, VeripyInfo)
    hints = [hint[VeripyProofsInfo] for hint in getattr(ctx.rule.attr, "aspect_hints", []) if VeripyProofsInfo in hint]
    import_roots = target[PyInfo].imports
    roots = root_set(import_roots)
    sources = [source(ctx, file, roots) for file in _python_files(target, ctx, deps)]
    for hint in hints:
        sources += [source(ctx, file, [hint.root] if hint.root else roots) for file in hint.srcs]

    prefix = ctx.label.name + ".veripy/"
    shards = max([1] + [hint.shards for hint in hints]) if sources else 0
    models = [ctx.actions.declare_file("{}{}.model".format(prefix, shard)) for shard in range(shards)]
    source_maps = [ctx.actions.declare_file(prefix + "source_map")] if sources else []
    info = VeripyInfo(
        files = depset([src.file for src in sources], transitive = [dep.files for dep in deps]),
        import_roots = import_roots,
        models = models,
        source_maps = source_maps,
        sources = sources,
        transitive_models = passed_on(ctx, models, [dep.transitive_models for dep in deps]),
        transitive_source_maps = passed_on(ctx, source_maps, [dep.transitive_source_maps for dep in deps]),
        transitive_sources = depset(sources, transitive = [dep.transitive_sources for dep in deps]),
    )
    if sources:
        args = new_args(ctx)
        add_sources(args, info, IN_ACTION)
        settings = add_settings(ctx, args, IN_ACTION)
        add_files(args, "model", models, IN_ACTION)
        add_files(args, "source-map", source_maps, IN_ACTION)
        run(
            ctx,
            "encode",
            [args],
            inputs = depset(settings, transitive = [info.files]),
            outputs = models + source_maps,
            mnemonic = "VeripyEncode",
            progress_message = "Encoding %{label}",
        )
    return [info]

encode_aspect = aspect(
    implementation = _encode_impl,
    attr_aspects = ["deps"],
    toolchains = [PYTHON, VERIPY],
)

def info_of(target):
    """Returns the VeripyInfo of a target that a user named."""
    if VeripyInfo not in target:
        fail("{} is not a Python target: it has no PyInfo".format(target.label))
    return target[VeripyInfo]

def merge(infos):
    """Returns one VeripyInfo that stands for several targets."""

    def union(field):
        return depset(transitive = [getattr(info, field) for info in infos])

    def concat(field):
        return [item for info in infos for item in getattr(info, field)]

    return infos[0] if len(infos) == 1 else VeripyInfo(
        files = union("files"),
        import_roots = union("import_roots"),
        models = concat("models"),
        source_maps = concat("source_maps"),
        sources = concat("sources"),
        transitive_models = union("transitive_models"),
        transitive_source_maps = union("transitive_source_maps"),
        transitive_sources = union("transitive_sources"),
    )
