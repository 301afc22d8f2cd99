"""Code that the model would get wrong. The comment above each def is the code of its refusal."""

from itertools import groupby


# unsupported-evaluation-order
def extension_reads_itself(xs: list[int]) -> list[int]:
    out = []
    out.extend(x for x in xs if x not in out)
    return out


# unsupported-evaluation-order
def key_reads_the_sorted_list(xs: list[int]) -> list[int]:
    xs.sort(key=lambda x: xs.count(x))
    return xs


# unsupported-alias
def key_reads_an_alias(xs: list[int]) -> list[int]:
    b = xs
    xs.sort(key=lambda x: len(b) * x)
    return xs


# unsupported-iteration
def filter_reads_what_the_loop_rebinds(xs: list[int]) -> int:
    m = 0
    for x in filter(lambda v: v > m, xs):
        m = x - 1
    return m


# unsupported-alias
def source_changes_before_use(xs: list[int]) -> list[int]:
    g = (x for x in xs)
    xs.append(1)
    return list(g)


# unsupported-iterator
def consumed_in_a_loop(xs: list[int]) -> int:
    g = map(abs, xs)
    t = 0
    for i in range(2):
        t += sum(g)
    return t


# unsupported-iterator
def consumed_in_a_comprehension(xs: list[int]) -> list[int]:
    g = map(abs, xs)
    return [sum(g) for _ in range(2)]


# unsupported-mutation-while-iterating
def reversed_list_shrinks(xs: list[int]) -> int:
    n = 0
    for x in reversed(xs):
        xs.pop()
        n += x
    return n


# unsupported-mutation-while-iterating
def dict_gains_keys(d: dict[int, int]) -> None:
    for k in d:
        d[k + 1] = 0


# unsupported-mutation-while-iterating
def comprehension_drains_its_source(xs: list[int]) -> list[int]:
    return [xs.pop() for x in xs]


# unsupported-evaluation-order
def argument_changes_earlier_iterable(xs: list[int], ys: list[int]) -> list[tuple[int, int]]:
    return list(zip(xs, [ys.pop()]))


# unsupported-alias
def sorted_shares_elements(rows: list[list[int]]) -> list[list[int]]:
    s = sorted(rows)
    s[0].append(1)
    return rows


# unsupported-alias
def fromkeys_shares_its_value(n: int) -> dict[int, list[int]]:
    d = dict.fromkeys([1, 2], [])
    d[1].append(n)
    return d


# unsupported-alias
def get_shares_the_value(d: dict[int, list[int]]) -> dict[int, list[int]]:
    d.get(1, []).append(3)
    return d


# unsupported-iterator
def generator_binds_late(xs: list[int]) -> int:
    k = 1
    g = (x + k for x in xs)
    k = 2
    return sum(g)


# unsupported-alias
def view_is_live(d: dict[int, int]) -> int:
    v = d.values()
    d[77] = 1
    return sum(v)


# unsupported-iterator
def consumed_twice(xs: list[int]) -> int:
    items = (x for x in xs)
    return sum(items) + sum(items)


# unsupported-iterator
def groups_are_kept(xs: list[int]) -> list[list[int]]:
    groups = [g for _, g in groupby(xs)]
    return [list(g) for g in groups]


# unsupported-iterator
def stop_iteration_ends_a_map(rows: list[list[int]]) -> list[int]:
    return list(map(lambda row: next(iter(row)), rows))


# unsupported-ordering
def sets_are_partly_ordered(sets: list[frozenset[int]]) -> list[frozenset[int]]:
    return sorted(sets)


# unsupported-key
def lists_are_unhashable(rows: list[list[int]]) -> int:
    return len(set(rows))


# unsupported-iteration
def sets_have_no_end(s: set[int]) -> list[int]:
    return list(reversed(s))


# unsupported-evaluation-order
def buffer_is_resized_while_read(b: bytearray) -> None:
    b += b


# unsupported-mutation-while-iterating
def filtered_list_grows_by_another_name(xs: list[int]) -> int:
    ys = list(xs)
    same, n = ys, 0
    for x in filter(None, ys):
        same.append(0)
        n += x
    return n
