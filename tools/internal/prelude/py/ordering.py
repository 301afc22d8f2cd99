"""Extrema, sorting and bisection.

Only < is used, as in CPython. Its sort and the insertion sort here are both
stable, so they agree wherever < is a strict weak order: hence `orderable`.
"""

from base import C, T, models
from seqs import inserted

# @ from base import holds, identical, orderable
# @ from folds import distinct, occurrences, occurrences_to, total, total_to


# @ requires len(xs) > 0 and orderable(xs)
# @ ensures 0 <= result < len(xs)
# @ ensures forall x in xs :: not xs[result] < x
# @ ensures forall i in range(result) :: xs[i] < xs[result]
def largest_at(xs: list[C]) -> int:
    best = 0
    for i in range(1, len(xs)):
        # @ invariant 0 <= best < i
        # @ invariant forall k in range(i) :: not xs[best] < xs[k]
        # @ invariant forall k in range(best) :: xs[k] < xs[best]
        if xs[best] < xs[i]:
            best = i
    return best


# @ requires len(xs) > 0 and orderable(xs)
# @ ensures 0 <= result < len(xs)
# @ ensures forall x in xs :: not x < xs[result]
# @ ensures forall i in range(result) :: xs[result] < xs[i]
def least_at(xs: list[C]) -> int:
    best = 0
    for i in range(1, len(xs)):
        # @ invariant 0 <= best < i
        # @ invariant forall k in range(i) :: not xs[k] < xs[best]
        # @ invariant forall k in range(best) :: xs[best] < xs[k]
        if xs[i] < xs[best]:
            best = i
    return best


@models("max")
def largest(xs: list[C], /) -> C:
    if len(xs) == 0:
        raise ValueError
    return xs[largest_at(xs)]


@models("min")
def least(xs: list[C], /) -> C:
    if len(xs) == 0:
        raise ValueError
    return xs[least_at(xs)]


def ascending(xs: list[C]) -> bool:
    return all(not xs[j] < xs[i] for j in range(len(xs)) for i in range(j))


def ascends_stepwise(xs: list[C]) -> bool:
    return all(not xs[i] < xs[i - 1] for i in range(1, len(xs)))


# @ requires orderable(xs) and 0 <= n <= len(xs) and ascends_stepwise(xs)
# @ ensures forall j in range(n), i in range(j) :: not xs[j] < xs[i]
# @ decreases n
def steps_add_up(xs: list[C], n: int) -> None:
    if n > 1:
        steps_add_up(xs, n - 1)
        assert not xs[n - 1] < xs[n - 2]


# @ requires orderable(xs) and orderable(x) and 0 <= lo and hi <= len(xs)
# @ ensures lo <= result <= max(lo, hi)
# @ ensures ascending(xs) ==> forall i in range(lo, result) :: not x < xs[i]
# @ ensures ascending(xs) ==> forall i in range(result, hi) :: x < xs[i]
def after_equals(xs: list[C], x: C, lo: int, hi: int) -> int:
    left, right = lo, hi
    while left < right:
        # @ invariant lo <= left <= max(lo, right) and right <= hi
        # @ invariant ascending(xs) ==> forall i in range(lo, left) :: not x < xs[i]
        # @ invariant ascending(xs) ==> forall i in range(max(lo, right), hi) :: x < xs[i]
        # @ decreases right - left
        mid = (left + right) // 2
        if x < xs[mid]:
            right = mid
        else:
            left = mid + 1
    return left


# @ requires orderable(xs) and orderable(x) and 0 <= lo and hi <= len(xs)
# @ ensures lo <= result <= max(lo, hi)
# @ ensures ascending(xs) ==> forall i in range(lo, result) :: xs[i] < x
# @ ensures ascending(xs) ==> forall i in range(result, hi) :: not xs[i] < x
def before_equals(xs: list[C], x: C, lo: int, hi: int) -> int:
    left, right = lo, hi
    while left < right:
        # @ invariant lo <= left <= max(lo, right) and right <= hi
        # @ invariant ascending(xs) ==> forall i in range(lo, left) :: xs[i] < x
        # @ invariant ascending(xs) ==> forall i in range(max(lo, right), hi) :: not xs[i] < x
        # @ decreases right - left
        mid = (left + right) // 2
        if xs[mid] < x:
            left = mid + 1
        else:
            right = mid
    return left


