"""Changing case.

ASCII is mapped one character at a time. For other text the interpreter's tables
give the result, which can be longer. It is passed through a test of the facts
that provers are told, so that they hold by construction. The test never fails:
if it did, comparison with CPython would show it.
"""

from base import codes, from_codes, from_octets, holds, models, native
from chars import is_ascii_letter, is_ascii_lower, is_ascii_upper

LOWER = 0
UPPER = 1
CASEFOLD = 2
SWAPCASE = 3
TITLE = 4
CAPITALIZE = 5


@native("str.recase")
def table_recased(s: str, how: int) -> str:
    return [s.lower, s.upper, s.casefold, s.swapcase, s.title, s.capitalize][how]()


@native("ucd.changes")
def table_changes(c: int, how: int) -> bool:
    return table_recased(chr(c), how) != chr(c)


def ascii_cased(c: int, upper: bool) -> int:
    if upper:
        return c - 32 if is_ascii_lower(c) else c
    return c + 32 if is_ascii_upper(c) else c


def ascii_recased(s: list[int], how: int) -> list[int]:
    return [
        ascii_cased(
            s[i],
            how == UPPER
            or (how == SWAPCASE and is_ascii_lower(s[i]))
            or (how == TITLE and (i == 0 or not is_ascii_letter(s[i - 1])))
            or (how == CAPITALIZE and i == 0),
        )
        for i in range(len(s))
    ]


def settled(c: int, how: int) -> bool:
    """Returns whether lower, upper or casefold leaves c as it is."""
    return ascii_cased(c, how == UPPER) == c if c < 128 else not table_changes(c, how)


def is_recasing(s: list[int], out: list[int], how: int) -> bool:
    return (
        len(s) <= len(out) <= 3 * len(s)
        and (how > CASEFOLD or all(settled(c, how) for c in out))
        and all(c >= 128 or is_ascii_letter(c) or holds(s, c) for c in out)
        and all(c >= 128 or is_ascii_letter(c) or holds(out, c) for c in s)
    )


# @ requires len(s) == len(out) and (how > CASEFOLD or forall c in out :: settled(c, how))
# @ requires forall i in range(len(s)) :: out[i] == s[i] or (
# @     is_ascii_letter(out[i]) and (is_ascii_letter(s[i]) or s[i] >= 128)
# @ )
# @ ensures is_recasing(s, out, how)
def only_letters_change(s: list[int], out: list[int], how: int) -> None:
    pass


# @ requires LOWER <= how <= CAPITALIZE
# @ ensures is_recasing(codes(s), codes(result), how)
# @ ensures (forall c in codes(s) :: c < 128 or how <= CASEFOLD and settled(c, how)) ==> (
# @     codes(result) == ascii_recased(codes(s), how)
# @ )
def recased(s: str, how: int) -> str:
    points = codes(s)
    if all(c < 128 or how <= CASEFOLD and settled(c, how) for c in points):
        # @ proof only_letters_change(points, ascii_recased(points, how), how)
        return from_codes(ascii_recased(points, how))
    out = table_recased(s, how)
    if is_recasing(points, codes(out), how):
        return out
    return from_codes([ascii_cased(c if c < 128 else 97, how == UPPER) for c in points])


@models("str.lower")
def str_lower(s: str, /) -> str:
    return recased(s, LOWER)


@models("str.upper")
def str_upper(s: str, /) -> str:
    return recased(s, UPPER)


@models("str.casefold")
def str_casefold(s: str, /) -> str:
    return recased(s, CASEFOLD)


@models("str.swapcase")
def str_swapcase(s: str, /) -> str:
    return recased(s, SWAPCASE)


@models("str.title")
def str_title(s: str, /) -> str:
    return recased(s, TITLE)


@models("str.capitalize")
def str_capitalize(s: str, /) -> str:
    return recased(s, CAPITALIZE)


@models("bytes.lower")
def bytes_lower(s: bytes, /) -> bytes:
    return from_octets(ascii_recased(codes(s), LOWER))


@models("bytes.upper")
def bytes_upper(s: bytes, /) -> bytes:
    return from_octets(ascii_recased(codes(s), UPPER))


@models("bytes.swapcase")
def bytes_swapcase(s: bytes, /) -> bytes:
    return from_octets(ascii_recased(codes(s), SWAPCASE))


@models("bytes.title")
def bytes_title(s: bytes, /) -> bytes:
    return from_octets(ascii_recased(codes(s), TITLE))


@models("bytes.capitalize")
def bytes_capitalize(s: bytes, /) -> bytes:
    return from_octets(ascii_recased(codes(s), CAPITALIZE))
