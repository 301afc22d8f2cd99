"""Turns proof results into verdicts: the flags of `veripy test`, and its build actions."""

load("//rules:providers.bzl", "VeripyInfo")
load(":actions.bzl", "IN_ACTION", "PYTHON", "VERIPY", "add_digests", "add_files", "add_interpreter", "add_settings", "add_sources", "new_args", "run")
load(":encode.bzl", "encode_aspect", "info_of", "merge")
load(":prove.bzl", "results_of", "z3_aspect")

visibility("//rules/...")

def evidence(targets, trust = {}):
    """Gathers all that a verdict is made from.

    Args:
      targets: dict from back end to the Python targets that it proved, the same for each.
      trust: dict from an assumed contract's name to its digest.

    Returns:
      A struct for the other functions here.
    """
    if not targets:
        fail("deps is empty, so there is nothing to verify")
    info = merge([info_of(dep) for dep in targets.values()[0]])
    return struct(
        backends = targets.keys(),
        info = info,
        models = depset(info.models, transitive = [info.transitive_models]),
        results = results_of(targets),
        source_maps = depset(info.source_maps, transitive = [info.transitive_source_maps]),
        trust = trust,
    )

def verdict_args(ctx, proof, where):
    """Writes evidence as flags.

    Args:
      ctx: a context with the Python toolchain.
      proof: what `evidence` returned.
      where: IN_ACTION or IN_RUNFILES.

    Returns:
      The Args, and the depset of the files that they name.
    """
    args = new_args(ctx)
    args.add(ctx.label, format = "--label=%s")
    add_sources(args, proof.info, where)
    add_files(args, "source-map", proof.source_maps, where)
    add_files(args, "model", proof.models, where)
    add_files(args, "result", proof.results, where)
    args.add_all(proof.backends, format_each = "--backend=%s")
    add_digests(args, "trust", proof.trust)
    files = add_settings(ctx, args, where) + add_interpreter(ctx, args, where)
    return args, depset(files, transitive = [proof.info.files, proof.source_maps, proof.models, proof.results])

def output_groups(ctx, proof):
    """Declares the report and the sealed archive, which are built only on request.

    Args:
      ctx: a context with the tool and Python toolchains.
      proof: what `evidence` returned.

    Returns:
      An OutputGroupInfo with `veripy_report` and `veripy_seal`.
    """
    args, inputs = verdict_args(ctx, proof, IN_ACTION)

    def build(verb, flag, suffix, **kwargs):
        output = ctx.actions.declare_file(ctx.label.name + suffix)
        output_args = ctx.actions.args()
        add_files(output_args, flag, [output], IN_ACTION)
        run(ctx, verb, [args, output_args], inputs = inputs, outputs = [output], **kwargs)
        return depset([output])

    return OutputGroupInfo(
        veripy_report = build("test", "report", ".veripy.json", mnemonic = "VeripyReport", progress_message = "Reporting on %{label}"),
        veripy_seal = build("seal", "output", ".seal.zip", mnemonic = "VeripySeal", progress_message = "Sealing %{label}"),
    )

def _veripy_aspect_impl(target, ctx):
    if VeripyInfo not in target or not target[VeripyInfo].sources:
        return []
    return [output_groups(ctx, evidence({"z3": [target]}))]

veripy_aspect = aspect(
    doc = """Proves Python targets with Z3 from the command line, with no change to any BUILD file.

```sh
bazel build //... --aspects=@rules_veripy//rules:defs.bzl%veripy_aspect --output_groups=veripy_report
```

This writes `NAME.veripy.json` for each target, and `veripy_seal` writes `NAME.seal.zip`.
A failed proof is in the report, and does not fail the build.""",
    implementation = _veripy_aspect_impl,
    requires = [encode_aspect, z3_aspect],
    toolchains = [PYTHON, VERIPY],
)
