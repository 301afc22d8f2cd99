"""Sums, products and counts."""

import math


#@ requires 0 <= i < len(xs)
#@ ensures result == sum(xs[: i + 1])
def prefix_step(xs: list[int], i: int) -> int:
    return sum(xs[:i]) + xs[i]


#@ requires 0 <= i < len(xs)
#@ ensures result == sum(xs[i:])
def suffix_step(xs: list[int], i: int) -> int:
    return xs[i] + sum(xs[i + 1 :])


#@ ensures result == sum(xs)
def split_anywhere(xs: list[int], i: int) -> int:
    return sum(xs[:i]) + sum(xs[i:])


#@ ensures sum(result) == sum(xs) + sum(ys)
def concatenated(xs: list[int], ys: list[int]) -> list[int]:
    return xs + ys


#@ requires forall x in xs :: x >= 0
#@ ensures 0 <= result <= sum(xs)
def leading_weight(xs: list[int], k: int) -> int:
    return sum(xs[:k])


#@ requires forall x in xs :: x >= 0
#@ ensures forall x in xs :: x <= result
def covers_each(xs: list[int]) -> int:
    return sum(xs)


#@ requires forall x in xs :: 0 <= x <= 100
#@ ensures 0 <= result <= 100 * len(xs)
def percentages(xs: list[int]) -> int:
    return sum(xs)


#@ requires len(xs) > 0
#@ ensures min(xs) <= result <= max(xs)
def mean(xs: list[int]) -> int:
    return sum(xs) // len(xs)


#@ requires 0 <= n < 1000
#@ ensures sum(result) == n * a
def constant_list(n: int, a: int) -> list[int]:
    return [a] * n


#@ requires len(xs) == 3
#@ ensures result == sum(xs)
def three(xs: list[int]) -> int:
    return xs[0] + xs[1] + xs[2]


#@ ensures sum(result) == 2 * sum(xs)
def scaled(xs: list[int]) -> list[int]:
    return [2 * x for x in xs]


#@ requires len(xs) == len(ys)
#@ ensures sum(result) == sum(xs) + sum(ys)
def added(xs: list[int], ys: list[int]) -> list[int]:
    return [x + y for x, y in zip(xs, ys)]


#@ requires n >= 0
#@ ensures 2 * result == n * (n + 1)
def gauss(n: int) -> int:
    return sum(range(n + 1))


#@ mutates xs
#@ requires 0 <= i < len(xs) and 0 <= j < len(xs)
#@ ensures sum(xs) == sum(old(xs))
def transfer(xs: list[int], i: int, j: int, n: int) -> None:
    xs[i] -= n
    xs[j] += n


#@ mutates xs
#@ requires len(xs) > 0
#@ ensures sum(xs) + result == sum(old(xs))
def take_first(xs: list[int]) -> int:
    return xs.pop(0)


#@ mutates xs
#@ requires len(xs) > 0
#@ ensures sum(xs) + result == sum(old(xs))
def take_last(xs: list[int]) -> int:
    return xs.pop()


#@ mutates xs
#@ requires a in xs
#@ ensures sum(xs) == sum(old(xs)) - a and xs.count(a) == old(xs).count(a) - 1
def drop(xs: list[int], a: int) -> None:
    xs.remove(a)


#@ ensures sum(result) == sum(xs)
def reordered(xs: list[int]) -> list[int]:
    return sorted(xs, reverse=True)


#@ ensures sum(result) == sum(x for x in xs if x > 0)
def filtered_sum(xs: list[int]) -> list[int]:
    return [x for x in xs if x > 0]


#@ ensures 0 <= result <= len(xs) and result == len([x for x in xs if x > 0])
def how_many(xs: list[int]) -> int:
    return sum(1 for x in xs if x > 0)


#@ ensures result == xs.count(a)
def count_by_loop(xs: list[int], a: int) -> int:
    n = 0
    for i, x in enumerate(xs):
        #@ invariant n == xs[:i].count(a)
        n += x == a
    return n


#@ ensures result == xs.count(a) and (result > 0) == (a in xs)
def count_by_sum(xs: list[int], a: int) -> int:
    return sum(x == a for x in xs)


#@ mutates xs
#@ requires 0 <= i < j < len(xs)
#@ ensures forall x in old(xs) :: xs.count(x) == old(xs).count(x)
def swap(xs: list[int], i: int, j: int) -> None:
    xs[i], xs[j] = xs[j], xs[i]


#@ ensures result == math.prod(xs)
def product_by_loop(xs: list[int]) -> int:
    p = 1
    for i, x in enumerate(xs):
        #@ invariant p == math.prod(xs[:i])
        p *= x
    return p


#@ ensures result == sum(s)
def set_total(s: set[int]) -> int:
    acc = 0
    for v in s:
        acc += v
    return acc


#@ ensures sum(result) == k * sum(xs)
def scaled_by(xs: list[int], k: int) -> list[int]:
    return [k * x for x in xs]


#@ ensures result >= abs(sum(xs))
def triangle_inequality(xs: list[int]) -> int:
    return sum(abs(x) for x in xs)


#@ requires len(xs) > 0
#@ ensures len(result) == len(xs) and sum(result) == sum(xs) and result[-1] == xs[0]
def rotated(xs: list[int]) -> list[int]:
    return xs[1:] + xs[:1]


#@ ensures result == sum(2 * d // 10 + 2 * d % 10 for d in digits)
def digit_sums(digits: list[int]) -> int:
    return sum(sum(divmod(d * 2, 10)) for d in digits)
