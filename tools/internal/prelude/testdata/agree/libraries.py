"""collections, itertools, functools, operator, bisect and heapq."""

import bisect
import copy
import heapq
import itertools
import math
import operator
from collections import Counter, OrderedDict, defaultdict, deque
from functools import reduce


def counting(xs: list[int], a: int) -> tuple[int, list[tuple[int, int]], int]:
    c = Counter(xs)
    return c[a], c.most_common(a), c.total()


def counter_changes(xs: list[int], ys: list[int], a: int) -> dict[int, int]:
    c = Counter()
    c[a] += 2
    c.update(xs)
    c.subtract(ys)
    del c[0]
    return dict(c)


def counter_algebra(xs: list[int], ys: list[int]) -> list[dict[int, int]]:
    a, b = Counter(xs), Counter(ys)
    return [dict(a + b), dict(a - b), dict(a & b), dict(a | b)]


def anagrams(s: str, t: str) -> bool:
    return Counter(s) == Counter(t)


def default_lists(ps: list[tuple[int, str]], a: int) -> dict[int, list[str]]:
    d = defaultdict(list)
    for k, v in ps:
        d[k].append(v)
    len(d[a])
    return dict(d)


def default_counts(xs: list[int]) -> list[tuple[int, int]]:
    d = defaultdict(lambda: 5)
    for x in xs:
        d[x] += 1
    return list(d.items())


def ordered_dict(ps: list[tuple[int, str]], a: int) -> tuple[tuple[int, str], list[int], bool]:
    d = OrderedDict(ps)
    d.move_to_end(a)
    return d.popitem(last=False), list(d), d == OrderedDict(ps[1:])


def queue(xs: list[int], n: int) -> tuple[int, int, list[int]]:
    q = deque(xs)
    q.append(1)
    q.appendleft(2)
    q.rotate(n)
    return q.popleft(), q.pop(), list(q)


def chains(rows: list[list[int]], xs: list[int]) -> list[list[int]]:
    return [list(itertools.chain(xs, (1,), *rows)), list(itertools.chain.from_iterable(rows))]


def products(xs: list[int], s: str) -> tuple[list[tuple[int, str]], list[tuple[int, int]]]:
    return list(itertools.product(xs, s)), list(itertools.product(xs, repeat=2))


def combinations(xs: list[int], r: int) -> list[tuple[int, ...]]:
    return list(itertools.combinations(xs[:5], r))


def pairs(xs: list[int]) -> list[int]:
    return [a - b for a, b in itertools.combinations_with_replacement(xs[:5], 2)]


def permutations(xs: list[int]) -> list[tuple[int, ...]]:
    return list(itertools.permutations(xs[:3]))


def neighbours(xs: list[int]) -> list[tuple[int, int]]:
    return list(itertools.pairwise(xs))


def sliced(xs: list[int], a: int, b: int) -> list[list[int]]:
    return [list(itertools.islice(xs, a)), list(itertools.islice(xs, 1, None, b))]


def padded(xs: list[int], ys: list[int]) -> list[tuple[int | None, int | None]]:
    return list(itertools.zip_longest(xs, ys))


def prefixes(xs: list[int]) -> list[list[int]]:
    return [list(itertools.takewhile(lambda x: x > 0, xs)), list(itertools.dropwhile(bool, xs))]


def running(xs: list[int]) -> list[list[int]]:
    return [list(itertools.accumulate(xs)), list(itertools.accumulate(xs, max, initial=0))]


def starred(xs: list[int], ys: list[int]) -> list[int]:
    return [*itertools.starmap(operator.sub, zip(xs, ys)), *itertools.repeat(7, 2)]


def reductions(xs: list[int]) -> tuple[int, int, int]:
    return reduce(operator.mul, xs, 1), reduce(lambda a, b: a - b, xs), math.prod(xs)


def getters(ps: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return sorted(ps, key=operator.itemgetter(1, 0))


def bisection(xs: list[int], a: int) -> tuple[int, int]:
    bisect.insort(xs, a)
    return bisect.bisect_left(xs, a), bisect.bisect(xs, a)


def heap(xs: list[int], a: int) -> tuple[int, int]:
    heapq.heapify(xs)
    heapq.heappush(xs, a)
    return heapq.heappop(xs), heapq.heappushpop(xs, 1)


def best(xs: list[int], n: int) -> tuple[list[int], list[int]]:
    return heapq.nlargest(n, xs, key=abs), heapq.nsmallest(n, xs)


def runs(s: str, xs: list[int]) -> tuple[list[tuple[str, int]], list[list[int]]]:
    out = []
    for _, group in itertools.groupby(xs, key=lambda x: x % 2):
        out.append(list(group))
    return [(c, len(list(run))) for c, run in itertools.groupby(s)], out


def merged(xs: list[int], ys: list[int]) -> list[int]:
    return list(heapq.merge(sorted(xs), sorted(ys), (0, 1)))


def counted_elements(xs: list[int]) -> list[int]:
    return list(Counter(xs).elements())


def shallow_copy(xs: list[int]) -> list[int]:
    ys = copy.deepcopy(copy.copy(xs))
    ys.append(1)
    return ys
