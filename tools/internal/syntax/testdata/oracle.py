"""Says what CPython makes of source code, in the form that dump_test.go writes.

Each input line is `ast HEX` or `compile HEX`, where HEX is the bytes of a file.
Each output line is the tree, or `error: ` and why there is none.
"""

import ast
import gc
import struct
import sys
import warnings
from typing import Any

RENAMED = {
    "AsyncFunctionDef": ("FunctionDef", "isasync=1"),
    "AsyncFor": ("For", "isasync=1"),
    "AsyncWith": ("With", "isasync=1"),
    "TryStar": ("Try", "isstar=1"),
    "Expr": ("ExprStmt", ""),
    "TypeVar": ("TypeParam", ""),
    "TypeVarTuple": ("TypeParam", "stars=1"),
    "ParamSpec": ("TypeParam", "stars=2"),
}
IGNORED = {"type_comment", "type_ignores", "kind"}
layouts: dict[type, tuple[str, list[tuple[str, str]], str]] = {}


def layout(kind: type[ast.AST]) -> tuple[str, list[tuple[str, str]], str]:
    name, flag = RENAMED.get(kind.__name__, (kind.__name__, ""))
    fields = sorted((f" {f.replace('_', '')}=", f) for f in kind._fields if f not in IGNORED)
    layouts[kind] = "(" + name.replace("_", "").lower(), fields, f" {flag})" if flag else ")"
    return layouts[kind]


def literal(value: object) -> str:
    if isinstance(value, str):
        return "s" + value.encode("utf-32-be", "surrogatepass").hex()
    if isinstance(value, bytes):
        return "b" + value.hex()
    if isinstance(value, (float, complex)):
        return type(value).__name__ + struct.pack(">dd", value.real, value.imag).hex()
    return hex(value) if type(value) is int else repr(value)


def dump(node: Any, placed: bool, out: list[str]) -> None:
    kind = type(node)
    name, fields, end = layouts.get(kind) or layout(kind)
    out.append(name)
    if placed and kind._attributes:
        out.append(f"@{node.lineno}:{node.col_offset}-{node.end_lineno}:{node.end_col_offset}")
    if name in ("(constant", "(matchsingleton"):
        out.append(f" {literal(node.value)})")
        return
    if name in ("(joinedstr", "(templatestr"):
        placed = False  # versions disagree on the positions inside
        node.values = [v for v in node.values if getattr(v, "value", None) != ""]
    if name == "(interpolation":
        node.str = node.str.rstrip()  # only some releases of 3.14 keep the space
    for label, field in fields:
        value = getattr(node, field)
        if not value or type(value) is ast.Load:
            continue
        out.append(label)
        for item in value if type(value) is list else (value,):
            if isinstance(item, ast.AST):
                dump(item, placed, out)
            else:
                out.append(f"<{item.encode().hex()}>" if isinstance(item, str) else str(item))
    out.append(end)


def main() -> None:
    gc.disable()
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        mode, _, digits = line.partition(" ")
        source = bytes.fromhex(digits)
        out: list[str] = []
        try:
            if mode == "compile":
                compile(source, "case", "exec", dont_inherit=True)
            tree = ast.parse(source)
        except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
            out.append(f"error: {error!a}")
        else:
            dump(tree, True, out)
        print("".join(out), flush=True)


if __name__ == "__main__":
    main()
