--- Numbers
import math

def integers(a: int, b: int) -> int:
    return (a << 2 ^ ~b) % 7 + math.gcd(a, b) + True

def floats(x: float, n: int) -> float:
    return math.sqrt(abs(x)) + n / 2

def unknown(x: float) -> float:
    return math.gamma(x)  ### unsupported-library

def wrong_arguments(s: str) -> int:
    return math.isqrt(1, s)  ### unsupported-arguments
--- Text
import re

WORD = re.compile(r"[a-z]+").fullmatch

def text(s: str, n: int) -> tuple[str, bool]:
    return f"{s.strip()!r}:{n:03d}" + "%s" % s.upper(), WORD(s) is not None

def backreference(s: str) -> bool:
    return re.match(r"(a*)\1", s) is not None  ### unsupported-regex

def computed_template(s: str) -> str:
    return s.format(1)  ### unsupported-format

def wide(s: str) -> bytes:
    return s.encode("utf-16")  ### unsupported-encoding

def unknown(s: str) -> str:
    return s.format_map({})  ### unsupported-method
--- Containers
from collections import Counter, defaultdict

def containers(xs: list[int], s: str) -> tuple[list[int], int, bool]:
    table = {c: i for i, c in enumerate(s)}
    return [*xs[::-2], len(table)], Counter(s)["a"], set(xs) <= {1, 2}

def unhashable() -> int:
    return len({[1]})  ### unsupported-key

def stepped(data: bytearray) -> None:
    data[::2] = b""  ### unsupported-subscript

def of_text(s: list[str]) -> bytes:
    return bytes(s)  ### unsupported-operand

def factory() -> int:
    return len(defaultdict(lambda: [0]))  ### unsupported-callable

def slice_in_place(xs: list[int]) -> None:
    xs[:1] += [1]  ### unsupported-operator
--- Iteration
import itertools

def folds(xs: list[int], ys: list[int]) -> tuple[int, list[int], bool]:
    pairs = zip(xs, ys)
    return sum(a * b for a, b in pairs), sorted(itertools.chain(xs, ys), key=lambda x: -x), any(10 // x for x in xs)

def twice(xs: list[int]) -> int:
    items = iter(xs)  ### unsupported-iterator
    return sum(items) + sum(items)

def unordered(xs: list[frozenset[int]]) -> int:
    return len(sorted(xs))  ### unsupported-ordering

def reads_late(xs: list[int]) -> int:
    k = 0
    for y in map(lambda x: x + k, xs):  ### unsupported-iteration
        k = y
    return k

def odd_target(xs: list[int]) -> int:
    return len([0 for xs[0] in range(2)])  ### unsupported-target

def interleaved(xs: list[int]) -> int:
    return sum(xs, xs.pop())  ### unsupported-evaluation-order
