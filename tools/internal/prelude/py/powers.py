"""Powers, shifts and the length of an integer in bits."""

from base import exhausted, models
from divisibility import (
    congruent_multiples,
    congruent_products,
    multiple_vanishes,
    products_agree,
)


# @ requires n >= 0
# @ ensures n == 0 ==> result == 1
# @ ensures n == 1 ==> result == a
# @ ensures a > 0 ==> result > 0
# @ ensures a > 1 ==> result > n
# @ ensures a == 0 and n > 0 ==> result == 0
# @ ensures a == 1 ==> result == 1
# @ ensures a == -1 ==> result == 1 - 2 * (n % 2)
# @ ensures a < 0 ==> (result > 0 if n % 2 == 0 else result < 0)
# @ decreases n
def stepwise(a: int, n: int) -> int:
    """Is the definition of a power that suits induction."""
    return 1 if n == 0 else a * stepwise(a, n - 1)


# @ requires k >= 0
# @ ensures stepwise(a, 2 * k) == stepwise(a * a, k)
# @ ensures stepwise(a, 2 * k + 1) == a * stepwise(a * a, k)
# @ decreases k
def stepwise_halves(a: int, k: int) -> None:
    if k > 0:
        stepwise_halves(a, k - 1)
        products_agree(a, stepwise(a, 2 * k - 1), a * stepwise(a * a, k - 1))


# @ requires n >= 0
# @ ensures result == stepwise(a, n)
@models("int.__pow__")
def power(a: int, n: int, /) -> int:
    """A negative exponent gives a float, so it is outside the model."""
    acc, b, e = 1, a, n
    while e > 1:
        # @ invariant e >= 0 and acc * stepwise(b, e) == stepwise(a, n)
        # @ decreases e
        # @ proof stepwise_halves(b, e // 2)
        if e % 2 == 1:
            # @ proof products_agree(acc, stepwise(b, e), b * stepwise(b * b, e // 2))
            acc *= b
        b, e = b * b, e // 2
    return acc * b if e == 1 else acc


# @ requires n >= 0
# @ ensures power(a, n + 1) == a * power(a, n)
def power_step(a: int, n: int) -> None:
    pass


# @ requires m >= 0 and n >= 0
# @ ensures power(a, m + n) == power(a, m) * power(a, n)
# @ decreases n
def power_of_sum(a: int, m: int, n: int) -> None:
    if n > 0:
        power_of_sum(a, m, n - 1)
        products_agree(a, power(a, m + n - 1), power(a, m) * power(a, n - 1))
        products_agree(power(a, m), power(a, n), a * power(a, n - 1))


# @ requires 0 <= m <= n and a >= 1
# @ ensures power(a, m) <= power(a, n)
# @ ensures m < n and a >= 2 ==> 2 * power(a, m) <= power(a, n)
# @ decreases n
def power_grows(a: int, m: int, n: int) -> None:
    if m < n:
        power_grows(a, m, n - 1)


# @ requires n >= 0 and m != 0 and a % m == b % m
# @ ensures power(a, n) % m == power(b, n) % m
# @ decreases n
def congruent_powers(a: int, b: int, n: int, m: int) -> None:
    if n > 0:
        congruent_powers(a, b, n - 1, m)
        power_step(a, n - 1)
        power_step(b, n - 1)
        congruent_products(a, b, power(a, n - 1), power(b, n - 1), m)


