"""Dicts and sets."""


def displays(d: dict[int, int], a: int, b: int) -> dict[int, int]:
    return {a: 1, b: 2, **d, 0: 3}


def lookups(d: dict[int, int], a: int) -> tuple[int | None, int, int]:
    return d.get(a), d.get(a, 7), d[a]


def bool_finds_int(d: dict[int, int], p: bool) -> int:
    return d[p]


def changes(d: dict[int, int], a: int, b: int) -> None:
    d[a] = b
    d[a] += 1
    del d[b]


def pops(d: dict[int, int], a: int, b: int) -> tuple[int | None, int, tuple[int, int]]:
    return d.pop(a, None), d.pop(b), d.popitem()


def grouping(xs: list[int]) -> dict[int, list[int]]:
    groups = {}
    for x in xs:
        groups.setdefault(x % 3, []).append(x)
    return groups


def updates(d: dict[int, int], e: dict[int, int], xs: list[int]) -> dict[int, int]:
    out = d | e
    out.update(zip(xs, xs))
    out |= {1: 1}
    return out


def views(d: dict[int, int]) -> tuple[list[int], list[int], list[tuple[int, int]], int]:
    return list(d), list(d.values()), list(reversed(d.items())), len(d.keys())


def values_change_on_the_way(d: dict[int, int]) -> None:
    for k in d:
        d[k] += 1


def constructors(
    ps: list[tuple[int, str]], xs: list[int]
) -> tuple[dict[int, str], dict[int, int], dict[str, int]]:
    return dict(ps), dict.fromkeys(xs, 0), dict(a=1, b=2)


def pairs_of_any_length(rows: list[list[int]]) -> dict[int, int]:
    return dict(rows)


def comprehension(xs: list[int]) -> dict[int, int]:
    return {x % 3: 12 // x for x in xs if x != 1}


def key_of_largest(d: dict[int, int]) -> int:
    return max(d, key=d.get)


def equal_keys(xs: list[int | bool]) -> list[tuple[int | bool, int]]:
    return list({x: i for i, x in enumerate(xs)}.items())


def float_keys(fs: list[float]) -> int:
    return len(set(fs))


def algebra(s: set[int], t: set[int]) -> tuple[set[int], set[int], set[int], set[int]]:
    return s | t, s & t, s - t, s ^ t


def algebra_of_iterables(
    s: frozenset[int], xs: list[int], ys: list[int]
) -> tuple[frozenset[int], frozenset[int], bool, bool]:
    return s.union(xs, ys), s.difference(xs), s.issubset(xs), s.isdisjoint(ys)


def set_changes(s: set[int], t: set[int], a: int, b: int) -> None:
    s.add(a)
    s.discard(b)
    s |= t
    s -= {1}
    s.intersection_update(range(5))
    s.remove(a)


def order_free(s: set[int], t: set[int]) -> tuple[list[int], int, int, bool]:
    return sorted(s), sum(t), max(s | {0}), all(x in t for x in s)


def set_comprehension(xs: list[int]) -> set[int]:
    return {x % 4 for x in xs}


def views_as_sets(d: dict[int, int], e: dict[int, int], s: set[int]) -> tuple[set[int], bool, bool]:
    return d.keys() - e.keys(), d.items() <= e.items(), s == d.keys()


def algebra_of_many(rows: list[list[int]]) -> tuple[set[int], set[int]]:
    return set().union(*rows), set.intersection(*map(set, rows))
