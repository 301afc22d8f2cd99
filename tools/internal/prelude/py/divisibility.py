"""Facts about // and % by a divisor that is not a constant."""


# @ requires b == c
# @ ensures a * b == a * c
def products_agree(a: int, b: int, c: int) -> None:
    """Multiplies an equation out, which spares a proof nonlinear search."""


# @ requires d != 0 and n == d * q + r and (0 <= r < d or d < r <= 0)
# @ ensures n // d == q and n % d == r
def division_is_unique(n: int, d: int, q: int, r: int) -> None:
    gap = n // d - q
    assert d * gap == r - n % d
    assert gap == 0


# @ requires d != 0
# @ ensures (n + d * k) % d == n % d and (n + d * k) // d == n // d + k
def multiple_vanishes(n: int, d: int, k: int) -> None:
    division_is_unique(n + d * k, d, n // d + k, n % d)


# @ trigger a * b % d
# @ requires d != 0 and (a % d == 0 or b % d == 0)
# @ ensures a * b % d == 0
def multiple_of_multiple(a: int, b: int, d: int) -> None:
    if a % d == 0:
        products_agree(b, a, d * (a // d))
        division_is_unique(a * b, d, a // d * b, 0)
    else:
        products_agree(a, b, d * (b // d))
        division_is_unique(a * b, d, b // d * a, 0)


# @ trigger a % b % d
# @ trigger a % b, a % d, b % d
# @ requires b != 0 and d != 0 and b % d == 0
# @ ensures a % b % d == a % d
def remainder_keeps_divisors(a: int, b: int, d: int) -> None:
    multiple_vanishes(a % b, d, b // d * (a // b))


# @ trigger a % d, b % d
# @ requires d != 0 and (b == a + d or b == a + 1)
# @ ensures b == a + d ==> b % d == a % d
# @ ensures b == a + 1 and d > 0 ==> b % d == (0 if a % d == d - 1 else a % d + 1)
def remainder_steps(a: int, b: int, d: int) -> None:
    if b == a + d:
        multiple_vanishes(a, d, 1)
    elif a % d == d - 1:
        division_is_unique(b, d, a // d + 1, 0)
    elif d > 0:
        division_is_unique(b, d, a // d, a % d + 1)


# @ trigger x % m, y % m, a % m, b % m
# @ requires m != 0 and x - y - (a % m - a) in (0, b % m - b, b - b % m)
# @ ensures x % m == y % m
def rare_congruent_sums(x: int, y: int, a: int, b: int, m: int) -> None:
    if x - y == a % m - a:
        multiple_vanishes(y, m, -(a // m))
    elif x - y == a % m - a + b % m - b:
        multiple_vanishes(y, m, -(a // m) - b // m)
    else:
        multiple_vanishes(y, m, b // m - a // m)


# @ requires m != 0 and a % m == b % m
# @ ensures a * c % m == b * c % m
def congruent_multiples(a: int, b: int, c: int, m: int) -> None:
    products_agree(c, a, b + m * (a // m - b // m))
    multiple_vanishes(b * c, m, (a // m - b // m) * c)


# @ trigger a * c % m, b * d % m
# @ requires m != 0 and a % m == b % m and c % m == d % m
# @ ensures a * c % m == b * d % m
def congruent_products(a: int, b: int, c: int, d: int, m: int) -> None:
    congruent_multiples(a, b, c, m)
    congruent_multiples(c, d, b, m)


# @ requires d != 0 and n % d == 0 and n != 0
# @ ensures n // d != 0 and n % (n // d) == 0 and n // (n // d) == d
def cofactor_divides(n: int, d: int) -> None:
    division_is_unique(n, n // d, d, 0)


# @ trigger n % d, root * root
# @ requires 0 < root <= d < n < root * root and n % d == 0
# @ ensures 1 < n // d < root and n % (n // d) == 0
def cofactor_is_below_root(n: int, d: int, root: int) -> None:
    cofactor_divides(n, d)