# @ requires n >= 0
# @ ensures n % 2 == 0 ==> power(a, n) == power(a * a, n // 2)
# @ ensures n % 2 == 1 ==> power(a, n) == a * power(a * a, n // 2)
def power_by_squaring(a: int, n: int) -> None:
    stepwise_halves(a, n // 2)


# @ requires n >= 0 and m != 0 and b % m == a * a % m
# @ requires y % m == (x * a if n % 2 == 1 else x) % m
# @ ensures x * power(a, n) % m == y * power(b, n // 2) % m
def modular_squaring(x: int, a: int, n: int, y: int, b: int, m: int) -> None:
    power_by_squaring(a, n)
    congruent_powers(a * a, b, n // 2, m)
    if n % 2 == 1:
        products_agree(x, power(a, n), a * power(a * a, n // 2))
        congruent_products(x * a, y, power(a * a, n // 2), power(b, n // 2), m)
    else:
        congruent_products(x, y, power(a * a, n // 2), power(b, n // 2), m)


# @ requires n >= 0 and m != 0
# @ ensures result == power(a, n) % m
# @ decreases n
def power_modulo(a: int, n: int, m: int) -> int:
    if n == 0:
        return 1 % m
    rest = power_modulo(a * a % m, n // 2, m)
    # @ proof multiple_vanishes(a * a % m, m, a * a // m)
    # @ proof modular_squaring(1, a, n, a if n % 2 == 1 else 1, a * a % m, m)
    # @ proof multiple_vanishes(rest, m, power(a * a % m, n // 2) // m)
    # @ proof congruent_multiples(rest, power(a * a % m, n // 2), a, m)
    return rest * a % m if n % 2 == 1 else rest


# @ requires exp >= 0
@models("pow")
def pow_modulo(base: int, exp: int, mod: int) -> int:
    if mod == 0:
        raise ValueError
    return power_modulo(base, exp, mod)


# @ trigger power(a, m), power(a, n)
# @ requires 0 <= m < n
# @ ensures n == m + 1 ==> power(a, n) == a * power(a, m)
# @ ensures a >= 2 ==> 2 * power(a, m) <= power(a, n)
def powers_compare(a: int, m: int, n: int) -> None:
    power_step(a, m)
    if a >= 2:
        power_grows(a, m, n)


# @ trigger power(a, m) * power(a, n)
# @ requires m >= 0 and n >= 0
# @ ensures power(a, m) * power(a, n) == power(a, m + n)
def powers_multiply(a: int, m: int, n: int) -> None:
    power_of_sum(a, m, n)


# @ trigger power(a, n), power(b, k)
# @ requires n >= 0 and k == n // 2 and b == a * a
# @ ensures power(a, n) == (a * power(b, k) if n % 2 == 1 else power(b, k))
def powers_halve(a: int, n: int, b: int, k: int) -> None:
    power_by_squaring(a, n)


# @ trigger x * power(a, n) % m, y * power(b, k) % m
# @ requires n >= 0 and m != 0 and k == n // 2 and b % m == a * a % m
# @ requires y % m == (x * a if n % 2 == 1 else x) % m
# @ ensures x * power(a, n) % m == y * power(b, k) % m
def modular_powers_halve(x: int, a: int, n: int, y: int, b: int, k: int, m: int) -> None:
    modular_squaring(x, a, n, y, b, m)


# @ trigger power(a, k) % m, power(a, n) % m
# @ requires k >= 0 and n == k + 1 and m != 0
# @ ensures power(a, n) % m == power(a, k) % m * a % m
def modular_power_steps(a: int, k: int, n: int, m: int) -> None:
    power_step(a, k)
    multiple_vanishes(power(a, k) % m, m, power(a, k) // m)
    congruent_multiples(power(a, k) % m, power(a, k), a, m)


# @ trigger power(a, n) % m, power(b, n)
# @ requires n >= 0 and m != 0 and b == a % m
# @ ensures power(a, n) % m == power(b, n) % m
def base_reduces(a: int, b: int, n: int, m: int) -> None:
    multiple_vanishes(b, m, a // m)
    congruent_powers(a, b, n, m)


# @ requires n >= 0 and k >= 0
# @ ensures n <= k ==> power(2, n) <= power(2, k)
# @ ensures n > k ==> power(2, n) >= 2 * power(2, k)
def two_to_the(n: int, k: int) -> None:
    if n <= k:
        power_grows(2, n, k)
    else:
        power_grows(2, k, n)


# @ trigger power(2, n)
# @ requires n >= 0
# @ ensures n > 0 ==> power(2, n) % 2 == 0
# @ ensures (power(2, n) <= 0x80 if n < 8 else power(2, n) >= 0x100)
# @ ensures (power(2, n) <= 0x8000 if n < 16 else power(2, n) >= 0x10000)
# @ ensures (power(2, n) <= 0x80000000 if n < 32 else power(2, n) >= 0x100000000)
# @ ensures (power(2, n) <= 0x8000000000000000 if n < 64 else power(2, n) >= 0x10000000000000000)
def powers_of_two(n: int) -> None:
    two_to_the(n, 7)
    two_to_the(n, 15)
    two_to_the(n, 31)
    two_to_the(n, 63)


# @ trigger power(a, n)
# @ requires a >= 1 and 0 <= n <= 64
# @ ensures forall k in range(64) :: a == 2 and n == k ==> power(a, n) == power(2, k)
# @ ensures forall k in range(20) :: a == 10 and n == k ==> power(a, n) == power(10, k)
# @ ensures n == 2 ==> power(a, n) == a * a
def rare_small_powers(a: int, n: int) -> None:
    pass


@models("int.__lshift__")
def shifted_left(a: int, n: int, /) -> int:
    if n < 0:
        raise ValueError
    if n > 0x7FFFFFFFFFFFFFFF and a != 0:
        exhausted()
    return a * power(2, n)


@models("int.__rshift__")
def shifted_right(a: int, n: int, /) -> int:
    if n < 0:
        raise ValueError
    return a // power(2, n)


# @ ensures result >= 0 and (result == 0) == (n == 0)
# @ ensures abs(n) < power(2, result)
# @ ensures n != 0 ==> power(2, result - 1) <= abs(n)
@models("int.bit_length")
def bit_length(n: int, /) -> int:
    length, limit = 0, 1
    while limit <= abs(n):
        # @ invariant length >= 0 and limit == power(2, length)
        # @ invariant length > 0 ==> power(2, length - 1) <= abs(n)
        # @ decreases abs(n) - limit
        length += 1
        limit *= 2
    return length


@models("round")
def int_rounded(number: int, ndigits: int) -> int:
    if ndigits >= 0:
        return number
    unit = power(10, -ndigits)
    q, r = number // unit, number % unit
    return (q + 1 if 2 * r > unit or (2 * r == unit and q % 2 == 1) else q) * unit
