"""Names the Python module that a file is.

At run time, `sys.path` holds the root of each repository and every folder that
an `imports` attribute names, so one file can have several module names. Its own
name is the shortest: the one under the innermost root that its target knows.
That name is in reports, and the file's proofs are made under it.

Each other name is a separate module object to Python, and so it is here. It is
passed as an external module, whose contracts are proved by whichever target
imports it. These aliases depend on the roots that the importing target knows,
and are worked out only when an action runs.
"""

visibility("//rules/...")

SIDECAR_SUFFIXES = [".proofs.py", ".proofs.lean", ".contracts.pyi"]

def runfiles_path(ctx, short_path):
    """Returns a path from the top of the runfiles tree, as PyInfo.imports has them."""
    return short_path[3:] if short_path.startswith("../") else ctx.workspace_name + "/" + short_path

def _stem(path):
    for suffix in SIDECAR_SUFFIXES + [".py"]:
        if path.endswith(suffix):
            return path.removesuffix(suffix).removesuffix("/__init__")
    fail("not a Python source or sidecar:", path)

def _importable(part):
    return part and not part[0].isdigit() and not any([c in part for c in "-. =".elems()])

def _names(path, roots):
    """Returns each name that the file can be imported by, shortest first."""
    parts = _stem(path).split("/")
    names = []
    for start in range(len(parts) - 1, 0, -1):
        if not _importable(parts[start]):
            break
        if start == 1 or "/".join(parts[:start]) in roots:
            names.append(".".join(parts[start:]))
    return names

def _script_name(path):
    """Names a file that cannot be imported, such as bin/make-report.py."""
    parts = _stem(path).replace(".", "_").replace("-", "_").replace(" ", "_").replace("=", "_").split("/")
    return ".".join([part if _importable(part) else "_" + part for part in parts[1:]]) or "__init__"

def root_set(import_roots):
    """Turns a depset of import roots into what the functions here look them up in."""
    return {root: None for root in import_roots.to_list()}

def source(ctx, file, roots):
    """Returns a file as an element of VeripyInfo.sources."""
    path = runfiles_path(ctx, file.short_path)
    names = _names(path, roots)
    return struct(
        external = bool(ctx.label.repo_name),
        file = file,
        module = names[0] if names else _script_name(path),
        path = path,
    )

def aliases(src, roots):
    """Returns the other names of an element of VeripyInfo.sources."""
    return [name for name in _names(src.path, roots) if name != src.module]
