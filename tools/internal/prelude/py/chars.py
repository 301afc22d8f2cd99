"""Characters and their classes.

A character is its code point. ASCII is spelt out, and the rest is looked up in
the interpreter's tables, as one kind and one case: so that, for a prover, the
classes nest and exclude each other without its knowing the tables.
"""

import unicodedata
from typing import TypeVar

from base import codes, from_codes, intrinsic, models, native, python_minor

S = TypeVar("S", str, bytes)

DECIMAL = 1
DIGIT = 2
NUMERIC = 3
NUMERIC_LETTER = 4
LETTER = 5

LOWERCASE = 1
UPPERCASE = 2
TITLECASE = 3


@intrinsic
def like(s: S, points: list[int]) -> S:
    """Copy: to the type of s. The caller answers for the range of each element."""
    return bytes(points) if isinstance(s, bytes) else from_codes(points)


@models("ord")
def code_point(c: S, /) -> int:
    if len(c) != 1:
        raise TypeError
    return codes(c)[0]


def c_int(n: int) -> int:
    """Converts n as CPython does where it needs a C int."""
    if not -0x80000000 <= n <= 0x7FFFFFFF:
        raise OverflowError
    return n


@models("chr")
def character(n: int, /) -> str:
    if not 0 <= n <= 0x10FFFF:
        if python_minor() < 13:
            c_int(n)
        raise ValueError
    return from_codes([n])


@native("ucd.kind")
def table_kind(c: int) -> int:
    s = chr(c)
    tests = [s.isdecimal(), s.isdigit(), s.isnumeric() and not s.isalpha(), s.isnumeric()]
    return ([*tests, s.isalpha(), True].index(True) + 1) % 6


@native("ucd.case")
def table_case(c: int) -> int:
    s = chr(c)
    return ([s.islower(), s.isupper(), s.istitle(), True].index(True) + 1) % 4


@native("ucd.value")
def table_value(c: int) -> int:
    return unicodedata.decimal(chr(c), -1)


@native("ucd.printable")
def table_printable(c: int) -> bool:
    return chr(c).isprintable()


@native("ucd.start")
def table_name_start(c: int) -> bool:
    return chr(c).isidentifier()


@native("ucd.continue")
def table_name_continue(c: int) -> bool:
    return ("a" + chr(c)).isidentifier()


def is_ascii_space(c: int) -> bool:
    return 9 <= c <= 13 or c == 32


def is_space(c: int) -> bool:
    if c < 128:
        return 9 <= c <= 13 or 28 <= c <= 32
    return 0x2000 <= c <= 0x200A or c in (
        0x85,
        0xA0,
        0x1680,
        0x2028,
        0x2029,
        0x202F,
        0x205F,
        0x3000,
    )


def is_ascii_digit(c: int) -> bool:
    return 48 <= c <= 57


def is_ascii_upper(c: int) -> bool:
    return 65 <= c <= 90


def is_ascii_lower(c: int) -> bool:
    return 97 <= c <= 122


def is_ascii_letter(c: int) -> bool:
    return is_ascii_upper(c) or is_ascii_lower(c)


def wide_kind(c: int) -> int:
    return 0 if is_space(c) else table_kind(c)


def wide_case(c: int) -> int:
    return 0 if is_space(c) or DECIMAL <= table_kind(c) <= DIGIT else table_case(c)


def is_decimal(c: int) -> bool:
    return is_ascii_digit(c) if c < 128 else wide_kind(c) == DECIMAL


def is_digit(c: int) -> bool:
    return is_ascii_digit(c) if c < 128 else DECIMAL <= wide_kind(c) <= DIGIT


def is_numeric(c: int) -> bool:
    return is_ascii_digit(c) if c < 128 else DECIMAL <= wide_kind(c) <= NUMERIC_LETTER


def is_alpha(c: int) -> bool:
    return is_ascii_letter(c) if c < 128 else NUMERIC_LETTER <= wide_kind(c) <= LETTER


