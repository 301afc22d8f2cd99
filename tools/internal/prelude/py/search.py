"""Finding, stripping and padding, for str and bytes alike."""

from base import T, codes, holds, models
from chars import S, is_ascii_space, is_space, like
from ints import machine_index, octet
from seqs import clamped


# @ ensures result == (0 <= at <= len(s) - len(sub) and s[at : at + len(sub)] == sub)
def occurs(s: list[int], sub: list[int], at: int) -> bool:
    return 0 <= at <= len(s) - len(sub) and s[at : at + len(sub)] == sub


# @ requires lo >= 0 and hi <= len(s)
# @ ensures result == -1 or lo <= result <= hi - len(sub) and occurs(s, sub, result)
# @ ensures forall i in range(lo, result if result >= 0 else hi - len(sub) + 1) :: not occurs(s, sub, i)
# @ ensures len(sub) == 0 and lo <= hi ==> result == lo
# @ ensures len(sub) == 1 ==> forall i in range(lo, result if result >= 0 else hi) :: s[i] != sub[0]
# @ ensures len(sub) > 0 and result >= 0 ==> s[result] == sub[0]
def first_at(s: list[int], sub: list[int], lo: int, hi: int) -> int:
    """Returns where sub first lies within s[lo:hi], or -1."""
    for i in range(lo, hi - len(sub) + 1):
        # @ invariant forall k in range(lo, i) :: not occurs(s, sub, k)
        # @ invariant len(sub) == 0 ==> i == lo
        # @ invariant len(sub) == 1 ==> forall k in range(lo, i) :: s[k] != sub[0]
        if occurs(s, sub, i):
            return i
    return -1


# @ requires lo >= 0 and hi <= len(s)
# @ ensures result == -1 or lo <= result <= hi - len(sub) and occurs(s, sub, result)
# @ ensures forall i in range(max(lo, result + 1), hi - len(sub) + 1) :: not occurs(s, sub, i)
# @ ensures len(sub) == 0 and lo <= hi ==> result == hi
# @ ensures len(sub) == 1 ==> forall i in range(max(lo, result + 1), hi) :: s[i] != sub[0]
# @ ensures len(sub) > 0 and result >= 0 ==> s[result] == sub[0]
def last_at(s: list[int], sub: list[int], lo: int, hi: int) -> int:
    """Returns where sub last lies within s[lo:hi], or -1."""
    for i in range(hi - len(sub), lo - 1, -1):
        # @ invariant forall k in range(i + 1, hi - len(sub) + 1) :: not occurs(s, sub, k)
        # @ invariant len(sub) == 0 ==> i == hi
        # @ invariant len(sub) == 1 ==> forall k in range(i + 1, hi) :: s[k] != sub[0]
        if occurs(s, sub, i):
            return i
    return -1


# @ ensures result == (first_at(s, sub, 0, len(s)) >= 0)
# @ ensures len(sub) == 1 ==> result == holds(s, sub[0])
# @ ensures s == sub ==> result
def inside(s: list[int], sub: list[int]) -> bool:
    assert s != sub or occurs(s, sub, 0)
    return first_at(s, sub, 0, len(s)) >= 0


@models("str.__contains__")
def text_contains(s: S, sub: S, /) -> bool:
    return holds(codes(s), codes(sub)[0]) if len(sub) == 1 else inside(codes(s), codes(sub))


@models("bytes.__contains__")
@models("bytearray.__contains__")
def bytes_contains(s: bytes | bytearray, item: bytes | bytearray | int, /) -> bool:
    if isinstance(item, int):
        return holds(codes(bytes(s)), octet(item))
    return text_contains(bytes(s), bytes(item))


# @ trigger inside(s, sub), s[a:b]
# @ requires 0 <= a <= b <= len(s) and sub == s[a:b]
# @ ensures inside(s, sub)
def slice_is_inside(s: list[int], sub: list[int], a: int, b: int) -> None:
    assert occurs(s, sub, a)


# @ trigger inside(s[a:b], sub)
# @ requires 0 <= a <= b <= len(s) and inside(s[a:b], sub)
# @ ensures occurs(s, sub, a + first_at(s[a:b], sub, 0, b - a))
def inside_slice(s: list[int], a: int, b: int, sub: list[int]) -> None:
    pass


