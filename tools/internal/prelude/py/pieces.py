"""Joining, splitting, counting and replacing, for str and bytes alike."""

from collections.abc import Iterable

from base import codes, models
from chars import S, c_int, like
from folds import occurrences
from ints import machine_index
from search import (
    blank,
    blank_kind,
    first_at,
    inside,
    last_at,
    occurs,
    padding,
    past_blanks,
    separator,
    text_contains,
    window_end,
    window_start,
)
from seqs import mirrored

# @ from base import holds
# @ from folds import occurrences_to, total, total_to
# @ from search import regrouped


# @ requires 0 <= n <= len(parts)
# @ ensures n == 0 ==> len(result) == 0
# @ ensures n == 1 ==> result == parts[0]
# @ decreases n
def joined_to(sep: S, parts: list[S], n: int) -> S:
    if n <= 1:
        return sep[:0] if n == 0 else parts[0]
    return joined_to(sep, parts, n - 1) + sep + parts[n - 1]


# @ requires 0 < n <= len(parts)
# @ ensures len(joined_to(sep, parts, n)) >= max(len(parts[0]), len(parts[n - 1]))
# @ ensures len(sep) > 0 ==> len(joined_to(sep, parts, n)) >= n - 1
# @ ensures forall i in range(len(parts[0])) :: codes(joined_to(sep, parts, n))[i] == codes(parts[0])[i]
# @ decreases n
def join_starts(sep: S, parts: list[S], n: int) -> None:
    if n > 1:
        join_starts(sep, parts, n - 1)


# @ ensures result == joined_to(sep, parts, len(parts))
# @ ensures len(parts) == 2 ==> result == parts[0] + sep + parts[1]
# @ ensures len(parts) == 3 ==> result == parts[0] + sep + parts[1] + sep + parts[2]
# @ ensures len(parts) > 1 ==> result == joined_to(sep, parts, len(parts) - 1) + sep + parts[-1]
def joined(sep: S, parts: list[S]) -> S:
    out = sep[:0]
    for i in range(len(parts)):
        # @ invariant out == joined_to(sep, parts, i)
        out = parts[0] if i == 0 else out + sep + parts[i]
    return out


@models("str.join")
@models("bytes.join")
def text_join(sep: S, parts: Iterable[S], /) -> S:
    return joined(sep, list(parts))


# @ requires 0 <= n <= min(len(s), len(t)) and forall i in range(n) :: s[i] == t[i]
# @ ensures joined_to(sep, s, n) == joined_to(sep, t, n)
# @ decreases n
def parts_join_alike(sep: S, s: list[S], t: list[S], n: int) -> None:
    if n > 1:
        parts_join_alike(sep, s, t, n - 1)


# @ requires 0 < n <= len(parts)
# @ ensures joined_to(sep, [first] + parts, n + 1) == first + sep + joined_to(sep, parts, n)
# @ decreases n
def join_from_the_left(sep: S, first: S, parts: list[S], n: int) -> None:
    if n > 1:
        join_from_the_left(sep, first, parts, n - 1)


# @ ensures len(parts) == 0 ==> result
def are_parts(s: list[int], parts: list[S]) -> bool:
    """Returns whether each part is inside s. Only lemmas tell a prover what that implies."""
    return all(inside(s, codes(part)) for part in parts)


def next_cut(s: S, sep: S, limit: int) -> int:
    return -1 if limit == 0 else first_at(codes(s), codes(sep), 0, len(s))


# @ requires len(sep) > 0
# @ ensures 1 <= len(result) <= len(s) + 1 and (limit >= 0 ==> len(result) <= limit + 1)
# @ decreases len(s)
def pieces_of(s: S, sep: S, limit: int) -> list[S]:
    """Cuts s at each sep, from the left; no more than limit times, if that is not negative."""
    at = next_cut(s, sep, limit)
    return [s] if at < 0 else [s[:at]] + pieces_of(s[at + len(sep) :], sep, limit - 1)


# @ requires occurs(codes(s), codes(sep), at)
# @ ensures s[:at] + sep + s[at + len(sep) :] == s
def cut_tiles(s: S, sep: S, at: int) -> None:
    pass


