"""Dicts and sets."""

from collections import Counter, defaultdict


#@ ensures result
def de_morgan(s: set[int], t: set[int], u: set[int]) -> bool:
    return u - (s | t) == (u - s) & (u - t)


#@ ensures result == (s | t) - (s & t)
def symmetric(s: set[int], t: set[int]) -> set[int]:
    return s ^ t


#@ ensures len(t) <= result <= len(s) + len(t) and len(s & t) <= len(t)
def sizes(s: set[int], t: set[int]) -> int:
    return len(s | t)


#@ ensures result <==> exists i in range(len(xs)), j in range(i) :: xs[i] == xs[j]
def has_duplicates(xs: list[int]) -> bool:
    return len(set(xs)) != len(xs)


#@ requires forall k in s :: k in d and d[k] > 0
#@ ensures result
def every_member(s: set[int], d: dict[int, int]) -> bool:
    return all(d[k] >= 1 for k in s)


#@ ensures len(result) == len(s) and set(result) == s
def listed(s: set[int]) -> list[int]:
    return list(s)


#@ ensures len(result) == len(d) and forall k in d :: result[k] == 2 * d[k]
def doubled(d: dict[int, int]) -> dict[int, int]:
    return {k: 2 * v for k, v in d.items()}


#@ ensures forall k in result :: k in d and result[k] == d[k] > 0
#@ ensures forall k in d :: d[k] > 0 ==> k in result
def positive(d: dict[int, int]) -> dict[int, int]:
    return {k: v for k, v in d.items() if v > 0}


#@ ensures forall k in e :: result[k] == e[k]
#@ ensures forall k in d :: k not in e ==> result[k] == d[k]
def overridden(d: dict[int, int], e: dict[int, int]) -> dict[int, int]:
    return {**d, **e}


#@ requires len(d) > 0
#@ ensures result in d and forall v in d.values() :: v <= d[result]
def best_key(d: dict[int, int]) -> int:
    return max(d, key=lambda k: d[k])


#@ mutates d
#@ requires k in d
#@ ensures sum(d.values()) == sum(old(d).values()) + n
def deposit(d: dict[int, int], k: int, n: int) -> None:
    d[k] += n


#@ ensures result == xs.count(a)
def frequency(xs: list[int], a: int) -> int:
    return Counter(xs)[a]


#@ ensures result == 2
def defaulted(a: int) -> int:
    d = defaultdict(int)
    d[a] += 1
    d[a] += 1
    return d[a]


#@ ensures result == sum(d.values())
def total_by_loop(d: dict[str, int]) -> int:
    acc = 0
    for v in d.values():
        acc += v
    return acc


#@ ensures sum(result.values()) == len(words)
def histogram(words: list[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for i, word in enumerate(words):
        #@ invariant sum(counts.values()) == i
        counts[word] = counts.get(word, 0) + 1
    return counts


#@ mutates d
#@ requires k in d and forall v in d.values() :: v >= 0
#@ ensures 0 <= result == sum(old(d).values()) - sum(d.values()) <= sum(old(d).values())
def close_account(d: dict[str, int], k: str) -> int:
    return d.pop(k)


#@ mutates d
#@ ensures forall k in old(d) :: d[k] == old(d)[k] + 1
def increment_all(d: dict[str, int]) -> None:
    for k in d:
        #@ invariant list(d) == list(old(d))
        #@ invariant all(d[j] == v + (i < loop_index()) for i, (j, v) in enumerate(old(d).items()))
        d[k] += 1
