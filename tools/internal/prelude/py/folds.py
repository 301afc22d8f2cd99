"""Sums, products and counts.

A fold is a loop, which is cheap to run, whose contract ties it to a recursive
definition over a prefix, which suits induction. Most lemmas relate two folds
that a proof already mentions. They create no new fold, so they cannot loop.
"""

from base import T, identical, models, updated
from divisibility import products_agree
from seqs import inserted, mirrored, position, removed

# @ from base import holds


# @ requires 0 <= n <= len(xs)
# @ ensures n == 0 ==> result == 0
# @ ensures n == 1 ==> result == xs[0]
# @ decreases n
def total_to(xs: list[int], n: int) -> int:
    return 0 if n == 0 else total_to(xs, n - 1) + xs[n - 1]


# @ ensures result == total_to(xs, len(xs))
@models("sum")
def total(xs: list[int], /) -> int:
    acc = 0
    for i in range(len(xs)):
        # @ invariant acc == total_to(xs, i)
        acc += xs[i]
    return acc


# @ requires n >= 0 and 0 <= a <= len(s) - n and 0 <= b <= len(t) - n
# @ requires forall i in range(a, a + n) :: s[i] == t[i - a + b]
# @ ensures total_to(s, a + n) - total_to(s, a) == total_to(t, b + n) - total_to(t, b)
# @ decreases n
def runs_total_alike(s: list[int], a: int, t: list[int], b: int, n: int) -> None:
    if n > 0:
        runs_total_alike(s, a, t, b, n - 1)


# @ requires 0 <= a <= b <= len(s) and forall i in range(a, b) :: s[i] >= least
# @ ensures total_to(s, b) - total_to(s, a) >= least * (b - a)
# @ decreases b
def run_total_at_least(s: list[int], a: int, b: int, least: int) -> None:
    if a < b:
        run_total_at_least(s, a, b - 1, least)


# @ requires 0 <= n <= len(s) and forall i in range(n) :: s[i] <= most
# @ ensures total_to(s, n) <= most * n
# @ decreases n
def run_total_at_most(s: list[int], n: int, most: int) -> None:
    if n > 0:
        run_total_at_most(s, n - 1, most)


# @ requires 0 <= n <= min(len(s), len(t)) and forall i in range(n) :: s[i] <= t[i]
# @ ensures total_to(s, n) <= total_to(t, n)
# @ decreases n
def run_total_below(s: list[int], t: list[int], n: int) -> None:
    if n > 0:
        run_total_below(s, t, n - 1)


# @ requires 0 <= n <= len(s) == len(t) and forall i in range(len(t)) :: t[i] == s[len(s) - 1 - i]
# @ ensures total_to(t, n) == total(s) - total_to(s, len(s) - n)
# @ decreases n
def run_total_mirrored(s: list[int], t: list[int], n: int) -> None:
    if n > 0:
        run_total_mirrored(s, t, n - 1)


def indicator(xs: list[T], x: T) -> list[int]:
    return [1 if identical(y, x) else 0 for y in xs]


# @ requires 0 <= n <= len(xs)
# @ ensures 0 <= result <= n
# @ ensures n == 1 ==> result == identical(xs[0], x)
# @ decreases n
def occurrences_to(xs: list[T], x: T, n: int) -> int:
    if n == 0:
        return 0
    return occurrences_to(xs, x, n - 1) + (1 if identical(xs[n - 1], x) else 0)


# @ ensures result == occurrences_to(xs, x, len(xs))
# @ ensures (result > 0) == holds(xs, x)
# @ ensures (result == len(xs)) == forall y in xs :: identical(y, x)
@models("list.count")
def occurrences(xs: list[T], x: T, /) -> int:
    count = 0
    for i in range(len(xs)):
        # @ invariant count == occurrences_to(xs, x, i)
        # @ invariant (count > 0) == exists k in range(i) :: identical(xs[k], x)
        # @ invariant (count == i) == forall k in range(i) :: identical(xs[k], x)
        if identical(xs[i], x):
            count += 1
    return count


