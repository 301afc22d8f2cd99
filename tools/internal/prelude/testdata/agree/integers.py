"""Integer operators and functions."""

import math


def powers(a: int, b: int) -> tuple[int, int, int, int]:
    return a**0, a**3, a**7, a ** (b % 9)


def modular_power(a: int, b: int, m: int) -> int:
    return pow(a, abs(b), m)


def constant_shifts(a: int) -> tuple[int, int]:
    return a << 5, a >> 3


def shifts(a: int, b: int) -> tuple[int, int]:
    return a << b % 80 - 2, a >> b % 70


def bitwise(a: int, b: int) -> tuple[int, int, int, int]:
    return a & b, a | b, a ^ b, ~a


def masks(a: int) -> list[int]:
    return [
        a & 0xFF,
        a & ~7,
        0xF0 & a,
        a | 0x5A,
        a ^ 0xFF,
        a ^ -6,
        a | -16,
        a & 0x5555,
        a & 0,
        a & -1,
    ]


def packed(a: int, b: int, c: int) -> tuple[int, int]:
    return a << 8 | b, c | a << 16 | b << 8


def bool_arithmetic(p: bool, q: bool) -> tuple[int, int, bool, int]:
    return p + q, p << q, p ^ q, abs(p)


def quotient(a: int, b: int) -> tuple[int, int]:
    return divmod(a, b)


def bit_sizes(a: int) -> tuple[int, int]:
    return a.bit_length(), a.bit_count()


def divisors(a: int, b: int, c: int) -> list[int]:
    return [math.gcd(), math.gcd(a), math.gcd(a, b, c), math.lcm(), math.lcm(a), math.lcm(a, b, c)]


def divisor_of_all(xs: list[int]) -> int:
    return math.gcd(*xs)


def root(a: int) -> int:
    return math.isqrt(a)


def counting(a: int, b: int) -> tuple[int, int, int]:
    return math.factorial(a % 12), math.comb(a % 20, b % 25 - 1), math.perm(a % 20, b % 25)


def rounding(a: int, b: int) -> tuple[int, int, int]:
    return round(a), round(a, b % 6 - 4), math.floor(a)


def extrema(a: int, b: int, p: bool) -> tuple[int, int, int | bool]:
    return min(a, b), max(a, b, 0), max(p, a)


def absolute_of_optional(a: int | None) -> int:
    return abs(a)
