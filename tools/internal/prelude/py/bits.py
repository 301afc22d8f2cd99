"""Bitwise operators on two's complement integers of any size.

Only & is defined bit by bit: | and ^ are linear in it, so most identities
between the three are arithmetic. Admission turns constant masks into // and %.
"""

from base import models
from divisibility import division_is_unique, multiple_vanishes, products_agree
from powers import power, power_step


# @ ensures a >= 0 ==> 0 <= result <= a
# @ ensures b >= 0 ==> 0 <= result <= b
# @ ensures a < 0 and b < 0 ==> a + b < result <= min(a, b)
# @ ensures a < 0 <= b ==> a + b < result
# @ ensures b < 0 <= a ==> a + b < result
# @ ensures a == b or b == -1 ==> result == a
# @ ensures a == -1 ==> result == b
# @ ensures a + b == -1 ==> result == 0
# @ ensures (result % 2 == 1) == (a % 2 == 1 and b % 2 == 1)
# @ decreases a if a >= 0 else -1 - a
@models("int.__and__")
def bit_and(a: int, b: int, /) -> int:
    if a == 0:
        return 0
    if a == -1:
        return b
    return 2 * bit_and(a // 2, b // 2) + (b % 2 if a % 2 == 1 else 0)


# @ ensures bit_and(a, b) == 2 * bit_and(a // 2, b // 2) + (b % 2 if a % 2 == 1 else 0)
def and_halves(a: int, b: int) -> None:
    pass


# @ trigger bit_and(a, b), bit_and(b, a)
# @ ensures bit_and(a, b) == bit_and(b, a)
# @ decreases a if a >= 0 else -1 - a
def and_commutes(a: int, b: int) -> None:
    if a not in (0, -1):
        and_commutes(a // 2, b // 2)
        and_halves(b, a)


# @ ensures result == a + b - bit_and(a, b)
@models("int.__or__")
def bit_or(a: int, b: int, /) -> int:
    return a + b - bit_and(a, b)


# @ ensures result == a + b - 2 * bit_and(a, b)
# @ ensures (result == 0) == (a == b)
@models("int.__xor__")
def bit_xor(a: int, b: int, /) -> int:
    return a + b - 2 * bit_and(a, b)


# @ ensures bit_and(a, b) // 2 == bit_and(a // 2, b // 2)
# @ ensures bit_or(a, b) // 2 == bit_or(a // 2, b // 2)
# @ ensures bit_xor(a, b) // 2 == bit_xor(a // 2, b // 2)
# @ ensures bit_or(a, b) % 2 == max(a % 2, b % 2) and bit_xor(a, b) % 2 == abs(a % 2 - b % 2)
def all_halve(a: int, b: int) -> None:
    and_halves(a, b)


# @ requires c == bit_xor(a, b)
# @ ensures bit_and(c, b) == b - bit_and(a, b)
# @ decreases a if a >= 0 else -1 - a
def xor_flips(a: int, b: int, c: int) -> None:
    if a not in (0, -1):
        all_halve(a, b)
        xor_flips(a // 2, b // 2, c // 2)
        and_halves(a, b)
        and_halves(c, b)
        assert b % 2 == 0 or c % 2 == 1 - a % 2


# @ requires c == bit_or(a, b)
# @ ensures bit_and(c, b) == b
# @ decreases a if a >= 0 else -1 - a
def or_sets(a: int, b: int, c: int) -> None:
    if a not in (0, -1):
        all_halve(a, b)
        or_sets(a // 2, b // 2, c // 2)
        and_halves(c, b)


# @ requires c == bit_and(a, b)
# @ ensures bit_and(c, b) == c
# @ decreases a if a >= 0 else -1 - a
def and_keeps(a: int, b: int, c: int) -> None:
    if a not in (0, -1):
        all_halve(a, b)
        and_keeps(a // 2, b // 2, c // 2)
        and_halves(c, b)


# @ requires b + c == -1
# @ ensures bit_and(a, b) + bit_and(a, c) == a
# @ decreases a if a >= 0 else -1 - a
def and_splits(a: int, b: int, c: int) -> None:
    if a not in (0, -1):
        and_splits(a // 2, b // 2, c // 2)
        and_halves(a, b)
        and_halves(a, c)
        assert b % 2 + c % 2 == 1


# @ trigger bit_xor(bit_xor(a, b), c)
# @ trigger bit_xor(c, bit_xor(a, b))
# @ requires c == a or c == b
# @ ensures bit_and(bit_xor(a, b), c) == c - bit_and(a, b)
def xor_cancels(a: int, b: int, c: int) -> None:
    xor_flips(a, b, bit_xor(a, b))
    and_commutes(a, b)
    xor_flips(b, a, bit_xor(a, b))


# @ trigger bit_and(bit_or(a, b), c)
# @ requires c == a or c == b
# @ ensures bit_and(bit_or(a, b), c) == c
def or_sets_bits(a: int, b: int, c: int) -> None:
    or_sets(a, b, bit_or(a, b))
    and_commutes(a, b)
    or_sets(b, a, bit_or(a, b))


# @ trigger bit_and(bit_and(a, b), c)
# @ ensures c == a or c == b ==> bit_and(bit_and(a, b), c) == bit_and(a, b)
# @ ensures c == -1 - a or c == -1 - b ==> bit_and(bit_and(a, b), c) == 0
def and_clears_bits(a: int, b: int, c: int) -> None:
    and_keeps(a, b, bit_and(a, b))
    and_commutes(a, b)
    and_keeps(b, a, bit_and(a, b))
    if c == -1 - a:
        and_splits(bit_and(a, b), c, a)
    elif c == -1 - b:
        and_splits(bit_and(a, b), c, b)


def or_into_gap(a: int, b: int, unit: int) -> int:
    """Returns a | b, where a is a multiple of unit, which is a power of two."""
    return a + b if 0 <= b < unit else bit_or(a, b)


# @ requires k >= 0 and 0 <= a < power(2, k) and 0 <= b < power(2, k)
# @ ensures a + b - bit_and(a, b) < power(2, k)
# @ decreases k
def or_fits(a: int, b: int, k: int) -> None:
    if k > 0:
        power_step(2, k - 1)
        and_halves(a, b)
        or_fits(a // 2, b // 2, k - 1)


# @ trigger bit_and(a, b), power(2, k)
# @ requires k >= 0 and 0 <= a < power(2, k) and 0 <= b < power(2, k)
# @ ensures a + b - bit_and(a, b) < power(2, k)
def or_fits_width(a: int, b: int, k: int) -> None:
    or_fits(a, b, k)


# @ trigger bit_and(a, b)
# @ requires a >= 0 and b >= 0
# @ ensures max(a, b) < 0x2 ==> a + b - bit_and(a, b) < 0x2
# @ ensures max(a, b) < 0x10 ==> a + b - bit_and(a, b) < 0x10
# @ ensures max(a, b) < 0x80 ==> a + b - bit_and(a, b) < 0x80
# @ ensures max(a, b) < 0x100 ==> a + b - bit_and(a, b) < 0x100
# @ ensures max(a, b) < 0x10000 ==> a + b - bit_and(a, b) < 0x10000
# @ ensures max(a, b) < 0x100000000 ==> a + b - bit_and(a, b) < 0x100000000
# @ ensures max(a, b) < 0x10000000000000000 ==> a + b - bit_and(a, b) < 0x10000000000000000
def or_fits_word(a: int, b: int) -> None:
    if max(a, b) < 0x2:
        or_fits(a, b, 1)
    elif max(a, b) < 0x10:
        or_fits(a, b, 4)
    elif max(a, b) < 0x80:
        or_fits(a, b, 7)
    elif max(a, b) < 0x100:
        or_fits(a, b, 8)
    elif max(a, b) < 0x10000:
        or_fits(a, b, 16)
    elif max(a, b) < 0x100000000:
        or_fits(a, b, 32)
    elif max(a, b) < 0x10000000000000000:
        or_fits(a, b, 64)


# @ requires k >= 0 and mask == power(2, k) - 1
# @ ensures 0 <= bit_and(a, mask) <= mask and a == bit_and(a, mask) + power(2, k) * result
# @ decreases k
def high_bits(a: int, mask: int, k: int) -> int:
    if k == 0:
        return a
    # @ proof and_halves(a, mask)
    high = high_bits(a // 2, mask // 2, k - 1)
    # @ proof products_agree(high, power(2, k), 2 * power(2, k - 1))
    return high


# @ trigger bit_and(a, b), power(2, k)
# @ requires k >= 0 and b == power(2, k) - 1
# @ ensures bit_and(a, b) == a % power(2, k)
def mask_is_remainder(a: int, b: int, k: int) -> None:
    division_is_unique(a, power(2, k), high_bits(a, b, k), bit_and(a, b))


# @ requires k >= 0 and bit == power(2, k)
# @ ensures bit_and(a, bit) == (bit if a // bit % 2 == 1 else 0)
# @ decreases k
def one_bit(a: int, bit: int, k: int) -> None:
    and_halves(a, bit)
    if k == 0:
        division_is_unique(a, bit, a, 0)
    else:
        half = bit // 2
        one_bit(a // 2, half, k - 1)
        products_agree(a // 2 // half, bit, 2 * half)
        division_is_unique(a, bit, a // 2 // half, 2 * (a // 2 % half) + a % 2)


# @ trigger bit_and(a, b), power(2, k)
# @ requires k >= 0 and b == power(2, k)
# @ ensures bit_and(a, b) == (b if a // b % 2 == 1 else 0)
# @ ensures (a + b) // b == a // b + 1 and (a - b) // b == a // b - 1
def rare_bit_is_tested(a: int, b: int, k: int) -> None:
    one_bit(a, b, k)
    multiple_vanishes(a, b, 1)
    multiple_vanishes(a, b, -1)


# @ ensures 0 <= result <= abs(n) and (result == 0) == (n == 0)
# @ decreases abs(n)
@models("int.bit_count")
def bit_count(n: int, /) -> int:
    return 0 if n == 0 else bit_count(abs(n) // 2) + n % 2
