"""What comprehensions with a condition, or with several loops, are made of."""

from base import T, identical

# @ from base import holds
# @ from folds import total, total_to


# @ requires 0 <= n <= len(pairs)
# @ ensures len(result) <= n
# @ ensures forall i in result :: 0 <= i < n and pairs[i][0]
# @ ensures forall j in range(len(result)), k in range(j) :: result[k] < result[j]
# @ ensures forall i in range(result[0] if len(result) > 0 else n) :: not pairs[i][0]
# @ decreases n
def kept_places(pairs: list[tuple[bool, T]], n: int) -> list[int]:
    if n == 0:
        return []
    before = kept_places(pairs, n - 1)
    return before + [n - 1] if pairs[n - 1][0] else before


# @ requires 0 <= m <= n <= len(pairs)
# @ ensures len(kept_places(pairs, m)) <= len(kept_places(pairs, n))
# @ ensures forall j in range(len(kept_places(pairs, m))) :: (
# @     kept_places(pairs, m)[j] == kept_places(pairs, n)[j]
# @ )
# @ decreases n
def places_grow(pairs: list[tuple[bool, T]], m: int, n: int) -> None:
    if m < n:
        places_grow(pairs, m, n - 1)


# @ ensures len(result) == len(kept_places(pairs, len(pairs)))
# @ ensures forall j in range(len(result)) :: (
# @     identical(result[j], pairs[kept_places(pairs, len(pairs))[j]][1])
# @ )
# @ ensures forall pair in pairs :: pair[0] ==> holds(result, pair[1])
# @ ensures (len(result) == len(pairs)) == forall pair in pairs :: pair[0]
def kept(pairs: list[tuple[bool, T]]) -> list[T]:
    """Returns the second of each pair whose first is true."""
    out: list[T] = []
    for i in range(len(pairs)):
        # @ invariant len(out) == len(kept_places(pairs, i))
        # @ invariant forall j in range(len(out)) :: identical(out[j], pairs[kept_places(pairs, i)[j]][1])
        # @ invariant forall k in range(i) :: pairs[k][0] ==> holds(out, pairs[k][1])
        # @ invariant (len(out) == i) == forall k in range(i) :: pairs[k][0]
        if pairs[i][0]:
            out.append(pairs[i][1])
    return out


# @ requires 0 <= n <= min(len(s), len(t)) and forall i in range(n) :: s[i][0] == t[i][0]
# @ ensures kept_places(s, n) == kept_places(t, n)
# @ decreases n
def places_alike(s: list[tuple[bool, T]], t: list[tuple[bool, T]], n: int) -> None:
    if n > 0:
        places_alike(s, t, n - 1)


# @ trigger kept(s), kept(t)
# @ requires len(s) <= len(t) <= len(s) + 1
# @ requires forall i in range(len(s)) :: s[i][0] == t[i][0] and (s[i][0] ==> identical(s[i][1], t[i][1]))
# @ ensures identical(
# @     kept(t), kept(s) + [t[len(s)][1]] if len(s) < len(t) and t[len(s)][0] else kept(s)
# @ )
def kept_extends(s: list[tuple[bool, T]], t: list[tuple[bool, T]]) -> None:
    places_alike(s, t, len(s))
    assert len(kept(t)) == len(kept(s)) + (1 if len(s) < len(t) and t[len(s)][0] else 0)
    assert all(identical(kept(s)[j], kept(t)[j]) for j in range(len(kept(s))))


# @ requires 0 <= n <= len(s) == len(t) and forall i in range(n) :: t[i] == s[i][0]
# @ ensures len(kept_places(s, n)) == total_to(t, n)
# @ decreases n
def places_are_counted(s: list[tuple[bool, T]], t: list[int], n: int) -> None:
    if n > 0:
        places_are_counted(s, t, n - 1)


# @ trigger kept(s), total(t)
# @ requires len(s) == len(t) and forall i in range(len(s)) :: t[i] == s[i][0]
# @ ensures len(kept(s)) == total(t)
def kept_length_is_total(s: list[tuple[bool, T]], t: list[int]) -> None:
    places_are_counted(s, t, len(s))


# @ requires 0 <= n <= len(s) == len(t) and forall i in range(n) :: s[i][0] != t[i][0]
# @ ensures len(kept_places(s, n)) + len(kept_places(t, n)) == n
# @ decreases n
def places_partition(s: list[tuple[bool, T]], t: list[tuple[bool, T]], n: int) -> None:
    if n > 0:
        places_partition(s, t, n - 1)


