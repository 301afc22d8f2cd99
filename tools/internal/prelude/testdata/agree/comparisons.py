"""Equality, order and membership."""


def equal_lists(xs: list[int], ys: list[int]) -> tuple[bool, bool]:
    return xs == ys, xs != []


def one_is_true(xs: list[int], ps: list[bool]) -> bool:
    return xs == ps


def equal_unions(a: int | bool | None, b: int | str | None) -> bool:
    return a == b


def list_is_no_tuple(xs: list[int]) -> bool:
    return xs == tuple(xs)


def equal_floats(fs: list[float], xs: list[int]) -> bool:
    return fs == xs


def equal_buffers(a: bytes, b: bytearray) -> tuple[bool, bool]:
    return a == b, a < b


def equal_dicts(d: dict[int, int], e: dict[int, int]) -> tuple[bool, bool]:
    return d == e, d == dict(reversed(d.items()))


def equal_sets(s: set[int], t: frozenset[int]) -> tuple[bool, bool, bool, bool]:
    return s == t, s < t, s <= t, s > t


def order_lists(xs: list[int], ys: list[int]) -> tuple[bool, bool, bool, bool]:
    return xs < ys, xs <= ys, xs > ys, xs >= ys


def order_text(s: str, t: str) -> tuple[bool, bool, bool]:
    return s < t, "a" <= s <= "z", s[0] > t[0]


def order_tuples(a: tuple[int, str], b: tuple[int, str, int]) -> tuple[bool, bool]:
    return a < b, a >= b[:2]


def order_optional(a: tuple[int, int | None], b: tuple[int, int | None]) -> bool:
    return a < b


def order_nested(rows: list[list[int]], more: list[list[int]]) -> bool:
    return rows <= more


def membership(xs: list[int], a: int | None) -> tuple[bool, bool, bool]:
    return a in xs, a in (1, None), a not in {0, 2}


def in_range(a: int, b: int, c: int, n: int) -> tuple[bool, bool]:
    return n in range(a, b), n in range(a, b, c)


def in_views(d: dict[int, int], a: int, b: int) -> tuple[bool, bool, bool]:
    return a in d.keys(), a in d.values(), (a, b) in d.items()


def in_generator(xs: list[int]) -> bool:
    return 5 in (10 // x for x in xs)
