"""The decorators of the prelude, and the operations that Python has no syntax for.

The body of an intrinsic is only what CPython runs. Admission replaces each
call with the IR operation that the docstring names.
"""

import sys
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")
K = TypeVar("K")
V = TypeVar("V")
W = TypeVar("W")
Text = TypeVar("Text", str, bytes)
# A type on which < is a strict weak order, among the values that are `orderable`.
C = TypeVar("C", bound=Any)
# A parameter of this type takes a bool too.
Index = int


def models(name: str) -> Callable[[F], F]:
    """Makes a definition the meaning of a built-in, such as "str.find"."""
    return lambda definition: definition


def native(name: str) -> Callable[[F], F]:
    """Makes a definition stand for a function of package native, opaque to provers."""
    return lambda definition: definition


def intrinsic(definition: F) -> F:
    """Marks a definition that admission lowers by name."""
    return definition


@intrinsic
def python_minor() -> int:
    """Const: 12 for Python 3.12."""
    return sys.version_info.minor


@intrinsic
def digit_limit() -> int:
    """Const: the most digits that int and str convert, or 0 for no limit."""
    return sys.get_int_max_str_digits()


@intrinsic
def exhausted() -> NoReturn:
    """Exhausted: the result would not fit any memory."""
    raise OverflowError


@intrinsic
def codes(s: Text) -> list[int]:
    """Copy: the code points of a string, or the bytes of a byte string."""
    return [ord(c) for c in s] if isinstance(s, str) else list(s)


@intrinsic
def from_codes(points: list[int]) -> str:
    """Copy: the caller answers for each being in range(0x110000)."""
    return "".join(map(chr, points))


@intrinsic
def from_octets(octets: list[int]) -> bytes:
    """Copy: the caller answers for each being in range(256)."""
    return bytes(octets)


@intrinsic
def identical(a: T, b: T) -> bool:
    """Eq: the same value of the same type, so 1 is not True and a NaN is itself."""
    return repr(a) == repr(b)


@intrinsic
def holds(xs: list[T], x: T) -> bool:
    """Contains: whether an element is `identical` to x."""
    return any(identical(y, x) for y in xs)


@intrinsic
def orderable(x: object) -> bool:
    """Whether x holds no NaN. It is the constant True for a type without floats."""
    if isinstance(x, (list, tuple)):
        return all(map(orderable, x))
    return x == x  # noqa: PLR0124


@intrinsic
def updated(xs: list[T], i: int, x: T) -> list[T]:
    """SetIndex: a copy of xs with x at i."""
    out = list(xs)
    out[i] = x
    return out


@intrinsic
def put(d: dict[K, V], key: K, value: V) -> dict[K, V]:
    """Put: a copy of d with value at key."""
    return {**d, key: value}


@intrinsic
def without(d: dict[K, V], key: K) -> dict[K, V]:
    """Remove: a copy of d that lacks key."""
    return {k: v for k, v in d.items() if k != key}