# @ trigger kept(s), kept(t)
# @ requires len(s) == len(t) and forall i in range(len(s)) :: s[i][0] != t[i][0]
# @ ensures len(kept(s)) + len(kept(t)) == len(s)
def rare_kept_partitions(s: list[tuple[bool, T]], t: list[tuple[bool, T]]) -> None:
    places_partition(s, t, len(s))


# @ requires 0 <= n <= len(s) == len(t)
# @ requires forall i in range(n) :: t[i] == (s[i][1] if s[i][0] else 0)
# @ ensures len(kept_places(s, n)) <= len(kept(s))
# @ ensures total_to(kept(s), len(kept_places(s, n))) == total_to(t, n)
# @ decreases n
def kept_run_total(s: list[tuple[bool, int]], t: list[int], n: int) -> None:
    places_grow(s, n, len(s))
    if n > 0:
        kept_run_total(s, t, n - 1)


# @ trigger total(kept(s)), total(t)
# @ requires len(s) == len(t) and forall i in range(len(s)) :: t[i] == (s[i][1] if s[i][0] else 0)
# @ ensures total(kept(s)) == total(t)
def total_of_kept(s: list[tuple[bool, int]], t: list[int]) -> None:
    kept_run_total(s, t, len(s))


# @ requires 0 <= n <= len(rows)
# @ ensures n == 0 ==> len(result) == 0
# @ decreases n
def flattened_to(rows: list[list[T]], n: int) -> list[T]:
    return [] if n == 0 else flattened_to(rows, n - 1) + rows[n - 1]


# @ ensures identical(result, flattened_to(rows, len(rows)))
# @ ensures forall row in rows, x in row :: holds(result, x)
# @ ensures forall x in result :: exists row in rows :: holds(row, x)
def flattened(rows: list[list[T]]) -> list[T]:
    out: list[T] = []
    for i in range(len(rows)):
        # @ invariant identical(out, flattened_to(rows, i))
        # @ invariant forall k in range(i), x in rows[k] :: holds(out, x)
        # @ invariant forall x in out :: exists k in range(i) :: holds(rows[k], x)
        out = out + rows[i]
    return out


# @ requires 0 <= n <= min(len(s), len(t)) and forall i in range(n) :: identical(s[i], t[i])
# @ ensures identical(flattened_to(s, n), flattened_to(t, n))
# @ decreases n
def rows_alike(s: list[list[T]], t: list[list[T]], n: int) -> None:
    if n > 0:
        rows_alike(s, t, n - 1)


# @ trigger flattened(s), flattened(t)
# @ requires len(s) <= len(t) <= len(s) + 1 and forall i in range(len(s)) :: identical(s[i], t[i])
# @ ensures identical(flattened(t), flattened(s) + t[len(s)] if len(s) < len(t) else flattened(s))
def flattened_extends(s: list[list[T]], t: list[list[T]]) -> None:
    rows_alike(s, t, len(s))


# @ requires 0 <= n <= len(rows) == len(sizes) and forall i in range(n) :: sizes[i] == len(rows[i])
# @ ensures len(flattened_to(rows, n)) == total_to(sizes, n)
# @ decreases n
def rows_are_counted(rows: list[list[T]], sizes: list[int], n: int) -> None:
    if n > 0:
        rows_are_counted(rows, sizes, n - 1)


# @ trigger flattened(rows), total(sizes)
# @ requires len(rows) == len(sizes) and forall i in range(len(rows)) :: sizes[i] == len(rows[i])
# @ ensures len(flattened(rows)) == total(sizes)
def flattened_length_is_total(rows: list[list[T]], sizes: list[int]) -> None:
    rows_are_counted(rows, sizes, len(rows))


# @ requires 0 < n <= len(rows) and forall row in rows :: len(row) == len(rows[0])
# @ ensures len(flattened_to(rows, n)) == n * len(rows[0])
# @ decreases n
def even_rows_are_counted(rows: list[list[T]], n: int) -> None:
    if n > 1:
        even_rows_are_counted(rows, n - 1)


# @ trigger flattened(rows)
# @ requires len(rows) > 0 and forall row in rows :: len(row) == len(rows[0])
# @ ensures len(flattened(rows)) == len(rows) * len(rows[0])
def flattened_length_is_product(rows: list[list[T]]) -> None:
    even_rows_are_counted(rows, len(rows))
