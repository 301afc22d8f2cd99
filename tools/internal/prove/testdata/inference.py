"""Loops with no invariant and no measure."""

import math


#@ requires len(xs) > 0
#@ ensures result in xs and forall x in xs :: result <= x
def smallest(xs: list[int]) -> int:
    low = xs[0]
    for x in xs[1:]:
        if x < low:
            low = x
    return low


#@ requires len(xs) > 0
#@ ensures result == max(xs)
def largest(xs: list[int]) -> int:
    high = xs[0]
    for i in range(1, len(xs)):
        high = max(high, xs[i])
    return high


#@ ensures result is None <==> len(xs) == 0
#@ ensures result is not None ==> result in xs and forall x in xs :: x <= result
def maybe_largest(xs: list[int]) -> int | None:
    best = None
    for x in xs:
        if best is None or x > best:
            best = x
    return best


#@ requires len(xs) > 0
#@ ensures forall x in xs :: result[0] <= x <= result[1]
def extent(xs: list[int]) -> tuple[int, int]:
    lo = hi = xs[0]
    for x in xs:
        if x < lo:
            lo = x
        elif x > hi:
            hi = x
    return lo, hi


#@ ensures result == xs.count(key)
def occurrences(xs: list[int], key: int) -> int:
    n = 0
    for x in xs:
        if x == key:
            n += 1
    return n


#@ ensures result == len([x for x in xs if x % 2 == 0])
def count_even(xs: list[int]) -> int:
    n = 0
    for x in xs:
        if x % 2 == 0:
            n += 1
    return n


#@ requires len(a) == len(b)
#@ ensures result == sum(x * y for x, y in zip(a, b))
def dot(a: list[int], b: list[int]) -> int:
    acc = 0
    for i in range(len(a)):
        acc += a[i] * b[i]
    return acc


#@ ensures len(result) == len(xs)
#@ ensures forall i in range(len(xs)) :: result[i] == sum(xs[: i + 1])
def running_total(xs: list[int]) -> list[int]:
    out: list[int] = []
    acc = 0
    for x in xs:
        acc += x
        out.append(acc)
    return out


#@ ensures len(result) == len(xs)
#@ ensures forall i in range(len(xs)), j in range(i + 1) :: xs[j] <= result[i]
def running_peak(xs: list[int]) -> list[int]:
    out: list[int] = []
    for x in xs:
        out.append(max(out[-1], x) if out else x)
    return out


#@ ensures result == [x * 2 for x in xs if x > 0]
def doubled_positives(xs: list[int]) -> list[int]:
    out = []
    for x in xs:
        if x <= 0:
            continue
        out.append(x * 2)
    return out


#@ ensures len(result[0]) + len(result[1]) == len(xs)
#@ ensures forall x in result[0] :: x < pivot
#@ ensures forall x in result[1] :: x >= pivot
def partition(xs: list[int], pivot: int) -> tuple[list[int], list[int]]:
    low, high = [], []
    for x in xs:
        if x < pivot:
            low.append(x)
        else:
            high.append(x)
    return low, high


#@ ensures result == -1 ==> key not in xs
#@ ensures result != -1 ==> xs[result] == key and key not in xs[result + 1 :]
def last_position(xs: list[int], key: int) -> int:
    for i in range(len(xs) - 1, -1, -1):
        if xs[i] == key:
            return i
    return -1


#@ ensures -1 <= result < len(xs)
#@ ensures result >= 0 ==> xs[result] < 0
#@ ensures forall i in range(result + 1, len(xs)) :: xs[i] >= 0
def last_negative(xs: list[int]) -> int:
    found = -1
    for i, x in enumerate(xs):
        if x < 0:
            found = i
    return found


#@ ensures result <==> forall i in range(1, len(xs)) :: xs[i - 1] <= xs[i]
def ascending(xs: list[int]) -> bool:
    ok = True
    for i in range(len(xs) - 1):
        if xs[i] > xs[i + 1]:
            ok = False
    return ok


#@ ensures result <==> forall i in range(len(s)) :: s[i] == s[len(s) - 1 - i]
def palindrome(s: str) -> bool:
    i, j = 0, len(s) - 1
    while i < j:
        if s[i] != s[j]:
            return False
        i += 1
        j -= 1
    return True


#@ ensures result == xs[::-1]
def backwards(xs: list[int]) -> list[int]:
    out: list[int] = []
    i = len(xs) - 1
    while i >= 0:
        out.append(xs[i])
        i -= 1
    return out


#@ requires n >= 0
#@ ensures result * result <= n < (result + 1) * (result + 1)
def root(n: int) -> int:
    r = 0
    while (r + 1) * (r + 1) <= n:
        r += 1
    return r


#@ requires n >= 0
#@ ensures result * result <= n < (result + 1) * (result + 1)
def root_by_halving(n: int) -> int:
    lo, hi = 0, n + 1
    while hi - lo > 1:
        mid = (lo + hi) // 2
        if mid * mid <= n:
            lo = mid
        else:
            hi = mid
    return lo