# @ requires len(sep) > 0
# @ ensures joined(sep, pieces_of(s, sep, limit)) == s
# @ decreases len(s)
def pieces_tile(s: S, sep: S, limit: int) -> None:
    at = next_cut(s, sep, limit)
    if at >= 0:
        rest = pieces_of(s[at + len(sep) :], sep, limit - 1)
        cut_tiles(s, sep, at)
        join_from_the_left(sep, s[:at], rest, len(rest))
        pieces_tile(s[at + len(sep) :], sep, limit - 1)


# @ requires len(sep) > 0 and 0 <= k < len(pieces_of(s, sep, limit))
# @ ensures k == limit or not inside(codes(pieces_of(s, sep, limit)[k]), codes(sep))
# @ ensures inside(codes(s), codes(pieces_of(s, sep, limit)[k]))
# @ decreases len(s)
def piece_is_clean(s: S, sep: S, limit: int, k: int) -> None:
    if k > 0:
        piece_is_clean(s[next_cut(s, sep, limit) + len(sep) :], sep, limit - 1, k - 1)


# @ requires len(sep) > 0 and 0 <= n <= len(parts) and parts == pieces_of(s, sep, limit)
# @ ensures forall k in range(n) :: k == limit or not inside(codes(parts[k]), codes(sep))
# @ ensures forall k in range(n) :: inside(codes(s), codes(parts[k]))
# @ decreases n
def pieces_are_clean(s: S, sep: S, limit: int, parts: list[S], n: int) -> None:
    if n > 0:
        pieces_are_clean(s, sep, limit, parts, n - 1)
        piece_is_clean(s, sep, limit, n - 1)


# @ requires len(sep) == 1 and at == first_at(codes(s), codes(sep), 0, len(s)) >= 0
# @ ensures occurrences(codes(s), codes(sep)[0]) == 1 + occurrences(codes(s[at + 1 :]), codes(sep)[0])
def cut_counts_one(s: S, sep: S, at: int) -> None:
    assert occurrences(codes(s[:at]), codes(sep)[0]) == 0


# @ requires len(sep) == 1 and len(pieces_of(s, sep, limit)) != limit + 1
# @ ensures len(pieces_of(s, sep, limit)) == occurrences(codes(s), codes(sep)[0]) + 1
# @ decreases len(s)
def pieces_are_counted(s: S, sep: S, limit: int) -> None:
    at = next_cut(s, sep, limit)
    if at >= 0:
        cut_counts_one(s, sep, at)
        pieces_are_counted(s[at + 1 :], sep, limit - 1)


# @ requires len(sep) > 0
# @ ensures result == pieces_of(s, sep, limit)
def cut_up(s: S, sep: S, limit: int) -> list[S]:
    out: list[S] = []
    rest, left = s, limit
    while (at := next_cut(rest, sep, left)) >= 0:
        # @ invariant out + pieces_of(rest, sep, left) == pieces_of(s, sep, limit)
        # @ decreases len(rest)
        # @ proof regrouped(out, rest[:at], pieces_of(rest[at + len(sep) :], sep, left - 1))
        out.append(rest[:at])
        rest, left = rest[at + len(sep) :], left - 1
    return out + [rest]


# @ requires len(sep) > 0
# @ ensures 1 <= len(result) <= len(s) + 1 and (limit >= 0 ==> len(result) <= limit + 1)
# @ ensures (len(result) > 1) == (limit != 0 and inside(codes(s), codes(sep)))
# @ ensures len(result) > 1 ==> result[0] == s[: first_at(codes(s), codes(sep), 0, len(s))]
# @ ensures forall k in range(len(result)) :: k == limit or not text_contains(result[k], sep)
# @ ensures are_parts(codes(s), result)
# @ ensures len(sep) == 1 and len(result) != limit + 1 ==> (
# @     len(result) == occurrences(codes(s), codes(sep)[0]) + 1
# @ )
# @ ensures joined(sep, result) == s
def split_at(s: S, sep: S, limit: int) -> list[S]:
    parts = cut_up(s, sep, limit)
    if len(sep) == 1 and len(parts) != limit + 1:
        # @ proof pieces_are_counted(s, sep, limit)
        pass
    # @ proof pieces_are_clean(s, sep, limit, parts, len(parts))
    # @ proof pieces_tile(s, sep, limit)
    return parts


