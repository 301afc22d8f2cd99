"""Prints the running interpreter's Unicode tables, in the form that ucd.go reads."""

import importlib
import itertools
import sys
import unicodedata
from collections.abc import Callable, Iterable

CHARACTERS = list(map(chr, range(sys.maxunicode + 1)))
ASSIGNED = [c for c in CHARACTERS if unicodedata.category(c) not in ("Cn", "Co")]


def cased(c: str) -> bool:
    return c.islower() or c.isupper() or c.istitle()


def ignorable(c: str) -> bool:
    """No method exposes Case_Ignorable, but the rule for a final sigma skips it."""
    if cased(c):
        return ("A\u03a3" + c).lower()[1] == "\u03c2"
    return ("A" + c + "\u03a3").lower()[-1] == "\u03c2"


def print_set(name: str, test: Callable[[str], bool]) -> None:
    edges = [0]
    for code in map(ord, filter(test, ASSIGNED)):
        if len(edges) > 1 and edges[-1] == code:
            edges[-1] = code + 1
        else:
            edges += [code, code + 1]
    print(name, *(b - a for a, b in itertools.pairwise(edges)))


def print_map(name: str, pairs: Iterable[tuple[str, str]]) -> None:
    entries = []
    last = 0
    for c, image in pairs:
        if image != c:
            offsets = (str(ord(d) - ord(c)) for d in image)
            entries.append(",".join([str(ord(c) - last), *offsets]))
            last = ord(c)
    print(name, *entries)


def main() -> None:
    print("unicode", unicodedata.unidata_version)
    print_set("alpha", str.isalpha)
    print_set("decimal", str.isdecimal)
    print_set("digit", str.isdigit)
    print_set("numeric", str.isnumeric)
    print_set("space", str.isspace)
    print_set("lowercase", str.islower)
    print_set("uppercase", str.isupper)
    print_set("cased", cased)
    print_set("ignorable", ignorable)
    print_set("printable", str.isprintable)
    print_set("start", str.isidentifier)
    print_set("continue", lambda c: ("a" + c).isidentifier())
    for method in (str.lower, str.upper, str.title, str.casefold):
        print_map(method.__name__, zip(ASSIGNED, map(method, ASSIGNED), strict=True))
    extra = sorted(importlib.import_module("re._casefix")._EXTRA_CASES.items())
    print_map("variants", ((chr(c), "".join(map(chr, more))) for c, more in extra))


main()
