--- Locals and control flow
def retyped(n: int) -> str:
    x = n % 5
    x = "ab" * x
    return x

def optional_best(xs: list[int]) -> int | None:
    best = None
    for x in xs:
        if best is None or x > best:
            best = x
    return best

def born_empty(words: list[str]) -> list[str]:
    stack = []
    for w in words:
        if stack and stack[-1].upper() == w.upper():
            stack.pop()
        else:
            stack.append(w)
    return stack

def widened(n: int) -> list[int | str | None]:
    xs = [n]
    xs.append("a")
    if n:
        xs[0] = None
    return xs

def maybe_unbound(n: int) -> int:
    for i in range(n % 3):
        last = i
    if n > 5:
        del i
    return last + i

def deleted(n: int) -> int:
    if n:
        del n
    return n

def rebound_parameter(xs: list[int], n: int | None) -> int:
    if n is None:
        n = 0
    if n > 2:
        xs = [n]
    while n > 10:
        n //= 2
    return n + len(xs)

def loop_else(xs: list[int]) -> int:
    total = 0
    for i in range(3):
        for x in xs:
            if x == i:
                break
            if x < 0:
                continue
            total += x
        else:
            if i == 1:
                break
            continue
        total = -total
    return total

def rebinds_what_it_walks(xs: list[int]) -> list[int]:
    ys = xs[:]
    for y in ys:
        ys = ys + [y]
    return ys

def grows_while_walking(xs: list[int]) -> list[int]:
    ys = xs[:]
    for y in ys:
        if y > 0 and len(ys) < 9:
            ys.append(y - 1)
    return ys

def range_bounds_are_read_once(a: int) -> int:
    a, total = a % 4, 0
    for i in range(a, a + 3):
        a += 10
        total += i
    return total

def targets_in_order(n: int) -> list[int]:
    xs, i = [0, 0], 0
    i, xs[i] = 1, n
    xs[0], xs[1] = xs
    xs[1], xs[0] = xs
    return xs

def swaps_lists(a: list[int], b: list[int]) -> tuple[list[int], list[int]]:
    a, b = b, a
    return a, b

def starred(xs: list[int], text: str) -> tuple[int, list[int], str, list[int]]:
    first, *middle, _ = xs
    [a, b] = text
    *rest, (c, d) = 1, 2, (a, b)
    return first, middle, d + c, rest

def unpacks_an_iterator(parts: list[str]) -> int:
    a, b = map(int, parts)
    return a - b

def walrus(xs: list[int], d: dict[int, int]) -> int:
    n = 1
    if (found := d.get(len(xs))) is not None and found > 0:
        return found
    return n + (n := len(xs)) + n

def operands_are_references(xs: list[int]) -> list[int]:
    ys = xs[:]
    ys.append(ys.pop() + len(ys))
    return ys + [ys.pop()]

