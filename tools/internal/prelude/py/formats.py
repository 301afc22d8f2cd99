"""The pieces from which admission builds f-strings, format and %.

Admission parses each format specification, so the arguments here are mostly
constants. An alignment is the code point of <, >, ^ or =.
"""

from base import codes, from_codes, models, native
from chars import S
from numerals import digits_of
from search import run_of


@native("str.repr")
def native_repr(s: str) -> str:
    return repr(s)


@native("str.escape")
def native_escaped(s: str) -> str:
    return s.encode("ascii", "backslashreplace").decode()


@native("str.bytes_repr")
def native_bytes_repr(data: bytes) -> str:
    return repr(data)[1:]


@native("int.format")
def native_int_format(n: int, spec: str) -> str:
    return format(n, spec)


@native("float.format")
def native_float_format(x: float, spec: str) -> str:
    return format(x, spec)


def aligned(head: str, body: str, fill: int, align: int, width: int) -> str:
    n = max(width - len(head) - len(body), 0)
    if align == 60:
        return head + body + from_codes(run_of(fill, n))
    if align == 61:
        return head + (from_codes(run_of(fill, n)) + body)
    if align == 62:
        return from_codes(run_of(fill, n)) + (head + body)
    return from_codes(run_of(fill, n // 2)) + (head + body) + from_codes(run_of(fill, n - n // 2))


def at_least(s: str, length: int) -> str:
    """Returns s, which is no shorter than length."""
    return s if len(s) >= length else from_codes(run_of(32, length))


@models("str.__repr__")
def str_repr(s: str, /) -> str:
    if all(32 <= c < 127 and c not in (39, 92) for c in codes(s)):
        return "'" + s + "'"
    return at_least(native_repr(s), len(s) + 2)


@models("bytes.__repr__")
def bytes_repr(data: bytes, /) -> str:
    return "b" + at_least(native_bytes_repr(data), len(data) + 2)


def bytearray_repr(data: bytes) -> str:
    """Unlike bytes, it escapes a single quote between double quotes too."""
    text = bytes_repr(data)
    return "bytearray(" + (text.replace("'", "\\'") if text[1] == '"' else text) + ")"


def percent_character(value: str | int) -> str:
    if isinstance(value, str):
        if len(value) != 1:
            raise TypeError
        return value
    if not 0 <= value <= 0x10FFFF:
        raise OverflowError
    return chr(value)


def escaped(s: str) -> str:
    """Returns what ascii() makes of a repr."""
    return s if s.isascii() else native_escaped(s)


# @ requires 0 <= n <= 0x7FFFFFFF
def computed_width(n: int) -> int:
    """A negative width or precision would be read as another option."""
    return n


def grouped_int(n: int, base: int, spec: str, width: int) -> str:
    digits = digits_of(n, base, False)
    return at_least(native_int_format(n, spec), max(width, len(digits)))


def formatted_float(x: float, spec: str, width: int) -> str:
    return at_least(native_float_format(x, spec), max(width, 1))


# @ requires 92 not in codes(repl)
def plain_replacement(repl: S) -> S:
    """A backslash in what re.sub inserts would be read as an escape."""
    return repl


@models("re.escape")
def re_escape(pattern: str) -> str:
    return "".join(["\\" + c if c in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else c for c in pattern])