# @ requires n >= 0 and 0 <= a <= len(s) - n and 0 <= b <= len(t) - n
# @ requires forall i in range(a, a + n) :: identical(s[i], t[i - a + b])
# @ ensures (
# @     occurrences_to(s, x, a + n) - occurrences_to(s, x, a)
# @     == occurrences_to(t, x, b + n) - occurrences_to(t, x, b)
# @ )
# @ decreases n
def runs_count_alike(s: list[T], a: int, t: list[T], b: int, n: int, x: T) -> None:
    if n > 0:
        runs_count_alike(s, a, t, b, n - 1, x)


# @ requires 0 <= n <= len(s) == len(t)
# @ requires forall i in range(n) :: t[i] == (1 if identical(s[i], x) else 0)
# @ ensures occurrences_to(s, x, n) == total_to(t, n)
# @ decreases n
def run_count_is_total(s: list[T], x: T, t: list[int], n: int) -> None:
    if n > 0:
        run_count_is_total(s, x, t, n - 1)


# @ trigger occurrences(a + b, x)
# @ ensures occurrences(a + b, x) == occurrences(a, x) + occurrences(b, x)
def count_of_concat(a: list[T], b: list[T], x: T) -> None:
    runs_count_alike(a, 0, a + b, 0, len(a), x)
    runs_count_alike(b, 0, a + b, len(a), len(b), x)


# @ trigger occurrences(s + [y], x)
# @ ensures occurrences(s + [y], x) == occurrences(s, x) + identical(y, x)
def count_of_appended(s: list[T], y: T, x: T) -> None:
    runs_count_alike(s, 0, s + [y], 0, len(s), x)


# @ trigger occurrences(removed(s, at), x)
# @ requires 0 <= at < len(s)
# @ ensures occurrences(removed(s, at), x) == occurrences(s, x) - identical(s[at], x)
def count_of_removed(s: list[T], at: int, x: T) -> None:
    runs_count_alike(removed(s, at), 0, s, 0, at, x)
    runs_count_alike(removed(s, at), at, s, at + 1, len(s) - at - 1, x)


# @ trigger occurrences(inserted(s, at, y), x)
# @ requires 0 <= at <= len(s)
# @ ensures occurrences(inserted(s, at, y), x) == occurrences(s, x) + identical(y, x)
def count_of_inserted(s: list[T], at: int, y: T, x: T) -> None:
    runs_count_alike(s, 0, inserted(s, at, y), 0, at, x)
    runs_count_alike(s, at, inserted(s, at, y), at + 1, len(s) - at, x)


# @ trigger occurrences(updated(s, at, y), x)
# @ requires 0 <= at < len(s)
# @ ensures (
# @     occurrences(updated(s, at, y), x) == occurrences(s, x) - identical(s[at], x) + identical(y, x)
# @ )
def count_of_updated(s: list[T], at: int, y: T, x: T) -> None:
    runs_count_alike(s, 0, updated(s, at, y), 0, at, x)
    runs_count_alike(s, at + 1, updated(s, at, y), at + 1, len(s) - at - 1, x)


# @ trigger occurrences(mirrored(s), x)
# @ ensures occurrences(mirrored(s), x) == occurrences(s, x)
def count_of_mirrored(s: list[T], x: T) -> None:
    run_count_is_total(s, x, indicator(s, x), len(s))
    run_count_is_total(mirrored(s), x, indicator(mirrored(s), x), len(s))
    run_total_mirrored(indicator(s, x), indicator(mirrored(s), x), len(s))


# @ trigger occurrences(s[a:b], x)
# @ requires 0 <= a <= b <= len(s)
# @ ensures occurrences(s[a:b], x) == occurrences_to(s, x, b) - occurrences_to(s, x, a)
def count_of_slice(s: list[T], a: int, b: int, x: T) -> None:
    runs_count_alike(s[a:b], 0, s, a, b - a, x)


# @ trigger occurrences(s, x), occurrences(t, x)
# @ requires len(s) <= len(t) <= len(s) + 1 and forall i in range(len(s)) :: identical(s[i], t[i])
# @ ensures occurrences(t, x) == occurrences(s, x) + (len(s) < len(t) and identical(t[len(s)], x))
def count_extends(s: list[T], t: list[T], x: T) -> None:
    runs_count_alike(s, 0, t, 0, len(s), x)