def is_alnum(c: int) -> bool:
    return is_ascii_letter(c) or is_ascii_digit(c) if c < 128 else DECIMAL <= wide_kind(c) <= LETTER


def is_word(c: int) -> bool:
    """Returns whether a regular expression takes c as part of a word."""
    return c == 95 or is_alnum(c)


def is_lower(c: int) -> bool:
    return is_ascii_lower(c) if c < 128 else wide_case(c) == LOWERCASE


def is_upper(c: int) -> bool:
    return is_ascii_upper(c) if c < 128 else wide_case(c) == UPPERCASE


def is_cased(c: int) -> bool:
    return is_ascii_letter(c) if c < 128 else LOWERCASE <= wide_case(c) <= TITLECASE


@models("str.isascii")
@models("bytes.isascii")
def text_isascii(s: S, /) -> bool:
    return all(c < 128 for c in codes(s))


@models("str.isspace")
def str_isspace(s: str, /) -> bool:
    return len(s) > 0 and all(is_space(c) for c in codes(s))


@models("str.isdecimal")
def str_isdecimal(s: str, /) -> bool:
    return len(s) > 0 and all(is_decimal(c) for c in codes(s))


@models("str.isdigit")
def str_isdigit(s: str, /) -> bool:
    return len(s) > 0 and all(is_digit(c) for c in codes(s))


@models("str.isnumeric")
def str_isnumeric(s: str, /) -> bool:
    return len(s) > 0 and all(is_numeric(c) for c in codes(s))


@models("str.isalpha")
def str_isalpha(s: str, /) -> bool:
    return len(s) > 0 and all(is_alpha(c) for c in codes(s))


@models("str.isalnum")
def str_isalnum(s: str, /) -> bool:
    return len(s) > 0 and all(is_alnum(c) for c in codes(s))


@models("str.islower")
def str_islower(s: str, /) -> bool:
    return any(is_lower(c) for c in codes(s)) and all(
        is_lower(c) or not is_cased(c) for c in codes(s)
    )


@models("str.isupper")
def str_isupper(s: str, /) -> bool:
    return any(is_upper(c) for c in codes(s)) and all(
        is_upper(c) or not is_cased(c) for c in codes(s)
    )


@models("str.istitle")
def str_istitle(s: str, /) -> bool:
    points = codes(s)
    return any(is_cased(c) for c in points) and all(
        not is_cased(points[i]) or is_lower(points[i]) == (i > 0 and is_cased(points[i - 1]))
        for i in range(len(points))
    )


@models("str.isprintable")
def str_isprintable(s: str, /) -> bool:
    return all(32 <= c < 127 if c < 128 else table_printable(c) for c in codes(s))


@models("str.isidentifier")
def str_isidentifier(s: str, /) -> bool:
    points = codes(s)
    if len(points) == 0:
        return False
    first = points[0]
    return (not is_ascii_digit(first) if first < 128 else table_name_start(first)) and all(
        is_word(c) if c < 128 else table_name_continue(c) for c in points
    )


@models("bytes.isspace")
def bytes_isspace(s: bytes, /) -> bool:
    return len(s) > 0 and all(is_ascii_space(c) for c in s)


@models("bytes.isdigit")
def bytes_isdigit(s: bytes, /) -> bool:
    return len(s) > 0 and all(is_ascii_digit(c) for c in s)


@models("bytes.isalpha")
def bytes_isalpha(s: bytes, /) -> bool:
    return len(s) > 0 and all(is_ascii_letter(c) for c in s)


@models("bytes.isalnum")
def bytes_isalnum(s: bytes, /) -> bool:
    return len(s) > 0 and all(is_ascii_letter(c) or is_ascii_digit(c) for c in s)


@models("bytes.islower")
def bytes_islower(s: bytes, /) -> bool:
    return any(is_ascii_lower(c) for c in s) and not any(is_ascii_upper(c) for c in s)


@models("bytes.isupper")
def bytes_isupper(s: bytes, /) -> bool:
    return any(is_ascii_upper(c) for c in s) and not any(is_ascii_lower(c) for c in s)
