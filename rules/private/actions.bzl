"""How the rules run the tool: its toolchains, and the flags that its verbs share."""

load(":modules.bzl", "aliases", "root_set")

visibility("//rules/...")

VERIPY = Label("//toolchains:veripy_type")
PYTHON = Label("//toolchains:python_type")

def _exec_path(file):
    return file.path

def _runfile_path(file):
    return file.short_path

def _exec_module(src):
    return "{}={}".format(src.module, src.file.path)

def _runfile_module(src):
    return "{}={}".format(src.module, src.file.short_path)

def _exec_dep(src):
    return "--{}={}={}".format("external" if src.external else "dep", src.module, src.file.path)

def _runfile_dep(src):
    return "--{}={}={}".format("external" if src.external else "dep", src.module, src.file.short_path)

# A build action and a test find the same file at different paths. Paths are
# written by map_each functions so that Bazel's path mapping applies to them.
IN_ACTION = struct(path = _exec_path, module = _exec_module, dep = _exec_dep)
IN_RUNFILES = struct(path = _runfile_path, module = _runfile_module, dep = _runfile_dep)

def new_args(ctx):
    """Returns an empty Args that can be written as the tool's @paramfile."""
    return ctx.actions.args().set_param_file_format("multiline").use_param_file("@%s")

def add_files(args, flag, files, where):
    """Adds --flag=PATH for each file of a list or depset, and returns the files."""
    args.add_all(files, map_each = where.path, format_each = "--" + flag + "=%s")
    return files

def add_sources(args, info, where, side = None):
    """Adds the map from module name to file.

    Args:
      args: the Args to add to.
      info: a VeripyInfo.
      where: IN_ACTION or IN_RUNFILES.
      side: "old" or "new" in a comparison, which treats all dependencies alike.
    """
    args.add_all(info.sources, map_each = where.module, format_each = "--{}=%s".format(side or "src"))
    if side:
        args.add_all(info.transitive_sources, map_each = where.module, format_each = "--{}-dep=%s".format(side))
    else:
        args.add_all(info.transitive_sources, map_each = where.dep)
    if not info.import_roots:
        return
    roots = root_set(info.import_roots)

    def other_names(src):
        return ["{}={}".format(name, where.path(src.file)) for name in aliases(src, roots)]

    flag = side + "-dep" if side else "external"
    args.add_all(info.transitive_sources, map_each = other_names, format_each = "--{}=%s".format(flag), allow_closure = True)

def add_settings(ctx, args, where):
    """Adds the Python version and the configuration file, and returns the files they name."""
    python = ctx.toolchains[PYTHON]
    args.add(python.version, format = "--python-version=%s")
    return add_files(args, "config", [python.config] if python.config else [], where)

def add_interpreter(ctx, args, where):
    """Adds the CPython to replay on.

    Args:
      ctx: a context with the Python toolchain.
      args: the Args to add to.
      where: IN_ACTION or IN_RUNFILES.

    Returns:
      The files that it takes.
    """
    python = ctx.toolchains[PYTHON]
    if python.interpreter_path:
        args.add(python.interpreter_path, format = "--python=%s")
    return add_files(args, "python-archive", [python.archive] if python.archive else [], where)

def run(ctx, verb, args, **kwargs):
    """Declares a build action that runs one verb of the tool."""
    tool = ctx.toolchains[VERIPY]
    ctx.actions.run(
        executable = tool.binary,
        tools = tool.files,
        arguments = [verb] + args,
        execution_requirements = {"supports-path-mapping": "1"},
        toolchain = VERIPY,
        **kwargs
    )

def add_digests(args, flag, digests):
    """Adds --flag=NAME=DIGEST for each entry of a dict."""
    args.add_all(["--{}={}={}".format(flag, name, digest) for name, digest in digests.items()])

def _quote(word):
    return "'{}'".format(word.replace("'", "'\\''"))

def launcher(ctx, verb, args, inputs, shell_words = ""):
    """Makes a test or runnable target that runs one verb of the tool.

    Args:
      ctx: the rule's context.
      verb: the verb.
      args: its arguments, written for IN_RUNFILES.
      inputs: depset of the files that it reads.
      shell_words: more arguments, which the shell expands.

    Returns:
      The target's DefaultInfo.
    """
    tool = ctx.toolchains[VERIPY]
    params = ctx.actions.declare_file(ctx.label.name + ".params")
    ctx.actions.write(params, args)
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, "#!/bin/sh\nexec {} {} {} {} \"$@\"\n".format(
        _quote("./" + tool.binary.short_path),
        verb,
        _quote("@" + params.short_path),
        shell_words,
    ), is_executable = True)
    return DefaultInfo(
        executable = script,
        runfiles = ctx.runfiles([params], transitive_files = depset(transitive = [inputs, tool.files])),
    )

def in_workspace(label):
    """Returns a shell word for a source file's place in the workspace, under `bazel run`."""
    return "\"$BUILD_WORKSPACE_DIRECTORY\"/" + _quote((label.package + "/" + label.name).lstrip("/"))