# @ trigger occurrences_to(s, x, m), occurrences_to(s, x, n)
# @ requires 0 <= m < len(s) and n == m + 1
# @ ensures occurrences_to(s, x, n) == occurrences_to(s, x, m) + identical(s[m], x)
def count_steps(s: list[T], x: T, m: int, n: int) -> None:
    pass


# @ trigger occurrences(s, x), total(t)
# @ requires len(s) == len(t) and forall i in range(len(s)) :: t[i] == identical(s[i], x)
# @ ensures occurrences(s, x) == total(t)
def count_is_total(s: list[T], x: T, t: list[int]) -> None:
    run_count_is_total(s, x, t, len(s))


# @ trigger total(s), total(t)
# @ requires len(s) <= len(t) <= len(s) + 1 and forall i in range(len(s)) :: s[i] == t[i]
# @ ensures total(t) == total(s) + (t[len(s)] if len(s) < len(t) else 0)
def total_extends(s: list[int], t: list[int]) -> None:
    runs_total_alike(s, 0, t, 0, len(s))


# @ trigger total(s), total(t)
# @ requires len(s) <= len(t) and forall i in range(len(t)) :: t[i] >= (s[i] if i < len(s) else 0)
# @ ensures total(s) <= total(t)
def total_is_monotonic(s: list[int], t: list[int]) -> None:
    run_total_below(s, t, len(s))
    run_total_at_least(t, len(s), len(t), 0)


# @ trigger total(s)
# @ ensures (forall x in s :: x >= 0) ==> total(s) >= 0
# @ ensures (forall x in s :: x >= 1) ==> total(s) >= len(s)
# @ ensures (forall x in s :: x <= 0) ==> total(s) <= 0
# @ ensures (forall x in s :: x <= 1) ==> total(s) <= len(s)
def total_is_bounded(s: list[int]) -> None:
    if all(x >= 0 for x in s):
        run_total_at_least(s, 0, len(s), 1 if all(x >= 1 for x in s) else 0)
    if all(x <= 1 for x in s):
        run_total_at_most(s, len(s), 0 if all(x <= 0 for x in s) else 1)


# @ trigger total(s), s[at]
# @ requires 0 <= at < len(s) and forall x in s :: x >= 0
# @ ensures s[at] <= total(s)
def total_covers_element(s: list[int], at: int) -> None:
    run_total_at_least(s, 0, at, 0)
    run_total_at_least(s, at + 1, len(s), 0)


# @ trigger total(s[a:b])
# @ requires 0 <= a <= b <= len(s)
# @ ensures total(s[a:b]) == total_to(s, b) - total_to(s, a)
def total_of_slice(s: list[int], a: int, b: int) -> None:
    runs_total_alike(s[a:b], 0, s, a, b - a)


# @ trigger total_to(s, m), total_to(s, n)
# @ requires 0 <= m < len(s) and n == m + 1
# @ ensures total_to(s, n) == total_to(s, m) + s[m]
def total_steps(s: list[int], m: int, n: int) -> None:
    pass


# @ trigger total(a + b)
# @ ensures total(a + b) == total(a) + total(b)
def total_of_concat(a: list[int], b: list[int]) -> None:
    runs_total_alike(a, 0, a + b, 0, len(a))
    runs_total_alike(b, 0, a + b, len(a), len(b))


# @ trigger total(s + [x])
# @ ensures total(s + [x]) == total(s) + x
def total_of_appended(s: list[int], x: int) -> None:
    runs_total_alike(s, 0, s + [x], 0, len(s))


# @ trigger total(updated(s, at, x))
# @ requires 0 <= at < len(s)
# @ ensures total(updated(s, at, x)) == total(s) - s[at] + x
def total_of_updated(s: list[int], at: int, x: int) -> None:
    runs_total_alike(s, 0, updated(s, at, x), 0, at)
    runs_total_alike(s, at + 1, updated(s, at, x), at + 1, len(s) - at - 1)