#@ requires a >= 0 and b > 0
#@ ensures result[0] * b + result[1] == a and 0 <= result[1] < b
def long_division(a: int, b: int) -> tuple[int, int]:
    q, r = 0, a
    while r >= b:
        q, r = q + 1, r - b
    return q, r


#@ requires n >= 0
#@ ensures 2 * result == n * (n + 1)
def triangle(n: int) -> int:
    acc = 0
    for i in range(1, n + 1):
        acc += i
    return acc


#@ requires b >= 0
#@ ensures result == a * b
def repeated_addition(a: int, b: int) -> int:
    acc = 0
    while b > 0:
        acc += a
        b -= 1
    return acc


#@ requires e >= 0
#@ ensures result == base**e
def power(base: int, e: int) -> int:
    acc = 1
    for _ in range(e):
        acc *= base
    return acc


#@ requires a >= 0 and b >= 0
#@ ensures result == math.gcd(a, b)
def euclid(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a


#@ requires n >= 2
#@ ensures result <==> forall d in range(2, n) :: n % d != 0
def prime(n: int) -> bool:
    for d in range(2, n):
        if n % d == 0:
            return False
    return True


#@ requires forall i in range(len(xs)), j in range(i, len(xs)) :: xs[i] <= xs[j]
#@ ensures result == -1 <==> key not in xs
#@ ensures result != -1 ==> xs[result] == key
def binary_search(xs: list[int], key: int) -> int:
    lo, hi = 0, len(xs) - 1
    while lo <= hi:
        mid = (lo + hi) // 2
        if xs[mid] == key:
            return mid
        if xs[mid] < key:
            lo = mid + 1
        else:
            hi = mid - 1
    return -1


#@ mutates xs
#@ ensures len(xs) == len(old(xs))
#@ ensures forall i in range(len(xs)) :: xs[i] == old(xs)[i] + by
def shift(xs: list[int], by: int) -> None:
    for i in range(len(xs)):
        xs[i] += by


#@ mutates xs
#@ ensures len(xs) == len(old(xs))
#@ ensures forall i in range(len(xs)) :: xs[i] == old(xs)[len(xs) - 1 - i]
def reverse(xs: list[int]) -> None:
    i, j = 0, len(xs) - 1
    while i < j:
        xs[i], xs[j] = xs[j], xs[i]
        i, j = i + 1, j - 1


#@ ensures len(result) == len(xs)
#@ ensures forall i in range(len(xs)) :: result[i] == xs[-1 - i]
def mirrored(xs: list[int]) -> list[int]:
    out = xs[:]
    lo, hi = 0, len(xs) - 1
    while lo < hi:
        out[lo], out[hi] = out[hi], out[lo]
        lo, hi = lo + 1, hi - 1
    return out


#@ requires n >= 0
#@ ensures len(result) == n and forall i in range(n) :: result[i] == i * i
def squares(n: int) -> list[int]:
    out = [0] * n
    for i in range(n):
        out[i] = i * i
    return out


#@ ensures len(result) == max(len(xs) - 1, 0)
#@ ensures forall i in range(len(result)) :: result[i] == xs[i + 1] - xs[i]
def differences(xs: list[int]) -> list[int]:
    out: list[int] = []
    for i in range(1, len(xs)):
        out.append(xs[i] - xs[i - 1])
    return out


#@ ensures result <==> exists row in grid, x in row :: x == key
def in_grid(grid: list[list[int]], key: int) -> bool:
    for row in grid:
        for x in row:
            if x == key:
                return True
    return False


#@ ensures result == sum(sum(row) for row in grid)
def grid_total(grid: list[list[int]]) -> int:
    acc = 0
    for row in grid:
        for x in row:
            acc += x
    return acc


#@ requires rows >= 0 and columns >= 0
#@ ensures len(result) == rows and forall row in result :: len(row) == columns
def table(rows: int, columns: int) -> list[list[int]]:
    out = []
    for i in range(rows):
        row = []
        for j in range(columns):
            row.append(i + j)
        out.append(row)
    return out


#@ requires rows >= 0 and columns >= 0
#@ ensures result == rows * columns
def cells(rows: int, columns: int) -> int:
    n = 0
    for _ in range(rows):
        for _ in range(columns):
            n += 1
    return n


#@ ensures forall w in words :: w in result and result[w] >= 1
#@ ensures forall w in result :: w in words
def tally(words: list[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word in words:
        counts[word] = counts.get(word, 0) + 1
    return counts


#@ ensures result <==> exists i in range(len(xs)), j in range(i) :: xs[i] == xs[j]
def has_repeat(xs: list[int]) -> bool:
    seen = set()
    for x in xs:
        if x in seen:
            return True
        seen.add(x)
    return False


#@ ensures forall k in result :: k in stock and result[k] == stock[k] > 0
#@ ensures forall k in stock :: stock[k] > 0 ==> k in result
def available(stock: dict[str, int]) -> dict[str, int]:
    out = {}
    for name, n in stock.items():
        if n > 0:
            out[name] = n
    return out


#@ requires budget >= 0 and forall c in costs :: c >= 0
#@ ensures sum(result) <= budget and len(result) <= len(costs)
def affordable(costs: list[int], budget: int) -> list[int]:
    out: list[int] = []
    for c in costs:
        if c <= budget:
            out.append(c)
            budget -= c
    return out


#@ ensures 0 <= result <= len(xs)
def longest_run(xs: list[int]) -> int:
    best = run = 0
    for x in xs:
        run = run + 1 if x > 0 else 0
        best = max(best, run)
    return best


#@ ensures len(result) <= len(s) and not result.startswith(" ") and s.endswith(result)
def skip_spaces(s: str) -> str:
    i = 0
    while i < len(s) and s[i] == " ":
        i += 1
    return s[i:]


#@ ensures len(result) <= len(s) and "-" not in result
def without_dashes(s: str) -> str:
    out = ""
    for c in s:
        if c != "-":
            out += c
    return out


#@ ensures len(result) == max(len(xs), width) and result[: len(xs)] == xs
def padded(xs: list[int], width: int) -> list[int]:
    out = list(xs)
    while len(out) < width:
        out.append(0)
    return out


#@ requires n >= 0
#@ ensures forall d in result :: 0 <= d <= 9
#@ ensures len(result) <= n
def digits(n: int) -> list[int]:
    out: list[int] = []
    while n:
        n, d = divmod(n, 10)
        out.append(d)
    return out


#@ ensures 0 <= result < 65521
def checksum(data: bytes) -> int:
    h = 1
    for b in data:
        h = (h * 31 + b) % 65521
    return h


#@ ensures forall i in range(1, len(result)) :: result[i - 1] != result[i]
#@ ensures forall x in result :: x in xs
def squeeze(xs: list[int]) -> list[int]:
    out: list[int] = []
    for x in xs:
        if not out or out[-1] != x:
            out.append(x)
    return out


#@ requires forall i in range(len(a)), j in range(i, len(a)) :: a[i] <= a[j]
#@ requires forall i in range(len(b)), j in range(i, len(b)) :: b[i] <= b[j]
#@ ensures forall i in range(len(result)), j in range(i, len(result)) :: result[i] <= result[j]
def merge(a: list[int], b: list[int]) -> list[int]:
    out: list[int] = []
    i = j = 0
    while i < len(a) or j < len(b):
        if j == len(b) or (i < len(a) and a[i] <= b[j]):
            out.append(a[i])
            i += 1
        else:
            out.append(b[j])
            j += 1
    return out


#@ ensures result <==> key in xs
def found_by_flag(xs: list[int], key: int) -> bool:
    found, i = False, 0
    while i < len(xs) and not found:
        found = xs[i] == key
        i += 1
    return found


#@ requires n >= 0
def factorial(n: int) -> int:
    return 1 if n == 0 else n * factorial(n - 1)


#@ requires n >= 0
#@ ensures result == factorial(n)
def factorial_loop(n: int) -> int:
    acc = 1
    for i in range(2, n + 1):
        acc *= i
    return acc


#@ requires 0 <= i <= len(xs)
#@ ensures result == sum(xs[i:])
def total_from(xs: list[int], i: int) -> int:
    return 0 if i == len(xs) else xs[i] + total_from(xs, i + 1)


#@ requires n > 0
#@ ensures result % 2 == 1 and 0 < result <= n
def odd_part(n: int) -> int:
    while n % 2 == 0:
        n //= 2
    return n


#@ ensures result == sum(xs)
def drain(xs: list[int]) -> int:
    stack, acc = list(xs), 0
    while stack:
        acc += stack.pop()
    return acc


#@ requires forall x in xs :: 0 <= x <= cap
#@ ensures 0 <= result <= cap * len(xs)
def bounded_total(xs: list[int], cap: int) -> int:
    acc = 0
    for x in xs:
        acc += x
    return acc


#@ ensures len(result) == 2 * len(xs)
#@ ensures forall i in range(len(xs)) :: result[2 * i] == xs[i] and result[2 * i + 1] == sep
def interleave(xs: list[int], sep: int) -> list[int]:
    out: list[int] = []
    for x in xs:
        out.append(x)
        out.append(sep)
    return out


#@ ensures result == xs[: len(result)] and forall x in result :: x > 0
#@ ensures len(result) == len(xs) or xs[len(result)] <= 0
def take_positive(xs: list[int]) -> list[int]:
    out: list[int] = []
    for x in xs:
        if x <= 0:
            break
        out.append(x)
    return out


#@ ensures forall x in result :: x in a and x in b
#@ ensures forall x in a :: x in b ==> x in result
def common(a: list[int], b: list[int]) -> list[int]:
    out: list[int] = []
    for x in a:
        for y in b:
            if x == y:
                out.append(x)
                break
    return out


#@ requires len(prices) > 0
#@ ensures result >= 0
#@ ensures forall i in range(len(prices)), j in range(i) :: prices[i] - prices[j] <= result
def best_profit(prices: list[int]) -> int:
    low, best = prices[0], 0
    for p in prices:
        low = min(low, p)
        best = max(best, p - low)
    return best
