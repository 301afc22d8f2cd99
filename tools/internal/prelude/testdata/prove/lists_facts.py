"""Slices, searches, extrema, sorting and comprehensions."""

import bisect
import heapq


#@ ensures result == xs
def mirror_twice(xs: list[int]) -> list[int]:
    return xs[::-1][::-1]


#@ ensures (forall x in xs :: x in result) and forall x in result :: x in xs
def mirror_keeps_elements(xs: list[int]) -> list[int]:
    return xs[::-1]


#@ ensures len(result) == (len(xs) + 1) // 2
#@ ensures forall i in range(len(result)) :: result[i] == xs[2 * i]
def evens(xs: list[int]) -> list[int]:
    return xs[::2]


#@ requires a in xs
#@ ensures xs[result] == a and a not in xs[:result]
def first_place(xs: list[int], a: int) -> int:
    return xs.index(a)


#@ mutates xs
#@ requires 0 <= i <= len(xs)
#@ ensures xs == old(xs)[:i] + [a] + old(xs)[i:]
def insert(xs: list[int], i: int, a: int) -> None:
    xs.insert(i, a)


#@ requires len(xs) > 0
#@ ensures forall a in xs, b in xs :: a - b <= result
def spread(xs: list[int]) -> int:
    return max(xs) - min(xs)


#@ requires len(xs) > 0 and len(ys) > 0
#@ ensures result == max(xs + ys)
def max_of_both(xs: list[int], ys: list[int]) -> int:
    return max(max(xs), max(ys))


#@ requires len(words) > 0
#@ ensures result in words and forall w in words :: len(w) <= len(result)
def longest(words: list[str]) -> str:
    return max(words, key=len)


#@ ensures forall j in range(len(result)), i in range(j) :: result[i] <= result[j]
#@ ensures forall x in xs :: result.count(x) == xs.count(x)
def ascending(xs: list[int]) -> list[int]:
    return sorted(xs)


#@ ensures forall i in range(1, len(result)) :: result[i - 1] >= result[i]
def descending(xs: list[int]) -> list[int]:
    return sorted(xs, reverse=True)


#@ ensures result == sorted(xs)
def sort_twice(xs: list[int]) -> list[int]:
    return sorted(sorted(xs))


#@ requires len(xs) > 0
#@ ensures result == (min(xs), max(xs))
def ends(xs: list[int]) -> tuple[int, int]:
    s = sorted(xs)
    return s[0], s[-1]


#@ ensures forall i in range(1, len(result)) :: len(result[i - 1]) <= len(result[i])
#@ ensures (forall w in words :: w in result) and forall w in result :: w in words
def by_length(words: list[str]) -> list[str]:
    return sorted(words, key=len)


#@ ensures forall i in range(1, len(result)) :: result[i - 1] <= result[i]
def alphabetical(words: list[str]) -> list[str]:
    return sorted(words)


#@ ensures forall i in range(1, len(result)) :: result[i - 1] < result[i]
#@ ensures forall x in xs :: x in result
def distinct_sorted(xs: list[int]) -> list[int]:
    return sorted(set(xs))


#@ requires forall j in range(len(xs)), i in range(j) :: xs[i] <= xs[j]
#@ ensures forall j in range(len(result)), i in range(j) :: result[i] <= result[j]
def filter_keeps_order(xs: list[int]) -> list[int]:
    return [x for x in xs if x % 2 == 0]


#@ ensures len(result[0]) + len(result[1]) == len(xs)
def partition(xs: list[int]) -> tuple[list[int], list[int]]:
    return [x for x in xs if x < 0], [x for x in xs if x >= 0]


#@ ensures result == [x for x in xs if x > 0]
def filter_by_loop(xs: list[int]) -> list[int]:
    out: list[int] = []
    for i, x in enumerate(xs):
        #@ invariant out == [y for y in xs[:i] if y > 0]
        if x > 0:
            out.append(x)
    return out


#@ ensures result is None <==> forall x in xs :: x % 2 == 1
#@ ensures result is not None ==> result in xs and result % 2 == 0
def first_even(xs: list[int]) -> int | None:
    return next((x for x in xs if x % 2 == 0), None)


#@ ensures len(result) == sum(len(row) for row in rows)
#@ ensures forall row in rows, x in row :: x in result
def flatten(rows: list[list[int]]) -> list[int]:
    return [x for row in rows for x in row]


#@ mutates xs
#@ requires forall j in range(len(xs)), i in range(j) :: xs[i] <= xs[j]
#@ ensures a in xs and forall j in range(len(xs)), i in range(j) :: xs[i] <= xs[j]
def insort(xs: list[int], a: int) -> None:
    bisect.insort(xs, a)


#@ requires len(xs) > 0
#@ ensures result == min(xs)
def heap_minimum(xs: list[int]) -> int:
    heap = list(xs)
    heapq.heapify(heap)
    return heapq.heappop(heap)


#@ requires a < b <= c
#@ ensures result
def order_is_transitive(a: str, b: str, c: str) -> bool:
    return a < c


#@ requires len(words) > 0
#@ ensures result == max(words)
def last_word(words: list[str]) -> str:
    best = words[0]
    for i, word in enumerate(words):
        #@ invariant best in words and forall k in range(i) :: words[k] <= best
        if word > best:
            best = word
    return best


#@ ensures result
def prefix_comes_first(a: str, b: str) -> bool:
    return a <= a + b


#@ ensures result is not None ==> exists i in range(len(xs)) :: xs[i] == result and forall j in range(i) :: xs[j] <= 0
def first_positive(xs: list[int]) -> int | None:
    return next((x for x in xs if x > 0), None)


#@ ensures result <==> sorted(xs) == xs
def is_sorted(xs: list[int]) -> bool:
    return all(xs[i] <= xs[i + 1] for i in range(len(xs) - 1))


#@ requires 0 <= k <= len(xs)
#@ ensures len(result) == k and forall x in result :: x in xs
#@ ensures k > 0 ==> result[0] == max(xs)
def best_few(xs: list[int], k: int) -> list[int]:
    return sorted(xs, reverse=True)[:k]


#@ ensures forall i in range(len(result)), j in range(i) :: result[i] != result[j]
#@ ensures forall x in xs :: x in result
def deduplicated(xs: list[int]) -> list[int]:
    return list(dict.fromkeys(xs))