# @ trigger total(inserted(s, at, x))
# @ requires 0 <= at <= len(s)
# @ ensures total(inserted(s, at, x)) == total(s) + x
def total_of_inserted(s: list[int], at: int, x: int) -> None:
    runs_total_alike(s, 0, inserted(s, at, x), 0, at)
    runs_total_alike(s, at, inserted(s, at, x), at + 1, len(s) - at)


# @ trigger total(removed(s, at))
# @ requires 0 <= at < len(s)
# @ ensures total(removed(s, at)) == total(s) - s[at]
def total_of_removed(s: list[int], at: int) -> None:
    runs_total_alike(removed(s, at), 0, s, 0, at)
    runs_total_alike(removed(s, at), at, s, at + 1, len(s) - at - 1)


# @ trigger total(mirrored(s))
# @ ensures total(mirrored(s)) == total(s)
def total_of_mirrored(s: list[int]) -> None:
    run_total_mirrored(s, mirrored(s), len(s))


# @ requires 0 < n <= len(s)
# @ ensures 0 <= result < n
# @ ensures forall i in range(n) :: (s[i] <= s[result] if highest else s[i] >= s[result])
# @ decreases n
def extreme_at(s: list[int], n: int, highest: bool) -> int:
    if n == 1:
        return 0
    best = extreme_at(s, n - 1, highest)
    return n - 1 if (s[n - 1] > s[best]) == highest else best


# @ trigger total(s)
# @ requires len(s) > 0
# @ ensures len(s) * s[extreme_at(s, len(s), False)] <= total(s)
# @ ensures total(s) <= len(s) * s[extreme_at(s, len(s), True)]
def rare_total_between_extremes(s: list[int]) -> None:
    run_total_at_least(s, 0, len(s), s[extreme_at(s, len(s), False)])
    run_total_at_most(s, len(s), s[extreme_at(s, len(s), True)])


# @ trigger total(s)
# @ ensures len(s) == 2 ==> total(s) == s[0] + s[1]
# @ ensures len(s) == 3 ==> total(s) == s[0] + s[1] + s[2]
# @ ensures len(s) == 4 ==> total(s) == s[0] + s[1] + s[2] + s[3]
def rare_total_of_few(s: list[int]) -> None:
    if len(s) >= 2:
        total_steps(s, 0, 1)
        total_steps(s, 1, 2)
    if len(s) >= 3:
        total_steps(s, 2, 3)


# @ requires 0 <= n <= len(s) and forall i in range(n) :: s[i] == first + i
# @ ensures 2 * total_to(s, n) == n * (2 * first + n - 1)
# @ decreases n
def run_total_of_range(s: list[int], first: int, n: int) -> None:
    if n > 0:
        run_total_of_range(s, first, n - 1)


# @ trigger total(s)
# @ requires len(s) > 0 and forall i in range(len(s)) :: s[i] == s[0] + i
# @ ensures 2 * total(s) == len(s) * (2 * s[0] + len(s) - 1)
def rare_total_of_range(s: list[int]) -> None:
    run_total_of_range(s, s[0], len(s))


# @ requires 0 <= n <= len(s) == len(t) == len(u) and forall i in range(n) :: u[i] == s[i] + t[i]
# @ ensures total_to(u, n) == total_to(s, n) + total_to(t, n)
# @ decreases n
def run_totals_add(s: list[int], t: list[int], u: list[int], n: int) -> None:
    if n > 0:
        run_totals_add(s, t, u, n - 1)


# @ trigger total(s), total(t), total(u)
# @ requires len(s) == len(t) == len(u) and forall i in range(len(u)) :: u[i] == s[i] + t[i]
# @ ensures total(u) == total(s) + total(t)
def rare_totals_add(s: list[int], t: list[int], u: list[int]) -> None:
    run_totals_add(s, t, u, len(s))


# @ requires 0 <= n <= len(s) == len(t) and forall i in range(n) :: t[i] == s[i] + gap
# @ ensures total_to(t, n) == total_to(s, n) + n * gap
# @ decreases n
def run_total_shifted(s: list[int], t: list[int], gap: int, n: int) -> None:
    if n > 0:
        run_total_shifted(s, t, gap, n - 1)


