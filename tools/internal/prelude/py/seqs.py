"""Searching, reversing and editing sequences.

Everything here takes lists: admission copies other sequences in and out, which
costs a proof nothing. Elements are compared by `identical`. Where that is not
Python's ==, admission searches a list of Booleans instead.
"""

from base import C, T, exhausted, holds, identical, models
from ints import machine_index, range_length


# @ ensures 0 <= result <= min(len(a), len(b))
# @ ensures forall i in range(result) :: identical(a[i], b[i])
# @ ensures result < min(len(a), len(b)) ==> not identical(a[result], b[result])
def mismatch(a: list[T], b: list[T]) -> int:
    """Returns the length of the common prefix."""
    for i in range(min(len(a), len(b))):
        # @ invariant forall k in range(i) :: identical(a[k], b[k])
        if not identical(a[i], b[i]):
            return i
    return min(len(a), len(b))


def precedes_at(a: list[C], b: list[C], i: int) -> bool:
    return i < len(b) and (i == len(a) or a[i] < b[i])


# @ ensures len(a) == 0 or len(b) == 0 ==> result == (len(b) > 0)
def precedes(a: list[C], b: list[C]) -> bool:
    """Returns a < b, for elements that are totally ordered."""
    return precedes_at(a, b, mismatch(a, b))


# @ trigger precedes(a, b), precedes(b, a)
# @ ensures not (precedes(a, b) and precedes(b, a))
# @ ensures precedes(a, b) or precedes(b, a) or identical(a, b)
def order_is_total(a: list[C], b: list[C]) -> None:
    assert mismatch(a, b) == mismatch(b, a)


# @ trigger precedes(a, b), precedes(b, c)
# @ trigger precedes(a, b), precedes(a, c)
# @ trigger precedes(b, c), precedes(a, c)
# @ ensures precedes(a, b) == precedes(b, c) ==> precedes(a, c) == precedes(a, b)
def order_is_transitive(a: list[C], b: list[C], c: list[C]) -> None:
    pass


# @ trigger precedes(a, b)
# @ ensures precedes(a, b) == precedes_at(a, b, mismatch(a, b))
def rare_order_is_lexicographic(a: list[C], b: list[C]) -> None:
    pass


# @ ensures 0 <= result <= len(xs)
# @ ensures forall i in range(result) :: not identical(xs[i], x)
# @ ensures result < len(xs) ==> identical(xs[result], x)
def position(xs: list[T], x: T) -> int:
    """Returns the first index of x, or len(xs)."""
    for i in range(len(xs)):
        # @ invariant forall k in range(i) :: not identical(xs[k], x)
        if identical(xs[i], x):
            return i
    return len(xs)


@models("list.index")
def index_of(xs: list[T], x: T, /) -> int:
    i = position(xs, x)
    if i == len(xs):
        raise ValueError
    return i


def clamped(i: int, n: int) -> int:
    """Returns where the bound i of a forward slice falls in n elements."""
    return max(i + n, 0) if i < 0 else min(i, n)


def clamped_for(i: int, n: int, step: int) -> int:
    """Returns where the bound i of a slice with any step falls in n elements."""
    if step > 0:
        return clamped(i, n)
    return max(i + n, -1) if i < 0 else min(i, n - 1)


@models("list.index")
def index_between(xs: list[T], x: T, start: int, stop: int = 0x7FFFFFFFFFFFFFFF, /) -> int:
    return clamped(start, len(xs)) + index_of(xs[start:stop], x)


# @ ensures len(result) == len(xs)
# @ ensures forall i in range(len(xs)) :: identical(result[i], xs[len(xs) - 1 - i])
def mirrored(xs: list[T]) -> list[T]:
    return [xs[len(xs) - 1 - i] for i in range(len(xs))]


# @ trigger holds(mirrored(xs), x)
# @ ensures holds(mirrored(xs), x) == holds(xs, x)
def mirror_holds(xs: list[T], x: T) -> None:
    if holds(xs, x):
        assert identical(mirrored(xs)[len(xs) - 1 - position(xs, x)], x)


def repetitions(n: int, size: int) -> int:
    """Returns n, as the multiplier of a sequence of size elements."""
    if n > 0x7FFFFFFFFFFFFFFF and size > 0:
        exhausted()
    return n if n > 0 and size > 0 else machine_index(n)


@models("list.__mul__")
def repeated(xs: list[T], n: int, /) -> list[T]:
    return [xs[i % len(xs)] for i in range(len(xs) * repetitions(n, len(xs)))]


def zeros(n: int) -> list[int]:
    """Returns the contents of bytes(n)."""
    if repetitions(n, 1) < 0:
        raise ValueError
    return [0 for _ in range(n)]


def octets(xs: list[int]) -> list[int]:
    """Returns the contents of bytes(xs)."""
    if not all(0 <= x < 256 for x in xs):
        raise ValueError
    return xs


def octet_at(i: int, n: int) -> int:
    """Checks n as `buffer[i] = n` does: before the index, unless that is too large to convert."""
    if not 0 <= n < 256:
        if not -0x8000000000000000 <= i <= 0x7FFFFFFFFFFFFFFF:
            raise IndexError
        raise ValueError
    return n


def insertion_index(i: int, n: int) -> int:
    """Returns where list.insert puts its element in a list of n."""
    return clamped(i if -n <= i <= n else machine_index(i), n)


def removal_index(i: int, n: int) -> int:
    """Returns the index that `del xs[i]` removes from a list of n."""
    if not -n <= i < n:
        raise IndexError
    return i + n if i < 0 else i


def pop_index(i: int, n: int) -> int:
    """Returns the index that xs.pop(i) removes from a list of n."""
    return removal_index(i if -n <= i < n else machine_index(i), n)


# @ requires 0 <= at <= len(xs)
# @ ensures len(result) == len(xs) + 1 and identical(result[at], x)
# @ ensures forall i in range(len(result)) :: i == at or identical(result[i], xs[i if i < at else i - 1])
def inserted(xs: list[T], at: int, x: T) -> list[T]:
    return xs[:at] + [x] + xs[at:]


# @ trigger holds(inserted(xs, at, x), y)
# @ requires 0 <= at <= len(xs)
# @ ensures holds(inserted(xs, at, x), y) == (identical(x, y) or holds(xs, y))
def inserted_holds(xs: list[T], at: int, x: T, y: T) -> None:
    if holds(xs, y):
        i = position(xs, y)
        assert identical(inserted(xs, at, x)[i if i < at else i + 1], y)


# @ requires 0 <= at < len(xs)
# @ ensures len(result) == len(xs) - 1
# @ ensures forall i in range(len(result)) :: identical(result[i], xs[i if i < at else i + 1])
def removed(xs: list[T], at: int) -> list[T]:
    return xs[:at] + xs[at + 1 :]


# @ trigger holds(removed(xs, at), y)
# @ requires 0 <= at < len(xs) and holds(xs, y) and not identical(xs[at], y)
# @ ensures holds(removed(xs, at), y)
def removed_holds(xs: list[T], at: int, y: T) -> None:
    i = position(xs, y)
    assert identical(removed(xs, at)[i if i < at else i - 1], y)


def spliced(xs: list[T], start: int, stop: int, step: int, new: list[T]) -> list[T]:
    """Returns xs after xs[start:stop:step] = new, for bounds that are already clamped."""
    if step == 1:
        return xs[:start] + new + xs[max(start, stop) :]
    if len(new) != range_length(start, stop, step):
        raise ValueError
    return [
        new[(i - start) // step] if i in range(start, stop, step) else xs[i] for i in range(len(xs))
    ]