# @ requires len(sep) == 1 and 0 < m <= len(s) and 0 < n <= len(t)
# @ requires forall part in s :: not holds(codes(part), codes(sep)[0])
# @ requires forall part in t :: not holds(codes(part), codes(sep)[0])
# @ requires joined_to(sep, s, m) == joined_to(sep, t, n)
# @ ensures m == n and forall i in range(n) :: s[i] == t[i]
# @ decreases n
def parts_are_unique(sep: S, s: list[S], m: int, t: list[S], n: int) -> None:
    if m > 1 and n > 1:
        parts_are_unique(sep, s, m - 1, t, n - 1)


# @ trigger split_at(s, sep, limit), joined(sep, parts)
# @ requires len(sep) == 1 and limit < 0 and len(parts) > 0 and s == joined(sep, parts)
# @ requires forall part in parts :: not holds(codes(part), codes(sep)[0])
# @ ensures split_at(s, sep, limit) == parts
def split_undoes_join(s: S, sep: S, limit: int, parts: list[S]) -> None:
    pieces = split_at(s, sep, limit)
    parts_are_unique(sep, pieces, len(pieces), parts, len(parts))


# @ requires 0 <= lo <= len(s)
# @ ensures lo <= result <= len(s) and forall i in range(lo, result) :: not blank(s[i], kind, [])
# @ ensures result < len(s) ==> blank(s[result], kind, [])
def past_word(s: list[int], lo: int, kind: int) -> int:
    for i in range(lo, len(s)):
        # @ invariant forall k in range(lo, i) :: not blank(s[k], kind, [])
        if blank(s[i], kind, []):
            return i
    return len(s)


# @ ensures len(result) <= len(s) and (limit >= 0 ==> len(result) <= limit + 1)
# @ ensures (len(result) == 0) == forall c in codes(s) :: blank(c, kind, [])
# @ ensures are_parts(codes(s), result) and forall word in result :: len(word) > 0
# @ ensures forall k in range(len(result)), c in codes(result[k]) :: k == limit or not blank(c, kind, [])
# @ ensures len(s) > 0 and (forall c in codes(s) :: not blank(c, kind, [])) ==> (
# @     len(result) == 1 and result[0] == s
# @ )
def split_words(s: S, kind: int, limit: int) -> list[S]:
    if 0 < past_word(codes(s), 0, kind) == len(s):
        return [s]
    out: list[S] = []
    start = past_blanks(codes(s), 0, kind, [])
    while start < len(s):
        # @ invariant len(out) <= start <= len(s)
        # @ invariant start < len(s) ==> not blank(codes(s)[start], kind, [])
        # @ invariant limit >= 0 ==> len(out) <= (limit if start < len(s) else limit + 1)
        # @ invariant (len(out) == 0) == (start == past_blanks(codes(s), 0, kind, []))
        # @ invariant start >= past_blanks(codes(s), 0, kind, [])
        # @ invariant forall word in out :: len(word) > 0 and inside(codes(s), codes(word))
        # @ invariant forall k in range(len(out)), c in codes(out[k]) :: k == limit or not blank(c, kind, [])
        # @ decreases len(s) - start
        end = len(s) if len(out) == limit else past_word(codes(s), start, kind)
        out.append(s[start:end])
        start = past_blanks(codes(s), end, kind, [])
    return out


@models("str.split")
@models("bytes.split")
def text_split(s: S, /, sep: S | None = None, maxsplit: int = -1) -> list[S]:
    limit = machine_index(maxsplit)
    if sep is None:
        return split_words(s, blank_kind(s, None), limit)
    return split_at(s, separator(sep), limit)


def backwards(s: S) -> S:
    return like(s, mirrored(codes(s)))


@models("str.rsplit")
@models("bytes.rsplit")
def text_rsplit(s: S, /, sep: S | None = None, maxsplit: int = -1) -> list[S]:
    if sep is not None and maxsplit == 1:
        at = last_at(codes(s), codes(separator(sep)), 0, len(s))
        return [s] if at < 0 else [s[:at], s[at + len(sep) :]]
    if maxsplit < 0 and (sep is None or len(sep) == 1):
        return text_split(s, sep, maxsplit)
    parts = text_split(backwards(s), None if sep is None else backwards(sep), maxsplit)
    return [backwards(part) for part in reversed(parts)]


def ends_line(c: int, wide: bool) -> bool:
    return c in (10, 13) or wide and c in (11, 12, 28, 29, 30, 0x85, 0x2028, 0x2029)


