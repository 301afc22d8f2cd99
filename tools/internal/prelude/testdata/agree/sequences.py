"""Lists, tuples and bytearrays."""


def index(xs: list[int], i: int) -> int:
    return xs[i]


def slices(xs: list[int], a: int, b: int) -> list[int]:
    return xs[a:b]


def optional_bounds(xs: list[int], a: int | None, b: int | None, c: int | None) -> list[int]:
    return xs[a:b:c]


def stepped(xs: list[int], a: int, b: int) -> list[list[int]]:
    return [xs[::2], xs[::-1], xs[a::-2], xs[:b:-1], xs[a:b:3]]


def stepped_text(s: str, a: int, b: int) -> str:
    return s[::-1] + s[a::b]


def store(xs: list[int], a: int, b: int) -> None:
    xs[a] = b


def store_slice(xs: list[int], ys: list[int], a: int, b: int) -> None:
    xs[a:b] = ys


def store_stepped(xs: list[int], ys: list[int], a: int, c: int) -> None:
    xs[a::c] = ys


def delete(xs: list[int], i: int) -> None:
    del xs[i]


def delete_slice(xs: list[int], a: int, b: int, c: int) -> None:
    del xs[a:b]
    del xs[a::c]


def insert(xs: list[int], a: int, b: int) -> None:
    xs.insert(a, b)
    xs.insert(0, a)


def pops(xs: list[int], i: int) -> tuple[int, int, int]:
    return xs.pop(), xs.pop(0), xs.pop(i)


def remove(xs: list[int], a: int) -> None:
    xs.remove(a)


def reverse_and_clear(xs: list[int], ys: list[int]) -> None:
    xs.reverse()
    ys.clear()


def extend(xs: list[int], ys: list[int]) -> None:
    xs.extend(ys)
    xs += (1, 2)
    xs.extend(range(2))
    xs *= 2


def extend_lazily(xs: list[int]) -> list[int]:
    out = [0]
    out.extend(x + 1 for x in xs if x)
    return out


def search(xs: list[int], a: int, b: int) -> tuple[int, int, int]:
    return xs.count(a), xs.index(a), xs.index(a, b)


def search_by_equality(xs: list[int | bool], p: bool) -> tuple[int, bool, int]:
    return xs.count(p), 1 in xs, xs.index(p)


def repeat(xs: list[int], n: int) -> tuple[list[int], list[int], str]:
    n %= 5
    return xs * (n - 1), n * [n], "ab" * n


def repeat_overflows(n: int) -> list[int]:
    return [] * n + [1] * min(n, 2)


def unpacking_displays(xs: list[int], ys: list[int]) -> tuple[list[int], tuple[int, ...]]:
    return [*xs, 0, *ys], (*ys, 1)


def fixed_tuple(t: tuple[int, str, int], i: int) -> tuple[int | str, tuple[str, int], int, int]:
    return t[i], t[1:], t[-1], t.count(i)


def tuple_operators(
    t: tuple[int, int], u: tuple[int, ...]
) -> tuple[tuple[int, ...], tuple[int, int, int, int], bool]:
    return t + u * 2 + t[::-1], t + t, t == u


def conversions(
    s: str, t: tuple[int, int], b: bytes
) -> tuple[list[str], list[int], tuple[int, ...]]:
    return list(s), list(t), tuple(b)


def bytes_from(xs: list[int], n: int) -> tuple[bytes, bytearray]:
    return bytes(xs), bytearray(n % 7 - 1)


def buffer_store(b: bytearray, i: int, n: int) -> None:
    b[i] = n


def buffer_methods(b: bytearray, xs: list[int], n: int) -> int:
    b.append(n)
    b.extend(xs)
    b.insert(1, n)
    b += b"z"
    b.reverse()
    b.remove(n)
    b[1:2] = b"xy"
    return b.pop()


def nested_store(rows: list[list[int]], a: int, b: int) -> int:
    return rows[a][b] + len(rows[b])


def grid(n: int) -> list[list[int]]:
    rows = [[0] * 3 for _ in range(3)]
    rows[n][1] += 5
    rows[0].append(n)
    return rows
