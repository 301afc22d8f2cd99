"""Divisibility, powers and bits."""

import math


#@ requires a > 0 and b > 0
#@ ensures a % result == 0 and b % result == 0 and 1 <= result <= min(a, b)
def divides_both(a: int, b: int) -> int:
    return math.gcd(a, b)


#@ requires a >= 0 and b >= 0
#@ ensures result == math.gcd(a, b)
def euclid(a: int, b: int) -> int:
    x, y = a, b
    while y:
        #@ invariant x >= 0 and y >= 0 and math.gcd(x, y) == math.gcd(a, b)
        x, y = y, x % y
    return x


#@ requires a > 0 and b > 0
#@ ensures result == math.gcd(a, b)
def subtractive_euclid(a: int, b: int) -> int:
    x, y = a, b
    while x != y:
        #@ invariant x > 0 and y > 0 and math.gcd(x, y) == math.gcd(a, b)
        #@ decreases x + y
        if x > y:
            x -= y
        else:
            y -= x
    return x


#@ requires a > 0 and b > 0
#@ ensures result % a == 0 and result % b == 0
def common_multiple(a: int, b: int) -> int:
    return math.lcm(a, b)


#@ requires n >= 2
#@ ensures result <==> forall d in range(2, n) :: n % d != 0
def prime_by_isqrt(n: int) -> bool:
    return all(n % d for d in range(2, math.isqrt(n) + 1))


#@ requires 0 <= head < size
#@ ensures result == (0 if head == size - 1 else head + 1)
def ring_buffer(head: int, size: int) -> int:
    return (head + 1) % size


#@ requires m > 0
#@ ensures result == a * b % m
def reduce_early(a: int, b: int, m: int) -> int:
    return (a % m) * (b % m) % m


#@ requires m > 0
#@ ensures result == (a + b) % m
def reduce_sum_early(a: int, b: int, m: int) -> int:
    return (a % m + b % m) % m


#@ requires b > 0
#@ ensures result % b == 0 and a - b < result <= a
def round_down(a: int, b: int) -> int:
    return a - a % b


#@ requires 0 <= n < 1000
#@ ensures result == math.factorial(n)
def factorial(n: int) -> int:
    f = 1
    for i in range(1, n + 1):
        #@ invariant f == math.factorial(i - 1)
        f *= i
    return f


#@ requires n >= 0
#@ ensures result == a**n
def power_by_loop(a: int, n: int) -> int:
    p = 1
    for i in range(n):
        #@ invariant p == a**i
        p *= a
    return p


#@ requires n >= 0
#@ ensures result == a**n
def power_by_squaring(a: int, n: int) -> int:
    p, b, e = 1, a, n
    while e > 0:
        #@ invariant e >= 0 and p * b**e == a**n
        if e % 2:
            p *= b
        b, e = b * b, e // 2
    return p


#@ requires n >= 0 and m > 1
#@ ensures result == pow(2, n, m)
def power_modulo_by_loop(n: int, m: int) -> int:
    p = 1
    for i in range(n):
        #@ invariant p == 2**i % m
        p = 2 * p % m
    return p


#@ requires 0 <= attempt <= 10
#@ ensures 100 <= result <= 102400
def backoff(attempt: int) -> int:
    return 100 * 2**attempt


#@ requires 0 <= bit < 8
#@ ensures 0 < result < 256
def flag(bit: int) -> int:
    return 1 << bit


#@ requires 1 <= n < 1 << 60
#@ ensures n <= result < 2 * n
def next_power_of_two(n: int) -> int:
    return 1 << (n - 1).bit_length()


#@ requires 0 <= a < 256
#@ ensures result == 255 - a
def complement(a: int) -> int:
    return a ^ 0xFF


#@ requires 0 <= r < 256 and 0 <= g < 256 and 0 <= b < 256
#@ ensures result >> 16 == r and result >> 8 & 0xFF == g and result & 0xFF == b
def colour(r: int, g: int, b: int) -> int:
    return r << 16 | g << 8 | b


#@ requires 0 <= a < 256 and 0 <= b < 256
#@ ensures len(result) == 3
def bytes_are_closed(a: int, b: int) -> bytes:
    return bytes([a ^ b, a & b, a | b])


#@ ensures result == (b, a)
def xor_swap(a: int, b: int) -> tuple[int, int]:
    a ^= b
    b ^= a
    a ^= b
    return a, b


#@ ensures result & b == b
def set_flags(a: int, b: int) -> int:
    return a | b


#@ ensures result & b == 0
def clear_flags(a: int, b: int) -> int:
    return a & ~b


#@ requires 0 <= k < 64
#@ ensures result == a % 2**k
def low_bits(a: int, k: int) -> int:
    return a & ((1 << k) - 1)


#@ ensures 0 <= result < 256
def checksum(data: bytes) -> int:
    c = 0
    for x in data:
        #@ invariant 0 <= c < 256
        c ^= x
    return c


#@ requires a > 0 and b > 0
#@ ensures math.gcd(result[0], result[1]) == 1
def lowest_terms(a: int, b: int) -> tuple[int, int]:
    g = math.gcd(a, b)
    return a // g, b // g


#@ requires x >= 0 and 0 <= k < 32
#@ ensures result >> k & 1 == 1
def set_bit(x: int, k: int) -> int:
    return x | 1 << k


#@ requires d > 0 and b > 0 and a % b == 0 and b % d == 0
#@ ensures result == 0
def divisibility_is_transitive(a: int, b: int, d: int) -> int:
    return a % d


#@ requires 0 <= k < 32
#@ ensures result == x
def shift_and_back(x: int, k: int) -> int:
    return x << k >> k