# @ trigger inside(a + b, sub)
# @ requires inside(a, sub) or inside(b, sub)
# @ ensures inside(a + b, sub)
def inside_either(a: list[int], b: list[int], sub: list[int]) -> None:
    if inside(a, sub):
        assert occurs(a + b, sub, first_at(a, sub, 0, len(a)))
    else:
        assert occurs(a + b, sub, len(a) + first_at(b, sub, 0, len(b)))


# @ trigger inside(s, sub), s[i], s[j]
# @ requires len(sub) == 2 and 0 <= i and j == i + 1 and j < len(s) and s[i] == sub[0] and s[j] == sub[1]
# @ ensures inside(s, sub)
def rare_pair_is_inside(s: list[int], sub: list[int], i: int, j: int) -> None:
    assert occurs(s, sub, i)


# @ ensures a + [x] + b == a + ([x] + b)
def regrouped(a: list[T], x: T, b: list[T]) -> None:
    pass


def window_start(start: int | None, size: int) -> int:
    """Unlike the bound of a slice, the start of a search may lie past the end."""
    if start is None:
        return 0
    return max(start + size, 0) if start < 0 else start


def window_end(end: int | None, size: int) -> int:
    return size if end is None else clamped(end, size)


def found(at: int) -> int:
    if at < 0:
        raise ValueError
    return at


@models("str.find")
@models("bytes.find")
def text_find(s: S, sub: S, start: int | None = None, end: int | None = None, /) -> int:
    return first_at(codes(s), codes(sub), window_start(start, len(s)), window_end(end, len(s)))


@models("str.rfind")
@models("bytes.rfind")
def text_rfind(s: S, sub: S, start: int | None = None, end: int | None = None, /) -> int:
    return last_at(codes(s), codes(sub), window_start(start, len(s)), window_end(end, len(s)))


@models("str.index")
@models("bytes.index")
def text_index(s: S, sub: S, start: int | None = None, end: int | None = None, /) -> int:
    return found(text_find(s, sub, start, end))


@models("str.rindex")
@models("bytes.rindex")
def text_rindex(s: S, sub: S, start: int | None = None, end: int | None = None, /) -> int:
    return found(text_rfind(s, sub, start, end))


@models("str.startswith")
@models("bytes.startswith")
def text_startswith(s: S, prefix: S, start: int | None = None, end: int | None = None, /) -> bool:
    at = window_start(start, len(s))
    return at + len(prefix) <= window_end(end, len(s)) and occurs(codes(s), codes(prefix), at)


@models("str.endswith")
@models("bytes.endswith")
def text_endswith(s: S, suffix: S, start: int | None = None, end: int | None = None, /) -> bool:
    at = window_end(end, len(s)) - len(suffix)
    return window_start(start, len(s)) <= at and occurs(codes(s), codes(suffix), at)


@models("str.removeprefix")
@models("bytes.removeprefix")
def text_removeprefix(s: S, prefix: S, /) -> S:
    return s[len(prefix) :] if text_startswith(s, prefix) else s


@models("str.removesuffix")
@models("bytes.removesuffix")
def text_removesuffix(s: S, suffix: S, /) -> S:
    return s[: len(s) - len(suffix)] if text_endswith(s, suffix) else s


def separator(sep: S) -> S:
    if len(sep) == 0:
        raise ValueError
    return sep


@models("str.partition")
@models("bytes.partition")
def text_partition(s: S, sep: S, /) -> tuple[S, S, S]:
    at = text_find(s, separator(sep))
    return (s, s[:0], s[:0]) if at < 0 else (s[:at], sep, s[at + len(sep) :])


@models("str.rpartition")
@models("bytes.rpartition")
def text_rpartition(s: S, sep: S, /) -> tuple[S, S, S]:
    at = text_rfind(s, separator(sep))
    return (s[:0], s[:0], s) if at < 0 else (s[:at], sep, s[at + len(sep) :])


GIVEN = 0
UNICODE_SPACE = 1
ASCII_SPACE = 2


def blank(c: int, kind: int, given: list[int]) -> bool:
    """Returns whether c is one of the given characters, or else a kind of space."""
    if kind == GIVEN:
        return holds(given, c)
    return is_space(c) if kind == UNICODE_SPACE else is_ascii_space(c)