def index_before_argument(rows: list[int], i: int, d: int) -> list[list[int]]:
    grid = [[r] for r in rows]
    grid[i].append(1 // d)
    return grid

def or_and(a: int | None, s: str, xs: list[int]) -> tuple[int, str | int, list[int] | bool]:
    return a or 7, s and len(s), xs and xs[0] > 0

def chain(xs: list[int], i: int) -> bool:
    return 0 <= i < len(xs) > xs[i] != 2

def union_operands(x: int | str | None, y: int | bool) -> int | str:
    return x * y if y < 9 else -x

def no_such_operator(xs: list[int], s: set[int], f: float, n: int) -> int:
    return len(xs - xs) if n == 0 else len(s + s) if n == 1 else f & 1

def checked(n: int, xs: list[int]) -> int:
    assert n > 0, xs[0]
    return n

def wrong_type(x: int) -> int:
    return x > 0  ### type-mismatch

def nests_for_ever(n: int) -> int:  ### unsupported-recursive-type
    x = []
    for _ in range(n):
        x = [x]
    return 0

def opens(path: str) -> None:
    with open(path):  ### unsupported-with
        pass

async def waits() -> None:  ### unsupported-async
    pass

def local_class() -> None:
    class C:  ### unsupported-local-class
        pass

def identity(a: int, b: int) -> bool:
    return a is b  ### unsupported-identity

def imaginary() -> None:
    1j  ### unsupported-complex

def dots() -> None:
    x = ...  ### unsupported-ellipsis

def escapes(xs: list[int]) -> int:
    any((last := x) > 0 for x in xs)
    return last  ### unsupported-walrus

def local_alias() -> None:
    type T = int  ### unsupported-statement
--- Match
from dataclasses import dataclass
from enum import Enum

@dataclass(frozen=True)
class Point:
    x: int
    y: int

class Op(Enum):
    ADD = "+"
    SUB = "-"

def shapes(v: int | str | None | bool | Point | list[int] | tuple[int, str]) -> int:
    match v:
        case None | True:
            return -1
        case 0 | "":
            return -2
        case int(n) if n > 2:
            return n
        case Point(0, y) | Point(x=y, y=0):
            return y
        case [first, *rest] if len(rest) > 1:
            return first + len(rest)
        case (a, str() as s):
            return a + len(s)
        case str():
            return len(v)
    return 0

def pair(op: Op, a: int, table: dict[str, int]) -> int:
    match op, table:
        case Op.ADD, {"a": n, **others}:
            return a + n + len(others)
        case Op.SUB, {}:
            return -a
        case _:
            return 0

def binds_even_if_the_guard_fails(n: int) -> int:
    m = -1
    match n:
        case m if m > 3:
            pass
    return m

def other_keys(table: dict[str, int]) -> int:
    match table:
        case {1: n}:  ### unsupported-pattern
            return n
    return 0
--- Functions
import functools
from typing import TypeVar, overload

T = TypeVar("T")
double = lambda x: x * 2  # noqa: E731

def signature(a: int, /, b: int = 2, *rest: int, c: int = 3) -> int:
    return a + 10 * b + 100 * c + sum(rest)

def calls(xs: list[int], d: int) -> int:
    pair = (1, 2)
    return signature(1, c=xs[0], b=1 // d) + signature(*pair, *xs) + double(d)

def late_binding(n: int) -> int:
    def add(x):
        return x + n
    scale = lambda k=2: add(1) * k  # noqa: E731
    first = scale()
    n += 5
    return first + scale(3) + sum(add(n) for n in range(3))

def nested_recursion(n: int) -> list[int]:
    seen = []
    def walk(k):
        if k > 0:
            seen.append(k)
            return walk(k // 2) + 1
        return 0
    walk(n)
    return seen

LIMIT = 3

def sees_the_global(n: int) -> int:
    LIMIT = n
    def inner():
        global LIMIT
        return LIMIT
    return inner() + LIMIT

def is_even(n: int):
    return True if n <= 0 else is_odd(n // 2)

def is_odd(n: int):
    return "no" if n <= 0 else is_even(n - 1)

def drain(xs: list[int], out: list[int]) -> None:
    if xs:
        n = len(out)
        drain(xs[1:], out)
        out.append(len(out) - n)

def first(xs: list[T], default: T) -> T:
    return xs[0] if xs else default

def generic(words: list[str]) -> str:
    return first(words, "none")

def half(x: float) -> float:
    return x / 2

def int_for_float(n: int) -> float:
    return half(n)

@functools.lru_cache(maxsize=None)
def cached(n: int) -> int:
    return n * n

@overload
def same(x: int) -> int: ...
def same(x: int) -> int:
    return x

@functools.cache
def cached_list(n: int) -> list[int]:  ### unsupported-cache
    return [n]

@functools.singledispatch  ### unsupported-decorator
def decorated(n: int) -> int:
    return n

def untyped(n):  ### missing-annotation
    return n

def keywords(**options: int) -> int:  ### unsupported-kwargs
    return 0

def too_many() -> int:
    return same(1, 2)  ### bad-call

def as_value() -> None:
    print = [same]  ### unsupported-function-value

def counter() -> int:
    n = 0
    def bump():
        nonlocal n
        n += 1
    bump()  ### unsupported-nonlocal
    return n

def too_early(flag: bool) -> int:
    def get():
        return n
    if flag:
        n = 1
    return get()  ### unsupported-capture

def default_reads_a_local(n: int) -> int:
    def get(k=n):  ### unsupported-default
        return k
    return get()

def lambda_arity() -> int:
    return (lambda *a: 0)(1)  ### unsupported-call

def one_of_two(flag: bool) -> int:
    f = abs
    if flag:
        f = same
    return f(1)  ### unsupported-name

Number = TypeVar("Number", int, float)

#@ verified
def doubled[T](x: T) -> T:
    return x + x  ### unsupported-type-variable

# @ ensures result == x
def each_constraint(x: Number) -> Number:  ### unsupported-constrained-type-variable
    return x
--- Generators
from collections.abc import Iterator

def evens(xs: list[int]) -> Iterator[int]:
    for x in xs:
        if x > 100:
            return
        if x % 2 == 0:
            yield x
    yield from range(2)

def consumes(xs: list[int]) -> int:
    total = sum(evens(xs))
    for x in evens(xs):
        total += x
    return total

def listens() -> Iterator[int]:
    x = yield 1  ### unsupported-yield

def keeps(xs: list[int]) -> int:
    return len([evens(xs)])  ### unsupported-iterator
--- Exceptions
import json

class Base(Exception):
    pass

class Coded(Base, ValueError):
    def __init__(self, code: int) -> None:
        super().__init__(f"code {10 // code}")
        self.code = code

RECOVERABLE = (KeyError, Coded)

def hierarchy(n: int) -> int:
    try:
        if n < 3:
            raise Coded(n)
        if n == 3:
            raise Base
        return {4: 4}[n]
    except RECOVERABLE as e:
        if n == 1:
            raise
        if n == 2:
            raise e
        if n == -1:
            raise TypeError(f"bad: {e}") from e
        return -1

def sees_partial_work(xs: list[int], d: int) -> int | str:
    state = "start"
    try:
        state = xs[0]
        state = None
        late = 1 // d
    except (IndexError, ZeroDivisionError):
        return late if d == 5 else "none" if state is None else state
    else:
        return xs[1]

def finally_on_every_exit(xs: list[int]) -> int | str:
    mark = 0
    for x in xs:
        try:
            if x == 0:
                continue
            if x == 1:
                break
            if x == 2:
                return mark
            1 // (x + 1)
        finally:
            mark = "left"
    return mark

def made_first(n: int) -> None:
    error = ValueError(1 // n)
    if n > 1:
        raise error

def looks_inside(n: int) -> int:
    try:
        return 1 // n
    except ZeroDivisionError as e:
        return len(e.args)  ### unsupported-exception-value

def picks_a_subclass() -> None:
    raise OSError(2, "gone")  ### unsupported-exception

def foreign(n: int) -> int:
    try:
        return n
    except json.JSONDecodeError:  ### unsupported-exception
        return 0
--- Logging
import logging
import warnings

log = logging.getLogger(__name__)

def logs(xs: list[int]) -> int:
    log.debug("first is %s", xs[0])
    return len(xs)

def warns(n: int) -> int:
    if n == 10**9:
        warnings.warn("large", DeprecationWarning, stacklevel=2)
    return n

def prints() -> None:
    print("hello")  ### unsupported-builtin

def configures() -> None:
    log.setLevel(0)  ### unsupported-library
--- Mutation
def through_alias() -> int:
    a = [1]
    b = a
    b[0] = 2  ### unsupported-alias
    return a[0]

def one_row_many_times() -> int:
    grid = (lambda row: [row for _ in range(2)])([0])
    grid[0][0] = 9  ### unsupported-alias
    return grid[1][0]

def sum_may_be_its_start(rows: list[list[int]], start: list[int]) -> None:
    sum(rows, start).append(1)  ### unsupported-alias

def sum_from_a_copy(rows: list[list[int]], start: list[int]) -> list[int]:
    return sum(rows, start[:]) + sum(rows, [])

def moves(source: list[int], target: list[int]) -> None:
    target.append(source.pop())

def extends_in_place(xs: list[int], table: dict[int, int]) -> None:
    xs += [len(xs)]
    table[0] += xs.pop()

def shrinks_what_it_walks(table: dict[int, int]) -> None:
    for key in table:
        del table[key]  ### unsupported-mutation-while-iterating

SIZES = {"small": 1}

def may_be_the_constant(table: dict[str, int]) -> int:
    table["small"] = 2  ### unsupported-constant-mutation
    return SIZES["small"]