# @ ensures len(result) <= len(s) and (len(result) == 0) == (len(s) == 0)
# @ ensures are_parts(codes(s), result)
# @ ensures not keep ==> forall line in result, c in codes(line) :: not ends_line(c, wide)
def split_lines(s: S, wide: bool, keep: bool) -> list[S]:
    points = codes(s)
    out: list[S] = []
    start = i = 0
    while start < len(s):
        # @ invariant len(out) <= start <= i <= len(s) and (len(out) == 0) == (start == 0)
        # @ invariant forall k in range(start, i) :: not ends_line(points[k], wide)
        # @ invariant forall line in out :: inside(codes(s), codes(line))
        # @ invariant not keep ==> forall line in out, c in codes(line) :: not ends_line(c, wide)
        # @ decreases len(s) - start, len(s) - i
        if i < len(s) and not ends_line(points[i], wide):
            i += 1
        else:
            end = (
                i + 2
                if i + 1 < len(s) and points[i] == 13 and points[i + 1] == 10
                else min(i + 1, len(s))
            )
            out.append(s[start : end if keep else i])
            start = i = end
    return out


@models("str.splitlines")
@models("bytes.splitlines")
def text_splitlines(s: S, /, keepends: bool = False) -> list[S]:
    return split_lines(s, isinstance(s, str), keepends)


@models("str.count")
@models("bytes.count")
def text_count(s: S, sub: S, start: int | None = None, end: int | None = None, /) -> int:
    lo, hi = window_start(start, len(s)), window_end(end, len(s))
    if len(sub) == 0:
        return max(hi - lo + 1, 0)
    if len(sub) == 1:
        return occurrences(codes(s[lo:hi]), codes(sub)[0])
    return len(split_at(s[lo:hi], sub, -1)) - 1


# @ requires len(before) > 0 and limit != 0 and inside(s, before)
# @ ensures len(after) <= len(before) ==> len(result) <= len(s)
# @ ensures len(after) < len(before) ==> len(result) < len(s)
# @ ensures len(after) >= len(before) ==> len(result) >= len(s)
# @ ensures len(s) > 0 and len(after) > 0 ==> len(result) > 0
# @ ensures forall c in result :: holds(after, c) or holds(s, c) and not (
# @     limit < 0 and len(before) == 1 and c == before[0]
# @ )
# @ ensures forall c in s :: holds(before, c) or holds(result, c)
# @ ensures limit < 0 and len(before) == 1 ==> (
# @     len(result) == len(s) + occurrences(s, before[0]) * (len(after) - 1)
# @ )
def replaced(s: list[int], before: list[int], after: list[int], limit: int) -> list[int]:
    out: list[int] = []
    i = done = 0
    while i < len(s):
        # @ invariant 0 <= i <= len(s) and done >= 0
        # @ invariant len(after) <= len(before) ==> len(out) <= i
        # @ invariant len(after) < len(before) and done > 0 ==> len(out) < i
        # @ invariant done == 0 ==> i <= first_at(s, before, 0, len(s))
        # @ invariant len(after) >= len(before) ==> len(out) >= i
        # @ invariant i > 0 and len(after) > 0 ==> len(out) > 0
        # @ invariant forall c in out :: holds(after, c) or holds(s, c) and not (
        # @     limit < 0 and len(before) == 1 and c == before[0]
        # @ )
        # @ invariant forall k in range(i) :: holds(before, s[k]) or holds(out, s[k])
        # @ invariant limit < 0 and len(before) == 1 ==> done == occurrences_to(s, before[0], i)
        # @ invariant len(before) == 1 ==> len(out) == i + done * (len(after) - 1)
        # @ decreases len(s) - i
        if done != limit and occurs(s, before, i):
            out = out + after
            i += len(before)
            done += 1
        else:
            out.append(s[i])
            i += 1
    return out


@models("str.replace")
@models("bytes.replace")
def text_replace(s: S, before: S, after: S, count: int = -1, /) -> S:
    limit = machine_index(count)
    if len(before) == 1 and len(after) == 1 and limit < 0:
        x, y = codes(before)[0], codes(after)[0]
        return like(s, [y if c == x else c for c in codes(s)])
    if limit == 0 or before == after or not text_contains(s, before):
        return s
    if len(before) > 0:
        return like(s, replaced(codes(s), codes(before), codes(after), limit))
    gaps = len(s) + 1 if limit < 0 else min(limit, len(s) + 1)
    return joined(s[:0], [after + s[i : i + 1] for i in range(gaps)]) + s[gaps:]


