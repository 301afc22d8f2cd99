"""The integer functions of module math."""

from base import exhausted, models
from divisibility import (
    cofactor_is_below_root,
    division_is_unique,
    multiple_of_multiple,
    multiple_vanishes,
    products_agree,
    remainder_keeps_divisors,
)


# @ ensures result >= 0 and (result == 0) == (a == 0 and b == 0)
# @ ensures result != 0 ==> a % result == 0 and b % result == 0
# @ ensures b == 0 ==> result == abs(a)
# @ ensures a == 0 or a == b ==> result == abs(b)
# @ decreases abs(b)
@models("math.gcd")
def gcd(a: int, b: int, /) -> int:
    if b == 0:
        return abs(a)
    g = gcd(b, a % b)
    # @ proof remainder_keeps_divisors(a, b, g)
    return g


# @ trigger gcd(a, b), a % d
# @ trigger gcd(a, b), b % d
# @ requires d != 0 and a % d == 0 and b % d == 0
# @ ensures gcd(a, b) % d == 0
# @ ensures a != 0 or b != 0 ==> abs(d) <= gcd(a, b)
# @ decreases abs(b)
def gcd_is_greatest(a: int, b: int, d: int) -> None:
    if b != 0:
        remainder_keeps_divisors(a, b, d)
        gcd_is_greatest(b, a % b, d)
    else:
        multiple_of_multiple(a, -1, d)


# @ requires (a == 0 and b == 0) == (c == 0 and d == 0)
# @ requires gcd(a, b) != 0 ==> c % gcd(a, b) == 0 and d % gcd(a, b) == 0
# @ requires gcd(c, d) != 0 ==> a % gcd(c, d) == 0 and b % gcd(c, d) == 0
# @ ensures gcd(a, b) == gcd(c, d)
def same_divisors(a: int, b: int, c: int, d: int) -> None:
    if a != 0 or b != 0:
        gcd_is_greatest(a, b, gcd(c, d))
        gcd_is_greatest(c, d, gcd(a, b))


# @ ensures gcd(a, b) == gcd(b, a)
def gcd_commutes(a: int, b: int) -> None:
    same_divisors(a, b, b, a)


# @ ensures gcd(a - b, b) == gcd(a, b)
def gcd_of_difference(a: int, b: int) -> None:
    if b != 0:
        multiple_vanishes(a, b, -1)


# @ trigger gcd(a, b), gcd(c, d)
# @ ensures c == b and b != 0 and d == a % b ==> gcd(a, b) == gcd(c, d)
# @ ensures c == b and d == a ==> gcd(a, b) == gcd(c, d)
# @ ensures c == a - b and d == b ==> gcd(a, b) == gcd(c, d)
# @ ensures c == a and d == b - a ==> gcd(a, b) == gcd(c, d)
def gcd_steps(a: int, b: int, c: int, d: int) -> None:
    if c == b and d == a:
        gcd_commutes(a, b)
    elif c == a - b and d == b:
        gcd_of_difference(a, b)
    elif c == a and d == b - a:
        gcd_commutes(a, b)
        gcd_of_difference(b, a)
        gcd_commutes(b - a, a)


# @ trigger gcd(a, b), gcd(c, d)
# @ requires gcd(a, b) != 0 and c == a // gcd(a, b) and d == b // gcd(a, b)
# @ ensures gcd(c, d) == 1
def rare_lowest_terms(a: int, b: int, c: int, d: int) -> None:
    g, h = gcd(a, b), gcd(c, d)
    products_agree(g, c, h * (c // h))
    products_agree(g, d, h * (d // h))
    division_is_unique(a, g * h, c // h, 0)
    division_is_unique(b, g * h, d // h, 0)
    gcd_is_greatest(a, b, g * h)


# @ requires a != 0 and b != 0
# @ requires m == abs(a // gcd(a, b) * b)
# @ ensures m * gcd(a, b) == abs(a * b) and m % a == 0 and m % b == 0
def common_multiple(a: int, b: int, m: int) -> None:
    g = gcd(a, b)
    products_agree(b, a, g * (a // g))
    products_agree(a // g, b, g * (b // g))
    products_agree(b // g, a, g * (a // g))
    if a // g * b >= 0:
        products_agree(g, m, a // g * b)
        division_is_unique(m, a, b // g, 0)
        division_is_unique(m, b, a // g, 0)
    else:
        products_agree(g, m, -(a // g * b))
        division_is_unique(m, a, -(b // g), 0)
        division_is_unique(m, b, -(a // g), 0)


# @ ensures result >= 0 and (result == 0) == (a == 0 or b == 0)
# @ ensures result * gcd(a, b) == abs(a * b)
# @ ensures result != 0 ==> result % a == 0 and result % b == 0
@models("math.lcm")
def lcm(a: int, b: int, /) -> int:
    if a == 0 or b == 0:
        return 0
    # @ proof common_multiple(a, b, abs(a // gcd(a, b) * b))
    return abs(a // gcd(a, b) * b)


# @ requires n >= 0
# @ ensures 0 <= result <= n and result * result <= n < (result + 1) * (result + 1)
# @ decreases n
def root(n: int) -> int:
    if n == 0:
        return 0
    r = 2 * root(n // 4) + 1
    return r if r * r <= n else r - 1


@models("math.isqrt")
def isqrt(n: int, /) -> int:
    if n < 0:
        raise ValueError
    return root(n)


# @ trigger root(n), n % d
# @ requires 0 <= n and root(n) < d < n and n % d == 0
# @ ensures 1 < n // d <= root(n) and n % (n // d) == 0
def cofactor_is_within_root(n: int, d: int) -> None:
    cofactor_is_below_root(n, d, root(n) + 1)


# @ requires n >= 0 and k >= 0
# @ ensures k == 0 ==> result == 1
# @ ensures (result >= 1 if k <= n else result == 0)
# @ decreases k
def falling(n: int, k: int) -> int:
    """Returns n * (n - 1) * ..., to k factors."""
    if k > n:
        return 0
    return 1 if k == 0 else n * falling(n - 1, k - 1)


# @ trigger falling(m, j), falling(n, k)
# @ requires 0 <= j <= m and n == m + 1 and k == j + 1
# @ ensures falling(n, k) == n * falling(m, j)
def falling_step(m: int, j: int, n: int, k: int) -> None:
    pass


@models("math.factorial")
def factorial(n: int, /) -> int:
    if n < 0:
        raise ValueError
    if n > 0x7FFFFFFFFFFFFFFF:
        exhausted()
    return falling(n, n)


@models("math.perm")
def perm(n: int, k: int, /) -> int:
    if n < 0 or k < 0:
        raise ValueError
    if 0x7FFFFFFFFFFFFFFF < k <= n:
        exhausted()
    return falling(n, k)


# @ requires 0 <= k <= n
# @ ensures result >= 1
# @ ensures k == 0 ==> result == 1
# @ ensures k == 1 ==> result == n
# @ decreases k
def choose(n: int, k: int) -> int:
    return 1 if k == 0 else choose(n - 1, k - 1) * n // k


@models("math.comb")
def comb(n: int, k: int, /) -> int:
    if n < 0 or k < 0:
        raise ValueError
    if min(k, n - k) > 0x7FFFFFFFFFFFFFFF:
        exhausted()
    return choose(n, min(k, n - k)) if k <= n else 0