# @ trigger after_equals(xs, x, lo, hi)
# @ trigger before_equals(xs, x, lo, hi)
# @ requires orderable(xs) and orderable(x) and 0 <= lo and hi <= len(xs) and ascends_stepwise(xs)
# @ ensures ascending(xs)
def rare_bisected_list_ascends(xs: list[C], x: C, lo: int, hi: int) -> None:
    steps_add_up(xs, len(xs))


# @ requires 0 <= lo <= len(a) and (hi is None or 0 <= hi <= len(a))
@models("bisect.bisect")
@models("bisect.bisect_right")
def bisect_right(a: list[C], x: C, lo: int = 0, hi: int | None = None) -> int:
    return after_equals(a, x, lo, len(a) if hi is None else hi)


# @ requires 0 <= lo <= len(a) and (hi is None or 0 <= hi <= len(a))
@models("bisect.bisect_left")
def bisect_left(a: list[C], x: C, lo: int = 0, hi: int | None = None) -> int:
    return before_equals(a, x, lo, len(a) if hi is None else hi)


# @ mutates a
@models("bisect.insort")
@models("bisect.insort_right")
def insort_right(a: list[C], x: C) -> None:
    a[:] = inserted(a, after_equals(a, x, 0, len(a)), x)


# @ mutates a
@models("bisect.insort_left")
def insort_left(a: list[C], x: C) -> None:
    a[:] = inserted(a, before_equals(a, x, 0, len(a)), x)


# @ requires orderable(xs) and orderable(x)
# @ ensures ascending(xs) ==> ascending(inserted(xs, after_equals(xs, x, 0, len(xs)), x))
def insertion_keeps_order(xs: list[C], x: C) -> None:
    pass


# @ requires orderable(xs) and 0 <= n <= len(xs)
# @ ensures len(result) == n and orderable(result)
# @ decreases n
def ordered_to(xs: list[C], n: int) -> list[C]:
    if n == 0:
        return []
    out = ordered_to(xs, n - 1)
    return inserted(out, after_equals(out, xs[n - 1], 0, n - 1), xs[n - 1])


# @ requires orderable(xs)
# @ ensures identical(result, ordered_to(xs, len(xs)))
# @ ensures ascending(result)
# @ ensures forall x in result :: holds(xs, x)
# @ ensures forall x in xs :: holds(result, x)
@models("sorted")
def ordered(xs: list[C], /) -> list[C]:
    out: list[C] = []
    for n in range(len(xs)):
        # @ invariant identical(out, ordered_to(xs, n))
        # @ invariant ascending(out)
        # @ invariant forall x in out :: holds(xs, x)
        # @ invariant forall i in range(n) :: holds(out, xs[i])
        # @ proof insertion_keeps_order(out, xs[n])
        out = inserted(out, after_equals(out, xs[n], 0, len(out)), xs[n])
    return out


# @ requires orderable(xs) and 0 <= n <= len(xs)
# @ ensures occurrences(ordered_to(xs, n), x) == occurrences_to(xs, x, n)
# @ decreases n
def ordered_run_count(xs: list[C], x: C, n: int) -> None:
    if n > 0:
        ordered_run_count(xs, x, n - 1)


# @ requires 0 <= n <= len(xs)
# @ ensures total(ordered_to(xs, n)) == total_to(xs, n)
# @ decreases n
def ordered_run_total(xs: list[int], n: int) -> None:
    if n > 0:
        ordered_run_total(xs, n - 1)


# @ requires orderable(xs) and 0 <= n <= len(xs) and ascending(xs)
# @ ensures identical(ordered_to(xs, n), xs[:n])
# @ decreases n
def ordered_run_stays(xs: list[C], n: int) -> None:
    if n > 0:
        ordered_run_stays(xs, n - 1)
        assert after_equals(ordered_to(xs, n - 1), xs[n - 1], 0, n - 1) == n - 1