@models("str.expandtabs")
def str_expandtabs(s: str, /, tabsize: int = 8) -> str:
    return expanded(s, c_int(tabsize))


# @ ensures "\t" not in result
def expanded(s: str, size: int) -> str:
    out, column = "", 0
    for c in s:
        # @ invariant "\t" not in out
        part = c if c != "\t" else padding(s, 32, size - column % size if size > 0 else 0)
        out += part
        column = 0 if c in "\r\n" else column + len(part)
    return out


def translated(image: int | str | None) -> str:
    if image is None:
        return ""
    if isinstance(image, str):
        return image
    if not 0 <= image <= 0x10FFFF:
        raise ValueError
    return chr(image)


@models("str.translate")
def str_translate(s: str, table: dict[int, int | str | None], /) -> str:
    return joined("", [translated(table[c]) if c in table else chr(c) for c in codes(s)])


@models("str.maketrans")
def str_maketrans_of(table: dict[str, str], /) -> dict[int, str]:
    if any(len(key) != 1 for key in table):
        raise ValueError
    return {ord(key): image for key, image in table.items()}


@models("str.maketrans")
def str_maketrans(before: str, after: str, /) -> dict[int, int]:
    if len(before) != len(after):
        raise ValueError
    return dict(zip(codes(before), codes(after), strict=False))


@models("str.maketrans")
def str_maketrans_deleting(before: str, after: str, deleted: str, /) -> dict[int, int | None]:
    if len(before) != len(after):
        raise ValueError
    keys = codes(before + deleted)
    return {keys[i]: codes(after)[i] if i < len(after) else None for i in range(len(keys))}


# @ trigger joined(sep, s), joined(sep, t)
# @ requires len(s) <= len(t) <= len(s) + 1 and forall i in range(len(s)) :: s[i] == t[i]
# @ ensures joined(sep, s) == joined_to(sep, t, len(s))
def join_extends(sep: S, s: list[S], t: list[S]) -> None:
    parts_join_alike(sep, s, t, len(s))


# @ trigger joined(sep, parts)
# @ requires len(parts) > 0
# @ ensures len(joined(sep, parts)) >= len(parts[0])
# @ ensures len(sep) > 0 ==> len(joined(sep, parts)) >= len(parts) - 1
# @ ensures forall i in range(len(parts[0])) :: codes(joined(sep, parts))[i] == codes(parts[0])[i]
def join_starts_with_first(sep: S, parts: list[S]) -> None:
    join_starts(sep, parts, len(parts))


# @ requires 0 <= n <= len(parts)
# @ ensures holds(codes(joined_to(sep, parts, n)), c) == (
# @     n > 1 and holds(codes(sep), c) or exists k in range(n) :: holds(codes(parts[k]), c)
# @ )
# @ decreases n
def parts_hold(sep: S, parts: list[S], n: int, c: int) -> None:
    if n > 1:
        parts_hold(sep, parts, n - 1, c)


# @ trigger holds(codes(joined(sep, parts)), c)
# @ ensures holds(codes(joined(sep, parts)), c) == (
# @     len(parts) > 1 and holds(codes(sep), c) or exists part in parts :: holds(codes(part), c)
# @ )
def join_holds(sep: S, parts: list[S], c: int) -> None:
    parts_hold(sep, parts, len(parts), c)


# @ trigger codes(joined(sep, parts))[i]
# @ requires 0 <= i < len(joined(sep, parts))
# @ ensures holds(codes(joined(sep, parts)), codes(joined(sep, parts))[i])
def join_holds_its_own(sep: S, parts: list[S], i: int) -> None:
    pass


# @ requires 0 < n <= len(parts) == len(sizes) and forall i in range(n) :: sizes[i] == len(parts[i])
# @ ensures len(joined_to(sep, parts, n)) == total_to(sizes, n) + (n - 1) * len(sep)
# @ decreases n
def parts_are_measured(sep: S, parts: list[S], sizes: list[int], n: int) -> None:
    if n > 1:
        parts_are_measured(sep, parts, sizes, n - 1)


