"""Operands that change what other operands read."""

from collections import defaultdict


def key_reads_another_list(xs: list[int], ys: list[int]) -> list[int]:
    xs.sort(key=lambda x: len(ys) * x)
    return xs


def left_operand_is_read_late(xs: list[int]) -> list[int]:
    return xs + [xs.pop()]


def index_changes_the_list(xs: list[int]) -> int:
    return xs[xs.pop()]


def value_comes_before_index(xs: list[int]) -> None:
    xs[xs.pop()] = xs.pop()


def bound_changes_the_list(xs: list[int]) -> list[int]:
    return xs[xs.pop() : len(xs)]


def default_changes_the_dict(d: dict[int, int]) -> int:
    return d.get(1, d.pop(1, 5))


def list_grows_on_the_way(xs: list[int]) -> int:
    n = 0
    for i, x in enumerate(xs):
        if len(xs) < 6:
            xs.append(x)
        n += x
    return n


def item_changes_the_list(xs: list[int]) -> bool:
    return xs.pop() in xs


def operand_changes_the_list(xs: list[int]) -> bool:
    return xs == [xs.pop()]


def copies_are_fresh(xs: list[int]) -> list[int]:
    a = list(xs)
    b = sorted(xs)
    c = xs[::-1]
    d = xs * 1
    e = xs.copy()
    f = [x for x in xs]
    for y in (1,):
        a.append(1)
        b.append(1)
        c.append(1)
        d.append(1)
        e.append(1)
        f.append(1)
    return xs + a + b + c + d + e + f


def condition_raises_first(xs: list[int]) -> int:
    return sum(1 // x for x in xs if xs[x])


def arguments_change_the_list(xs: list[int]) -> list[int]:
    xs.insert(xs.pop(), xs.pop())
    return xs


def buffer_extends_itself(b: bytearray, c: bytearray) -> bytearray:
    b.extend(c)
    return b


def set_meets_itself(s: set[int]) -> set[int]:
    s -= s
    s.update(s)
    return s


def slice_takes_itself(xs: list[int]) -> list[int]:
    xs[1:2] = xs
    return xs


def reading_a_defaultdict_writes(xs: list[int]) -> int:
    d = defaultdict(int)
    return sum(d[x] for x in xs) + len(d)


def failed_sort_keeps_the_list(xs: list[int]) -> list[int]:
    try:
        xs.sort(key=lambda x: 1 // x)
    except ZeroDivisionError:
        pass
    return xs


def inner_loop_shadows_the_source(xs: list[int]) -> list[int]:
    i = 0
    return [xs[i] for i in range(len(xs)) for xs in [[i]]]


def buffer_is_added_to(b: bytearray, c: bytearray) -> None:
    b += c