# @ trigger ordered(xs)
# @ requires orderable(xs) and ascends_stepwise(xs)
# @ ensures identical(ordered(xs), xs)
def rare_ordered_stays(xs: list[C]) -> None:
    steps_add_up(xs, len(xs))
    ordered_run_stays(xs, len(xs))


# @ requires 0 <= at <= len(xs) and distinct(xs) and forall y in xs :: not identical(y, x)
# @ ensures distinct(inserted(xs, at, x))
def insertion_stays_distinct(xs: list[C], at: int, x: C) -> None:
    pass


# @ requires orderable(xs) and 0 <= n <= len(xs) and distinct(xs)
# @ ensures distinct(ordered_to(xs, n))
# @ ensures forall x in ordered_to(xs, n), i in range(n, len(xs)) :: not identical(x, xs[i])
# @ decreases n
def ordered_run_is_distinct(xs: list[C], n: int) -> None:
    if n > 0:
        ordered_run_is_distinct(xs, n - 1)
        out = ordered_to(xs, n - 1)
        insertion_stays_distinct(out, after_equals(out, xs[n - 1], 0, n - 1), xs[n - 1])


# @ trigger ordered(xs)
# @ requires orderable(xs) and distinct(xs)
# @ ensures distinct(ordered(xs))
def rare_ordered_is_distinct(xs: list[C]) -> None:
    ordered_run_is_distinct(xs, len(xs))


# @ trigger occurrences(ordered(xs), x)
# @ requires orderable(xs)
# @ ensures occurrences(ordered(xs), x) == occurrences(xs, x)
def count_of_ordered(xs: list[C], x: C) -> None:
    ordered_run_count(xs, x, len(xs))


# @ trigger total(ordered(xs))
# @ ensures total(ordered(xs)) == total(xs)
def total_of_ordered(xs: list[int]) -> None:
    ordered_run_total(xs, len(xs))


# @ requires orderable(keys)
# @ ensures len(result) == len(keys)
# @ ensures forall i in result :: 0 <= i < len(keys)
# @ ensures forall j in range(len(keys)), i in range(j) :: (
# @     not keys[result[j]] < keys[result[i]] and (keys[result[i]] < keys[result[j]] or result[i] < result[j])
# @ )
# @ ensures forall i in range(len(keys)) :: i in result
def ranking(keys: list[C]) -> list[int]:
    """Returns the indices of keys, in the order of a stable sort."""
    out: list[int] = []
    for n in range(len(keys)):
        # @ invariant len(out) == n
        # @ invariant forall i in out :: 0 <= i < n
        # @ invariant forall j in range(n), i in range(j) :: (
        # @     not keys[out[j]] < keys[out[i]] and (keys[out[i]] < keys[out[j]] or out[i] < out[j])
        # @ )
        # @ invariant forall i in range(n) :: i in out
        at = n
        while at > 0 and keys[n] < keys[out[at - 1]]:
            # @ invariant 0 <= at <= n
            # @ invariant forall i in range(at, n) :: keys[n] < keys[out[i]]
            # @ decreases at
            at -= 1
        out = inserted(out, at, n)
    return out


# @ requires orderable(keys) and len(keys) == len(xs)
# @ ensures forall i in range(len(xs)) :: (
# @     i in ranking(keys) ==> holds([xs[k] for k in ranking(keys)], xs[i])
# @ )
def ranking_reaches_all(xs: list[T], keys: list[C]) -> None:
    pass


# @ requires orderable(keys) and len(keys) == len(xs)
# @ ensures len(result) == len(xs)
# @ ensures forall j in range(len(xs)) :: identical(result[j], xs[ranking(keys)[j]])
# @ ensures forall i in range(len(xs)) :: holds(result, xs[i])
def permuted(xs: list[T], keys: list[C]) -> list[T]:
    """Returns xs, sorted by the key that stands at the same index as each element."""
    # @ proof ranking_reaches_all(xs, keys)
    return [xs[i] for i in ranking(keys)]


def shortest(rows: list[list[T]]) -> int:
    return least([len(row) for row in rows]) if len(rows) > 0 else 0