# @ trigger joined(sep, parts), total(sizes)
# @ requires 0 < len(parts) == len(sizes) and forall i in range(len(parts)) :: sizes[i] == len(parts[i])
# @ ensures len(joined(sep, parts)) == total(sizes) + (len(parts) - 1) * len(sep)
def join_length_is_total(sep: S, parts: list[S], sizes: list[int]) -> None:
    parts_are_measured(sep, parts, sizes, len(parts))


# @ requires 0 < n <= len(parts) and forall part in parts :: len(part) == len(parts[0])
# @ ensures len(joined_to(sep, parts, n)) == n * len(parts[0]) + (n - 1) * len(sep)
# @ decreases n
def even_parts_are_measured(sep: S, parts: list[S], n: int) -> None:
    if n > 1:
        even_parts_are_measured(sep, parts, n - 1)


# @ trigger joined(sep, parts)
# @ requires len(parts) > 0 and forall part in parts :: len(part) == len(parts[0])
# @ ensures len(joined(sep, parts)) == len(parts) * len(parts[0]) + (len(parts) - 1) * len(sep)
def join_length_is_product(sep: S, parts: list[S]) -> None:
    even_parts_are_measured(sep, parts, len(parts))


# @ requires len(sep) == 0 and 0 <= n <= len(parts) and forall part in parts :: len(part) == 1
# @ ensures len(joined_to(sep, parts, n)) == n
# @ ensures forall i in range(n) :: codes(joined_to(sep, parts, n))[i] == codes(parts[i])[0]
# @ decreases n
def characters_line_up(sep: S, parts: list[S], n: int) -> None:
    if n > 1:
        characters_line_up(sep, parts, n - 1)


# @ trigger joined(sep, parts)
# @ requires len(sep) == 0 and forall part in parts :: len(part) == 1
# @ ensures len(joined(sep, parts)) == len(parts)
# @ ensures forall i in range(len(parts)) :: codes(joined(sep, parts))[i] == codes(parts[i])[0]
def join_of_characters(sep: S, parts: list[S]) -> None:
    characters_line_up(sep, parts, len(parts))


# @ trigger are_parts(s, parts), inside(s, codes(parts[k]))
# @ requires are_parts(s, parts) and 0 <= k < len(parts)
# @ ensures inside(s, codes(parts[k]))
def part_is_inside(s: list[int], parts: list[S], k: int) -> None:
    pass


# @ trigger are_parts(s, parts), parts[k]
# @ requires are_parts(s, parts) and 0 <= k < len(parts)
# @ ensures len(parts[k]) <= len(s)
def part_is_no_longer(s: list[int], parts: list[S], k: int) -> None:
    pass


# @ trigger are_parts(s, parts), codes(parts[k])[i]
# @ requires are_parts(s, parts) and 0 <= k < len(parts) and 0 <= i < len(parts[k])
# @ ensures holds(s, codes(parts[k])[i])
def part_has_no_new_character(s: list[int], parts: list[S], k: int, i: int) -> None:
    assert s[first_at(s, codes(parts[k]), 0, len(s)) + i] == codes(parts[k])[i]


# @ requires len(sep) == 1 and 0 < n <= len(parts)
# @ requires forall part in parts :: len(part) > 0 and not holds(codes(part), codes(sep)[0])
# @ requires 0 <= i < len(joined_to(sep, parts, n))
# @ requires codes(joined_to(sep, parts, n))[i] == codes(sep)[0]
# @ ensures i + 1 < len(joined_to(sep, parts, n))
# @ ensures codes(joined_to(sep, parts, n))[i + 1] != codes(sep)[0]
# @ decreases n
def a_part_follows(sep: S, parts: list[S], n: int, i: int) -> None:
    if n > 1 and i < len(joined_to(sep, parts, n - 1)):
        a_part_follows(sep, parts, n - 1, i)


# @ trigger occurs(codes(joined(sep, parts)), sub, i)
# @ requires len(sep) == 1 and len(sub) > 1 and sub[0] == sub[1] == codes(sep)[0]
# @ requires forall part in parts :: len(part) > 0 and not holds(codes(part), codes(sep)[0])
# @ ensures not occurs(codes(joined(sep, parts)), sub, i)
def separators_stand_alone(sep: S, parts: list[S], sub: list[int], i: int) -> None:
    if occurs(codes(joined(sep, parts)), sub, i):
        a_part_follows(sep, parts, len(parts), i)