# @ trigger total(s), total(t)
# @ requires 0 < len(s) == len(t) and forall i in range(len(s)) :: t[i] == s[i] + t[0] - s[0]
# @ ensures total(t) == total(s) + len(s) * (t[0] - s[0])
def rare_total_shifted(s: list[int], t: list[int]) -> None:
    run_total_shifted(s, t, t[0] - s[0], len(s))


# @ requires 0 <= n <= len(s) == len(t) and forall i in range(n) :: t[i] == factor * s[i]
# @ ensures total_to(t, n) == factor * total_to(s, n)
# @ decreases n
def run_total_scaled(s: list[int], t: list[int], factor: int, n: int) -> None:
    if n > 0:
        run_total_scaled(s, t, factor, n - 1)
        products_agree(factor, total_to(s, n), total_to(s, n - 1) + s[n - 1])


# @ trigger factor * total(s), total(t)
# @ requires len(s) == len(t) and forall i in range(len(s)) :: t[i] == factor * s[i]
# @ ensures total(t) == factor * total(s)
def rare_total_scaled(s: list[int], t: list[int], factor: int) -> None:
    run_total_scaled(s, t, factor, len(s))


# @ requires 0 <= n <= len(s) == len(t) and forall i in range(n) :: s[i] + t[i] >= 0
# @ ensures total_to(s, n) + total_to(t, n) >= 0
# @ decreases n
def run_totals_offset(s: list[int], t: list[int], n: int) -> None:
    if n > 0:
        run_totals_offset(s, t, n - 1)


# @ trigger total(s), total(t)
# @ requires len(s) == len(t) and forall i in range(len(s)) :: s[i] + t[i] >= 0
# @ ensures total(s) + total(t) >= 0
def rare_totals_offset(s: list[int], t: list[int]) -> None:
    run_totals_offset(s, t, len(s))


def distinct(xs: list[T]) -> bool:
    return all(not identical(xs[i], xs[j]) for j in range(len(xs)) for i in range(j))


# @ requires 0 <= n == len(t) <= len(s) and distinct(s) and forall i in range(n) :: s[i] in t
# @ ensures total_to(s, n) == total(t)
# @ decreases n
def run_total_permuted(s: list[int], t: list[int], n: int) -> None:
    if n > 0:
        run_total_permuted(s, removed(t, position(t, s[n - 1])), n - 1)


# @ trigger total(s), total(t)
# @ requires len(s) == len(t) and distinct(s) and forall x in s :: x in t
# @ ensures total(s) == total(t)
def rare_total_permuted(s: list[int], t: list[int]) -> None:
    run_total_permuted(s, t, len(s))


# @ requires 0 <= n <= len(xs)
# @ ensures n == 0 ==> result == 1
# @ decreases n
def product_to(xs: list[int], n: int) -> int:
    return 1 if n == 0 else product_to(xs, n - 1) * xs[n - 1]


# @ ensures result == product_to(xs, len(xs))
# @ ensures (result == 0) == (0 in xs)
# @ ensures (forall x in xs :: x >= 0) ==> result >= 0
@models("math.prod")
def product(xs: list[int], /) -> int:
    acc = 1
    for i in range(len(xs)):
        # @ invariant acc == product_to(xs, i)
        # @ invariant (acc == 0) == exists k in range(i) :: xs[k] == 0
        # @ invariant (forall x in xs :: x >= 0) ==> acc >= 0
        acc *= xs[i]
    return acc


# @ requires 0 <= n <= min(len(s), len(t)) and forall i in range(n) :: s[i] == t[i]
# @ ensures product_to(s, n) == product_to(t, n)
# @ decreases n
def runs_multiply_alike(s: list[int], t: list[int], n: int) -> None:
    if n > 0:
        runs_multiply_alike(s, t, n - 1)


# @ trigger product(s), product(t)
# @ requires len(s) <= len(t) <= len(s) + 1 and forall i in range(len(s)) :: s[i] == t[i]
# @ ensures product(t) == (product(s) * t[len(s)] if len(s) < len(t) else product(s))
def product_extends(s: list[int], t: list[int]) -> None:
    runs_multiply_alike(s, t, len(s))
