"""Iterators, comprehensions and what consumes them."""


def ranges(a: int, b: int, c: int) -> list[list[int]]:
    a, b = a % 9 - 4, b % 9 - 4
    return [list(range(a)), list(range(a, b, 2)), list(range(a, b, -3)), list(range(a, b, c))]


def range_length(a: int, b: int, c: int) -> int:
    return len(range(a, b, c))


def reversals(xs: list[int], a: int) -> list[list[int]]:
    a %= 9
    return [list(reversed(xs)), list(reversed(range(a))), list(reversed(range(1, a, 3)))]


def enumerated(s: str, a: int) -> list[tuple[int, str]]:
    return list(enumerate(s, start=a))


def zipped(xs: list[int], s: str) -> list[tuple[int, str, int]]:
    return list(zip(xs, s, range(1, 4)))


def zipped_strictly(xs: list[int], ys: list[int]) -> int:
    n = 0
    for x, y in zip(xs, ys, strict=True):
        if x == y:
            break
        n += 1
    return n


def zip_takes_one_more(xs: list[int], ys: list[int]) -> list[tuple[int, int]]:
    return list(zip((x + 1 for x in xs), (6 // y for y in ys)))


def transposed(rows: list[list[int]]) -> list[tuple[int, ...]]:
    return list(zip(*rows))


def mapped(xs: list[int], ys: list[int]) -> tuple[list[int], list[int]]:
    return list(map(abs, xs)), list(map(lambda x, y: x // y, xs, ys))


def map_is_lazy(xs: list[int]) -> int:
    for q in map(lambda x: 12 // x, xs):
        if q > 0:
            return q
    return 0


def filtered(xs: list[int | None]) -> tuple[list[int], list[int]]:
    return list(filter(None, xs)), [x + 1 for x in xs if x is not None]


def filter_in_loop(xs: list[int]) -> int:
    n = 0
    for i, x in enumerate(filter(lambda x: x % 2, xs)):
        n += i * x
    return n


def guarded_element(xs: list[int]) -> list[int]:
    return [12 // x for x in xs if x != 0 if x < 5]


def nested_loops(rows: list[list[int]]) -> list[int]:
    return [x + len(row) for row in rows if len(row) != 2 for x in row if x > 0]


def inner_name_is_private(xs: list[int], x: int) -> list[int]:
    return [x + y for y in (x * 2 for x in xs)]


def quantifiers(xs: list[int]) -> tuple[bool, bool, bool]:
    return all(xs), any(x > 2 for x in xs if x % 2), all(xs[i] for i in range(0, len(xs), 2))


def any_is_lazy(xs: list[int]) -> bool:
    return any(6 // x > 0 for x in xs)


def any_of_list_is_eager(xs: list[int]) -> bool:
    return any([6 // x > 0 for x in xs])


def sums(xs: list[int], rows: list[list[int]]) -> list[int]:
    return [
        sum(xs),
        sum(xs, 3),
        sum(x > 0 for x in xs),
        sum(x for row in rows for x in row if x % 2),
    ]


def short_sum(xs: list[int]) -> int:
    return sum(w * x for w, x in zip((1, 2, 4), xs))


def sum_of_lists(rows: list[list[int]]) -> list[int]:
    return sum(rows, [])


def side_effects(xs: list[int]) -> tuple[list[int], list[int]]:
    stack = list(xs)
    return [stack.pop() for _ in range(2)], stack


def first_seen(xs: list[int]) -> list[int]:
    seen: set[int] = set()
    return [x for x in xs if not (x in seen or seen.add(x))]


def first_match(xs: list[int]) -> tuple[int | None, int]:
    return next((x for x in xs if x > 1), None), next(iter(xs))


def extrema(xs: list[int]) -> tuple[int, int, int]:
    return min(xs, default=-1), max(xs), min(x * x for x in xs)


def extrema_by_key(words: list[str]) -> tuple[str, str | None, str]:
    return max("a", "bc", "de", key=len), min(words, key=len, default=None), max(words)


def sorting(xs: list[int], p: bool) -> tuple[list[int], list[int]]:
    return sorted(xs), sorted(xs, reverse=p)


def sorting_is_stable(ps: list[tuple[int, str]], p: bool) -> list[tuple[int, str]]:
    return sorted(ps, key=lambda pair: pair[0] % 2, reverse=p)


def sorting_tuples(ps: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return sorted(ps)


def sorting_equal_numbers(xs: list[int | bool]) -> list[int | bool]:
    return sorted(xs, reverse=True)


def sorting_floats(fs: list[float]) -> tuple[list[float], float]:
    return sorted(fs), max(fs, default=0.0)


def sort_in_place(xs: list[int], words: list[str]) -> None:
    xs.sort(reverse=True)
    words.sort(key=lambda w: (len(w), w))


def either_sequence(xs: list[int] | tuple[int, ...] | None) -> list[int]:
    return [x + len(xs) for x in xs]


def stored_iterators(xs: list[int], n: int) -> tuple[list[int], int]:
    xs = map(lambda x: x + n, xs)
    odd = filter(lambda x: x % 2, xs)
    steps = range(n % 5)
    return list(odd), sum(steps) + max(steps, default=0)


def sorting_either_kind(xs: list[int | str]) -> tuple[list[int | str], int | str]:
    return sorted(xs, reverse=True), min(xs)


def float_sums(fs: list[float]) -> tuple[float, int | float]:
    return sum(fs, 0.0), sum(fs, 0)