def blank_kind(s: S, chars: S | None) -> int:
    if chars is not None:
        return GIVEN
    return UNICODE_SPACE if isinstance(s, str) else ASCII_SPACE


def given_codes(s: S, chars: S | None) -> list[int]:
    return codes(s[:0] if chars is None else chars)


# @ requires 0 <= lo <= len(s)
# @ ensures lo <= result <= len(s) and forall i in range(lo, result) :: blank(s[i], kind, given)
# @ ensures result < len(s) ==> not blank(s[result], kind, given)
def past_blanks(s: list[int], lo: int, kind: int, given: list[int]) -> int:
    for i in range(lo, len(s)):
        # @ invariant forall k in range(lo, i) :: blank(s[k], kind, given)
        if not blank(s[i], kind, given):
            return i
    return len(s)


# @ requires 0 <= lo <= len(s)
# @ ensures lo <= result <= len(s) and forall i in range(result, len(s)) :: blank(s[i], kind, given)
# @ ensures result > lo ==> not blank(s[result - 1], kind, given)
def before_blanks(s: list[int], lo: int, kind: int, given: list[int]) -> int:
    for i in range(len(s), lo, -1):
        # @ invariant forall k in range(i, len(s)) :: blank(s[k], kind, given)
        if not blank(s[i - 1], kind, given):
            return i
    return lo


@models("str.lstrip")
@models("bytes.lstrip")
def text_lstrip(s: S, chars: S | None = None, /) -> S:
    return s[past_blanks(codes(s), 0, blank_kind(s, chars), given_codes(s, chars)) :]


@models("str.rstrip")
@models("bytes.rstrip")
def text_rstrip(s: S, chars: S | None = None, /) -> S:
    return s[: before_blanks(codes(s), 0, blank_kind(s, chars), given_codes(s, chars))]


@models("str.strip")
@models("bytes.strip")
def text_strip(s: S, chars: S | None = None, /) -> S:
    kind, given = blank_kind(s, chars), given_codes(s, chars)
    lo = past_blanks(codes(s), 0, kind, given)
    return s[lo : before_blanks(codes(s), lo, kind, given)]


# @ ensures len(result) == max(n, 0) and forall x in result :: x == c
def run_of(c: int, n: int) -> list[int]:
    return [c for _ in range(n)]


def padding(s: S, fill: int, n: int) -> S:
    return like(s, run_of(fill, n))


def room(s: S, width: int) -> int:
    return max(machine_index(width) - len(s), 0)


def fill_code(fill: S) -> int:
    if len(fill) != 1:
        raise TypeError
    return codes(fill)[0]


def justified(s: S, width: int, fill: S, shares: int) -> S:
    """Puts none of the padding before s, half or all, for 0, 1 or 2 shares."""
    n = room(s, width)
    c = fill_code(fill)
    left = (n + width % 2) // 2 if shares == 1 else n if shares == 2 else 0
    return padding(s, c, left) + s + padding(s, c, n - left)


@models("str.ljust")
def str_ljust(s: str, width: int, fill: str = " ", /) -> str:
    return justified(s, width, fill, 0)


@models("str.center")
def str_center(s: str, width: int, fill: str = " ", /) -> str:
    return justified(s, width, fill, 1)


@models("str.rjust")
def str_rjust(s: str, width: int, fill: str = " ", /) -> str:
    return justified(s, width, fill, 2)


@models("bytes.ljust")
def bytes_ljust(s: bytes, width: int, fill: bytes = b" ", /) -> bytes:
    return justified(s, width, fill, 0)


@models("bytes.center")
def bytes_center(s: bytes, width: int, fill: bytes = b" ", /) -> bytes:
    return justified(s, width, fill, 1)


@models("bytes.rjust")
def bytes_rjust(s: bytes, width: int, fill: bytes = b" ", /) -> bytes:
    return justified(s, width, fill, 2)


@models("str.zfill")
@models("bytes.zfill")
def text_zfill(s: S, width: int, /) -> S:
    fill = padding(s, 48, room(s, width))
    return s[:1] + fill + s[1:] if len(s) > 0 and codes(s)[0] in (43, 45) else fill + s
