"""Building and combining dicts and sets.

A set is passed as a dict whose values are None. Its keys then have an order,
which no program sees: admission shuffles them before any iteration that could.
"""

from base import K, V, W, models, put, updated, without
from folds import (
    total,
    total_covers_element,
    total_extends,
    total_of_removed,
    total_of_updated,
)
from seqs import position, removed

# @ from base import holds, identical


# @ ensures forall x in xs :: x in result
# @ ensures forall k in result :: holds(xs, k)
# @ ensures len(result) <= len(xs)
# @ ensures (len(result) == len(xs)) == forall i in range(len(xs)), j in range(i) :: xs[i] != xs[j]
@models("dict.fromkeys")
def set_of(xs: list[K], /) -> dict[K, None]:
    out: dict[K, None] = {}
    for n in range(len(xs)):
        # @ invariant forall i in range(n) :: xs[i] in out
        # @ invariant forall k in out :: exists i in range(n) :: xs[i] == k
        # @ invariant len(out) <= n
        # @ invariant (len(out) == n) == forall i in range(n), j in range(i) :: xs[i] != xs[j]
        out[xs[n]] = None
    return out


# @ ensures forall pair in pairs :: pair[0] in result
# @ ensures forall k in result :: exists i in range(len(pairs)) :: (
# @     identical(pairs[i], (k, result[k])) and forall j in range(i + 1, len(pairs)) :: pairs[j][0] != k
# @ )
# @ ensures len(result) <= len(pairs)
# @ ensures (forall i in range(len(pairs)), j in range(i) :: pairs[i][0] != pairs[j][0]) ==> (
# @     len(result) == len(pairs)
# @ )
@models("dict")
def dict_of(pairs: list[tuple[K, V]], /) -> dict[K, V]:
    out: dict[K, V] = {}
    for n in range(len(pairs)):
        # @ invariant forall i in range(n) :: pairs[i][0] in out
        # @ invariant forall k in out :: exists i in range(n) :: (
        # @     identical(pairs[i], (k, out[k])) and forall j in range(i + 1, n) :: pairs[j][0] != k
        # @ )
        # @ invariant len(out) <= n
        # @ invariant (forall i in range(n), j in range(i) :: pairs[i][0] != pairs[j][0]) ==> len(out) == n
        out[pairs[n][0]] = pairs[n][1]
    return out


# @ ensures forall k in a :: k in result
# @ ensures forall k in b :: k in result
# @ ensures forall k in result :: (k in a or k in b) and identical(result[k], b[k] if k in b else a[k])
# @ ensures len(a) <= len(result) <= len(a) + len(b)
# @ ensures (len(result) == len(a) + len(b)) == forall k in b :: k not in a
@models("dict.__or__")
def merged(a: dict[K, V], b: dict[K, V], /) -> dict[K, V]:
    out, keys = dict(a), list(b)
    for n in range(len(keys)):
        # @ invariant forall k in a :: k in out
        # @ invariant forall i in range(n) :: keys[i] in out and identical(out[keys[i]], b[keys[i]])
        # @ invariant forall k in out :: (
        # @     (exists i in range(n) :: keys[i] == k) or (k in a and identical(out[k], a[k]))
        # @ )
        # @ invariant len(a) <= len(out) <= len(a) + n
        # @ invariant (len(out) == len(a) + n) == forall i in range(n) :: keys[i] not in a
        out[keys[n]] = b[keys[n]]
    return out


# @ ensures forall k in a :: (k in b) == inside ==> k in result
# @ ensures forall k in result :: k in a and (k in b) == inside
# @ ensures len(result) <= len(a)
def sifted(a: dict[K, V], b: dict[K, W], inside: bool) -> dict[K, None]:
    """Returns the keys of a that are inside b, or those that are not."""
    out: dict[K, None] = {}
    keys = list(a)
    for n in range(len(keys)):
        # @ invariant forall i in range(n) :: (keys[i] in b) == inside ==> keys[i] in out
        # @ invariant forall k in out :: k in a and (k in b) == inside
        # @ invariant len(out) <= n
        if (keys[n] in b) == inside:
            out[keys[n]] = None
    return out


def either(a: dict[K, None], b: dict[K, None]) -> dict[K, None]:
    """Returns the symmetric difference."""
    return merged(sifted(a, b, False), sifted(b, a, False))


# @ ensures (forall k in a :: k in b) ==> len(a) <= len(b)
# @ decreases len(a)
def subset_is_smaller(a: dict[K, V], b: dict[K, W]) -> None:
    if len(a) > 0:
        k = next(iter(a))
        subset_is_smaller(without(a, k), without(b, k))


# @ ensures result == forall k in a :: k in b
# @ ensures result ==> len(a) <= len(b)
def within(a: dict[K, V], b: dict[K, W]) -> bool:
    """Returns whether every key of a is one of b."""
    # @ proof subset_is_smaller(a, b)
    return all(k in b for k in a)


# @ trigger sifted(a, b, True)
# @ ensures len(sifted(a, b, True)) <= len(b)
def intersection_is_smaller(a: dict[K, V], b: dict[K, W]) -> None:
    subset_is_smaller(sifted(a, b, True), b)


# @ trigger merged(a, b)
# @ ensures len(b) <= len(merged(a, b))
def union_is_larger(a: dict[K, V], b: dict[K, V]) -> None:
    subset_is_smaller(b, merged(a, b))


# @ trigger sifted(a, b, True), sifted(a, b, False)
# @ ensures len(sifted(a, b, True)) + len(sifted(a, b, False)) == len(a)
def sifting_partitions(a: dict[K, V], b: dict[K, W]) -> None:
    both = merged(sifted(a, b, True), sifted(a, b, False))
    subset_is_smaller(both, a)
    subset_is_smaller(a, both)


def dict_by_equality(pairs: list[tuple[K, V]]) -> dict[K, V]:
    """Is dict_of for keys that can be equal without being identical, as 1 and 1.0 are."""
    out: dict[K, V] = {}
    for key, value in pairs:
        out[key] = value
    return out


def merged_by_equality(a: dict[K, V], b: dict[K, V]) -> dict[K, V]:
    return dict_by_equality([*a.items(), *b.items()])


def values_of(d: dict[K, int]) -> list[int]:
    return list(d.values())


# @ ensures result == total(values_of(d))
def value_total(d: dict[K, int]) -> int:
    return total(values_of(d))


# @ trigger value_total(put(d, k, v))
# @ ensures value_total(put(d, k, v)) == value_total(d) - (d[k] if k in d else 0) + v
def total_of_put(d: dict[K, int], k: K, v: int) -> None:
    if k in d:
        at = position(list(d), k)
        assert values_of(put(d, k, v)) == updated(values_of(d), at, v)
        total_of_updated(values_of(d), at, v)
    else:
        total_extends(values_of(d), values_of(put(d, k, v)))


# @ trigger value_total(without(d, k))
# @ ensures value_total(without(d, k)) == value_total(d) - (d[k] if k in d else 0)
def total_of_without(d: dict[K, int], k: K) -> None:
    if k in d:
        at = position(list(d), k)
        assert list(without(d, k)) == removed(list(d), at)
        assert values_of(without(d, k)) == removed(values_of(d), at)
        total_of_removed(values_of(d), at)


# @ trigger value_total(d), d[k]
# @ requires k in d and forall v in d.values() :: v >= 0
# @ ensures d[k] <= value_total(d)
def total_covers_value(d: dict[K, int], k: K) -> None:
    total_covers_element(values_of(d), position(list(d), k))
