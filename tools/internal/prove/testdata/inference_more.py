"""More loops with no invariant and no measure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    price: int
    count: int


#@ requires forall it in items :: it.price >= 0 and it.count >= 0
#@ ensures result == sum(it.price * it.count for it in items) and result >= 0
def bill(items: list[Item]) -> int:
    acc = 0
    for it in items:
        acc += it.price * it.count
    return acc


#@ requires len(words) > 0
#@ ensures result in words and forall w in words :: len(w) <= len(result)
def longest(words: list[str]) -> str:
    best = words[0]
    for w in words:
        if len(w) > len(best):
            best = w
    return best


#@ ensures len(result) == min(len(a), len(b))
#@ ensures forall i in range(len(result)) :: result[i] == a[i] + b[i]
def add_pairs(a: list[int], b: list[int]) -> list[int]:
    out = []
    for x, y in zip(a, b):
        out.append(x + y)
    return out


#@ ensures forall i in result :: 0 <= i < len(xs) and xs[i] == key
#@ ensures forall i in range(len(xs)) :: xs[i] == key ==> i in result
#@ ensures forall k in range(1, len(result)) :: result[k - 1] < result[k]
def positions(xs: list[int], key: int) -> list[int]:
    out = []
    for i, x in enumerate(xs):
        if x == key:
            out.append(i)
    return out


#@ ensures len(result) == sum(len(row) for row in rows)
def flatten(rows: list[list[int]]) -> list[int]:
    out: list[int] = []
    for row in rows:
        for x in row:
            out.append(x)
    return out


#@ ensures len(result) == sum(len(row) for row in rows)
def flatten2(rows: list[list[int]]) -> list[int]:
    out: list[int] = []
    for row in rows:
        out.extend(row)
    return out


#@ mutates xs
#@ ensures forall i in range(len(xs)), j in range(i, len(xs)) :: xs[i] <= xs[j]
def selection_sort(xs: list[int]) -> None:
    for i in range(len(xs)):
        m = i
        for j in range(i + 1, len(xs)):
            if xs[j] < xs[m]:
                m = j
        xs[i], xs[m] = xs[m], xs[i]


#@ mutates xs
#@ ensures 0 <= result <= len(xs) and forall i in range(result) :: xs[i] != 0
def compact(xs: list[int]) -> int:
    w = 0
    for r in range(len(xs)):
        if xs[r] != 0:
            xs[w] = xs[r]
            w += 1
    return w


#@ requires size > 0 and forall x in xs :: 0 <= x < size
#@ ensures len(result) == size and sum(result) == len(xs)
#@ ensures forall c in result :: c >= 0
def histogram(xs: list[int], size: int) -> list[int]:
    out = [0] * size
    for x in xs:
        out[x] += 1
    return out


#@ requires 0 < k <= len(xs)
#@ ensures len(result) == len(xs) - k + 1
#@ ensures forall i in range(len(result)) :: result[i] == sum(xs[i : i + k])
def windows(xs: list[int], k: int) -> list[int]:
    acc = sum(xs[:k])
    out = [acc]
    for i in range(k, len(xs)):
        acc += xs[i] - xs[i - k]
        out.append(acc)
    return out


#@ requires amount >= 0 and forall c in coins :: c > 0
#@ ensures len(result) == len(coins) and forall n in result :: n >= 0
def change(amount: int, coins: list[int]) -> list[int]:
    out = []
    for c in coins:
        out.append(amount // c)
        amount %= c
    return out


#@ requires step > 0
#@ ensures result >= x and result % step == 0 and result < x + step
#@ requires x >= 0
def round_up(x: int, step: int) -> int:
    r = 0
    while r < x:
        r += step
    return r


#@ ensures result == sum(1 for c in s if c in "aeiou")
#@ ensures 0 <= result <= len(s)
def vowels(s: str) -> int:
    n = 0
    for c in s:
        if c in "aeiou":
            n += 1
    return n


#@ ensures result ==> s.count("(") == s.count(")")
def balanced(s: str) -> bool:
    depth = 0
    for c in s:
        if c == "(":
            depth += 1
        elif c == ")":
            depth -= 1
            if depth < 0:
                return False
    return depth == 0


#@ ensures result not in used and result >= 0
#@ ensures forall k in range(result) :: k in used
#@ requires forall u in used :: u < 1000
def first_free(used: list[int]) -> int:
    k = 0
    while k in used:
        k += 1
    return k


#@ ensures result == sum(d.values())
def values_total(d: dict[str, int]) -> int:
    acc = 0
    for v in d.values():
        acc += v
    return acc


#@ ensures forall k in b :: k in result and result[k] == b[k]
#@ ensures forall k in a :: k in result and (k not in b ==> result[k] == a[k])
def overlay(a: dict[str, int], b: dict[str, int]) -> dict[str, int]:
    out = dict(a)
    for k, v in b.items():
        out[k] = v
    return out


#@ ensures forall x in s :: x <= result
#@ ensures result == 0 or result in s
def set_peak(s: set[int]) -> int:
    best = 0
    for x in s:
        if x > best:
            best = x
    return best


#@ ensures 0 <= result <= len(s) and forall i in range(result, len(s)) :: s[i] == "0"
#@ ensures result == 0 or s[result - 1] != "0"
def trailing(s: str) -> int:
    end = len(s)
    while end > 0 and s[end - 1] == "0":
        end -= 1
    return end


#@ requires n >= 0
#@ ensures len(result) == n + 1 and forall i in range(n + 1) :: result[i] >= 1
def ways(n: int) -> list[int]:
    dp = [1] * (n + 1)
    for i in range(2, n + 1):
        dp[i] = dp[i - 1] + dp[i - 2]
    return dp


#@ requires len(xs) > 0
#@ ensures forall x in xs :: x <= result
def kadane(xs: list[int]) -> int:
    best = cur = xs[0]
    for x in xs[1:]:
        cur = max(x, cur + x)
        best = max(best, cur)
    return best


#@ requires a > 0 and b > 0
#@ ensures 0 < result <= min(a, b)
def subtract_gcd(a: int, b: int) -> int:
    while a != b:
        if a > b:
            a -= b
        else:
            b -= a
    return a


#@ requires forall d in digits :: 0 <= d <= 9
#@ ensures 0 <= result < 10 ** len(digits)
def from_digits(digits: list[int]) -> int:
    n = 0
    for d in digits:
        n = n * 10 + d
    return n


#@ ensures result[0] + result[1] == len(flags) and result[0] == sum(flags)
def tally_flags(flags: list[bool]) -> tuple[int, int]:
    yes = no = 0
    for f in flags:
        if f:
            yes += 1
        else:
            no += 1
    return yes, no


#@ ensures sum(p[1] for p in result) == len(s) and forall p in result :: p[1] >= 1
def run_lengths(s: str) -> list[tuple[str, int]]:
    out: list[tuple[str, int]] = []
    i = 0
    while i < len(s):
        j = i
        while j < len(s) and s[j] == s[i]:
            j += 1
        out.append((s[i], j - i))
        i = j
    return out


#@ requires n >= 0
#@ ensures len(result) == n and forall i in range(n) :: len(result[i]) == n
#@ ensures forall i in range(n), j in range(n) :: result[i][j] == (1 if i == j else 0)
def identity(n: int) -> list[list[int]]:
    out = []
    for i in range(n):
        row = []
        for j in range(n):
            row.append(1 if i == j else 0)
        out.append(row)
    return out


#@ requires balance >= 0
#@ ensures result >= 0
#@ ensures result <= balance + sum(x for x in moves if x > 0)
def ledger(balance: int, moves: list[int]) -> int:
    for m in moves:
        if balance + m >= 0:
            balance += m
    return balance
