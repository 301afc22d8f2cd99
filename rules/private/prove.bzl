"""The aspects that send models to a prover.

Each back end has its own aspect, because Bazel fetches every toolchain that an
aspect declares. A rule with `backends` therefore has one attribute a back end,
and its macro fills only those that were asked for.
"""

load("//rules:providers.bzl", "VeripyInfo")
load(":actions.bzl", "IN_ACTION", "VERIPY", "add_files", "new_args", "run")
load(":encode.bzl", "dep_providers", "encode_aspect", "passed_on")

visibility("//rules/...")

_FIELDS = {
    "results": "List of the results of this target's models.",
    "transitive_results": "Depset of the results of its transitive models.",
}
_Z3Info = provider("Z3's proof results.", fields = _FIELDS)
_Cvc5Info = provider("cvc5's proof results.", fields = _FIELDS)
_LeanInfo = provider("Lean's proof results.", fields = _FIELDS)
_RESULTS = {"cvc5": _Cvc5Info, "lean": _LeanInfo, "z3": _Z3Info}

def _prover_type(backend):
    return Label("//toolchains:{}_type".format(backend))

def prover_toolchains(backend):
    """Returns the toolchains of a rule or aspect that calls `add_prover`."""
    return [config_common.toolchain_type(_prover_type(name), mandatory = False) for name in ("z3", backend)]

def _prover(ctx, backend):
    return ctx.toolchains[_prover_type(backend)] or fail((
        "there is no {0} toolchain for the execution platform; name an installed program in MODULE.bazel " +
        "with veripy.configure(local = {{\"{0}\": \"{0}\"}})"
    ).format(backend))

def add_prover(ctx, args, backend, flag):
    """Selects a back end for an action.

    Args:
      ctx: a context with the toolchains of `prover_toolchains(backend)`.
      args: the Args to add to.
      backend: its name.
      flag: the flag that takes the path of its program.

    Returns:
      The depset of the files that it takes.
    """
    prover = _prover(ctx, backend)
    args.add(backend, format = "--backend=%s")
    add_files(args, flag, [prover.binary], IN_ACTION)

    # Z3 infers invariants and searches for counterexamples, whoever proves.
    z3 = _prover(ctx, "z3")
    if backend != "z3":
        add_files(args, "z3", [z3.binary], IN_ACTION)
    return depset(transitive = [prover.files, z3.files])

def _prove(ctx, backend, model):
    result = ctx.actions.declare_file("{}.{}.result".format(model.basename.removesuffix(".model"), backend), sibling = model)
    args = new_args(ctx)
    provers = add_prover(ctx, args, backend, "prover")
    add_files(args, "model", [model], IN_ACTION)
    add_files(args, "result", [result], IN_ACTION)
    run(
        ctx,
        "prove",
        [args],
        inputs = depset([model], transitive = [provers]),
        outputs = [result],
        mnemonic = "VeripyProve",
        progress_message = "Proving %{label} with " + backend,
    )
    return result

def _prove_aspect(backend):
    info = _RESULTS[backend]

    def impl(target, ctx):
        if VeripyInfo not in target:
            return []
        results = [_prove(ctx, backend, model) for model in target[VeripyInfo].models]
        return [info(
            results = results,
            transitive_results = passed_on(ctx, results, [dep.transitive_results for dep in dep_providers(ctx, info)]),
        )]

    return aspect(
        implementation = impl,
        attr_aspects = ["deps"],
        requires = [encode_aspect],
        toolchains = [VERIPY] + prover_toolchains(backend),
    )

cvc5_aspect = _prove_aspect("cvc5")
lean_aspect = _prove_aspect("lean")
z3_aspect = _prove_aspect("z3")

BACKEND_ATTRS = {
    "cvc5_deps": attr.label_list(aspects = [cvc5_aspect]),
    "lean_deps": attr.label_list(aspects = [lean_aspect]),
    "z3_deps": attr.label_list(aspects = [z3_aspect]),
}

def chosen_backends(backends):
    """Checks a macro's `backends`, and returns them once each, in the order of reports."""
    if not backends or [backend for backend in backends if backend not in _RESULTS]:
        fail("backends must name one or more of {}, not {}".format(", ".join(_RESULTS), backends))
    return [backend for backend in ("z3", "cvc5", "lean") if backend in backends]

def backend_deps(backends, deps):
    """Returns the values of BACKEND_ATTRS that prove deps with the back ends."""
    return {backend + "_deps": deps for backend in chosen_backends(backends)}

def proved_targets(ctx):
    """Returns the targets in a rule's BACKEND_ATTRS, by back end."""
    targets = {backend: getattr(ctx.attr, backend + "_deps") for backend in _RESULTS}
    return {backend: deps for backend, deps in targets.items() if deps}

def results_of(targets):
    """Returns the depset of all results that the targets, given by back end, rely on."""
    infos = [target[_RESULTS[backend]] for backend, deps in targets.items() for target in deps]
    return depset([result for info in infos for result in info.results], transitive = [info.transitive_results for info in infos])
