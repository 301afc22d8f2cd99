"""IEEE 754 doubles.

A prover knows a float as its code, an integer that grows with it. So order,
negation and the conversion of small integers are exact. Arithmetic is opaque,
but each result is passed through `ranged`, with bounds that hold for every
correctly rounded operation. They never change a value: if they did, comparison
with CPython would show it. They give provers signs, rough magnitudes, and
when a result is finite, by construction.

The rank of a float is its code, except that both zeros have rank 0. Adding
OCTAVE to a positive rank doubles a normal float.
"""

import math
import struct

from base import models, native

Real = float | int

OCTAVE = 0x10000000000000
ONE = 1023 * OCTAVE
INFINITE = 2047 * OCTAVE
EXACT = 2 * OCTAVE  # every smaller integer is a float
TOO_LARGE = 2**1024 - 2**970  # the least integer that rounds to infinity


@native("float.code")
def float_code(x: float) -> int:
    bits = int.from_bytes(struct.pack(">d", abs(x)))
    return INFINITE + 1 if math.isnan(x) else bits if math.copysign(1, x) > 0 else -1 - bits


@native("float.from_code")
def float_from_code(code: int) -> float:
    if code < 0:
        return -float_from_code(-1 - code)
    return float(struct.unpack(">d", min(code, INFINITE + 1).to_bytes(8))[0])


def rank(x: float) -> int:
    return float_code(x) if float_code(x) >= 0 else float_code(x) + 1


def size(x: float) -> int:
    return abs(rank(x))


def ranked(r: int) -> float:
    return float_from_code(r if r >= 0 else r - 1)


def is_nan(x: float) -> bool:
    return size(x) > INFINITE


def is_finite(x: float) -> bool:
    return size(x) < INFINITE


def ranged(x: float, lo: int, hi: int) -> float:
    """Returns x, whose rank is from lo to hi, and so is no NaN."""
    lo, hi = max(lo, -INFINITE), min(hi, INFINITE)
    return ranked(lo) if rank(x) < lo else ranked(hi) if rank(x) > hi else x


def sized(x: float, negative: bool, lo: int, hi: int) -> float:
    """Returns x, which has that sign or is zero, and whose size is from lo to hi."""
    return ranged(x, -hi, -lo) if negative else ranged(x, lo, hi)


@models("float.__bool__")
def float_bool(x: float, /) -> bool:
    return rank(x) != 0


@models("float")
def float_of_float(x: float = 0.0, /) -> float:
    return x


@models("float.__neg__")
def float_neg(x: float, /) -> float:
    return x if is_nan(x) else float_from_code(-1 - float_code(x))


@models("abs")
def float_abs(x: float, /) -> float:
    return float_neg(x) if float_code(x) < 0 else x


def normalized(significand: int, exponent: int, bits: int, factor: int) -> tuple[int, int]:
    """Shifts a significand up by some bits, if there is room. factor is 2**bits."""
    if significand * factor < EXACT:
        return significand * factor, exponent - bits
    return significand, exponent


def exact_rank(n: int) -> int:
    m, e = normalized(n, 52, 32, 0x100000000)
    m, e = normalized(m, e, 16, 0x10000)
    m, e = normalized(m, e, 8, 0x100)
    m, e = normalized(m, e, 4, 16)
    m, e = normalized(m, e, 2, 4)
    m, e = normalized(m, e, 1, 2)
    return ONE + (e - 1) * OCTAVE + m


# @ requires 0 < n < EXACT
# @ ensures ONE <= result < ONE + 53 * OCTAVE and (result == ONE) == (n == 1)
def rank_of_int(n: int) -> int:
    return exact_rank(n)


# @ trigger rank_of_int(n)
# @ requires 0 < n < EXACT
# @ ensures rank_of_int(n) == exact_rank(n)
def rare_rank_of_int(n: int) -> None:
    pass


# @ requires 0 < n < EXACT - 1
# @ ensures rank_of_int(n) < rank_of_int(n + 1)
def rank_steps_up(n: int) -> None:
    pass


# @ trigger rank_of_int(m), rank_of_int(n)
# @ requires 0 < m < n < EXACT
# @ ensures rank_of_int(m) < rank_of_int(n)
def ranks_ascend(m: int, n: int) -> None:
    last = m + 1
    rank_steps_up(m)
    while last < n:
        # @ invariant m < last <= n and rank_of_int(m) < rank_of_int(last)
        # @ decreases n - last
        rank_steps_up(last)
        last += 1


@native("float.from_int")
def nearest_float(n: int) -> float:
    return float(n) if abs(n) < TOO_LARGE else math.inf if n > 0 else -math.inf


def size_bound(n: int) -> int:
    """Returns a rank that abs(n) does not exceed."""
    return ONE + (64 if abs(n) <= 2**64 else 128 if abs(n) <= 2**128 else 1024) * OCTAVE


@models("float")
def float_of_int(n: int, /) -> float:
    if abs(n) < EXACT:
        magnitude = 0 if n == 0 else rank_of_int(abs(n))
        return ranked(-magnitude if n < 0 else magnitude)
    if abs(n) >= TOO_LARGE:
        raise OverflowError
    return sized(nearest_float(n), n < 0, ONE + 53 * OCTAVE, min(size_bound(n), INFINITE - 1))


def real(x: Real) -> float:
    return float_of_int(x) if isinstance(x, int) else x


@native("float.floor")
def native_floor(x: float) -> int:
    return math.floor(x) if math.isfinite(x) else 0


def is_floor_rank(n: int, r: int) -> bool:
    """Returns whether n is the greatest integer whose rank is at most r."""
    return 0 < n < EXACT and rank_of_int(n) <= r and (n + 1 == EXACT or r < rank_of_int(n + 1))


# @ requires ONE <= r
# @ ensures is_floor_rank(result, r)
def int_of_rank(r: int) -> int:
    n = native_floor(ranked(r))
    if is_floor_rank(n, r):
        return n
    n = 1  # never reached, but it shows a prover that there is such an integer
    while not is_floor_rank(n, r):
        # @ invariant 0 < n < EXACT and rank_of_int(n) <= r
        # @ decreases EXACT - n
        n += 1
    return n


#@ trigger int_of_rank(r)
#@ requires ONE <= r
#@ ensures exact_rank(int_of_rank(r)) == rank_of_int(int_of_rank(r))
def floor_rank_is_exact(r: int) -> None:
    pass


def whole_part(x: float) -> tuple[int, bool]:
    """Returns int(abs(x)) for a finite x, and whether that is all of it."""
    if size(x) < ONE:
        return 0, size(x) == 0
    if size(x) < ONE + 53 * OCTAVE:
        n = int_of_rank(size(x))
        return n, rank_of_int(n) == size(x)
    return min(max(native_floor(ranked(size(x))), EXACT), TOO_LARGE - 1), True


@models("float.is_integer")
def float_is_integer(x: float, /) -> bool:
    return is_finite(x) and whole_part(x)[1]


@models("int")
@models("math.trunc")
def int_of_float(x: float, /) -> int:
    if is_nan(x):
        raise ValueError
    if not is_finite(x):
        raise OverflowError
    return -whole_part(x)[0] if rank(x) < 0 else whole_part(x)[0]


@models("math.floor")
def float_floor(x: float, /) -> int:
    return int_of_float(x) - (1 if rank(x) < 0 and not float_is_integer(x) else 0)


@models("math.ceil")
def float_ceil(x: float, /) -> int:
    return int_of_float(x) + (1 if rank(x) > 0 and not float_is_integer(x) else 0)


@native("float.nearest")
def native_round(x: float) -> int:
    return round(x) if math.isfinite(x) else 0


@models("round")
def float_round(number: float) -> int:
    return (
        float_floor(number) if native_round(number) == float_floor(number) else float_ceil(number)
    )


def rank_beside(x: float, y: Real) -> int:
    """Returns a rank that compares with that of x as y does with x. No integer is rounded."""
    if isinstance(y, float) or abs(y) < EXACT:
        return rank(real(y))
    if not is_finite(x):
        return 0
    return rank(x) + (-1 if int_of_float(x) > y else 1 if int_of_float(x) < y else 0)


@models("float.__eq__")
def float_eq(x: float, y: Real, /) -> bool:
    return -INFINITE <= rank(x) == rank_beside(x, y) <= INFINITE


@models("float.__lt__")
def float_lt(x: float, y: Real, /) -> bool:
    return -INFINITE <= rank(x) < rank_beside(x, y) <= INFINITE


@models("float.__le__")
def float_le(x: float, y: Real, /) -> bool:
    return -INFINITE <= rank(x) <= rank_beside(x, y) <= INFINITE


@models("float.__gt__")
def float_gt(x: float, y: Real, /) -> bool:
    return INFINITE >= rank(x) > rank_beside(x, y) >= -INFINITE


@models("float.__ge__")
def float_ge(x: float, y: Real, /) -> bool:
    return INFINITE >= rank(x) >= rank_beside(x, y) >= -INFINITE


@native("float.add")
def native_add(x: float, y: float) -> float:
    return x + y


@native("float.mul")
def native_mul(x: float, y: float) -> float:
    return x * y


@native("float.div")
def native_div(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


@native("float.ratio")
def native_ratio(a: int, b: int) -> float:
    if abs(a) < TOO_LARGE * abs(b):
        return a / b
    return math.nan if b == 0 else math.inf if (a < 0) == (b < 0) else -math.inf


@native("float.floordiv")
def native_floordiv(x: float, y: float) -> float:
    return x // y if y else math.nan


@native("float.mod")
def native_mod(x: float, y: float) -> float:
    return x % y if y else math.nan


@native("float.round_to")
def native_round_to(x: float, digits: int) -> float:
    try:
        return round(x, digits)
    except OverflowError:
        return math.copysign(math.inf, x)


@models("float.__add__")
def float_add(x: float, y: float, /) -> float:
    out, a, b = native_add(x, y), rank(x), rank(y)
    if is_nan(x) or is_nan(y) or size(x) == INFINITE and a == -b:
        return ranked(INFINITE + 1)
    if min(a, b) < 0 < max(a, b):
        if a + b == 0:
            return ranged(out, 0, 0)
        return sized(out, a + b < 0, 1, max(size(x), size(y)))
    most = max(size(x), size(y))
    return sized(out, a + b < 0, most, most if a == 0 or b == 0 else most + OCTAVE)


@models("float.__sub__")
def float_sub(x: float, y: float, /) -> float:
    return float_add(x, float_neg(y))


@models("float.__mul__")
def float_mul(x: float, y: float, /) -> float:
    out, least, most = native_mul(x, y), min(size(x), size(y)), max(size(x), size(y))
    negative = (rank(x) < 0) != (rank(y) < 0)
    if most > INFINITE or most == INFINITE and least == 0:
        return ranked(INFINITE + 1)
    if most == INFINITE:
        return sized(out, negative, INFINITE, INFINITE)
    lo = most if least >= ONE else least if most >= ONE else 0
    hi = (
        least
        if least == 0 or most <= ONE
        else most
        if least <= ONE
        else least + most - ONE + OCTAVE
    )
    if least >= OCTAVE and least + most - ONE >= 2 * OCTAVE:
        lo = max(lo, min(least + most - ONE - OCTAVE, INFINITE))
    return sized(out, negative, lo, hi)


def divisor(y: float) -> float:
    if rank(y) == 0:
        raise ZeroDivisionError
    return y


@models("float.__truediv__")
def float_div(x: float, y: float, /) -> float:
    out, a, b = native_div(x, divisor(y)), size(x), size(y)
    if not is_finite(x) or not is_finite(y):
        return out
    lo = max(ONE if a >= b else 0, a if b <= ONE else 0)
    hi = min(ONE if a <= b else INFINITE, a if a == 0 or b >= ONE else INFINITE)
    if b >= OCTAVE:
        hi = min(hi, a - b + ONE + OCTAVE if a - b + ONE >= OCTAVE else 2 * OCTAVE)
    return sized(out, (rank(x) < 0) != (rank(y) < 0), lo, hi)


@models("int.__truediv__")
def int_div(a: int, b: int, /) -> float:
    if b == 0:
        raise ZeroDivisionError
    if abs(a) >= TOO_LARGE * abs(b):
        raise OverflowError
    lo = ONE if abs(a) >= abs(b) else 1 if a != 0 and abs(b) < TOO_LARGE else 0
    hi = 0 if a == 0 else ONE if abs(a) <= abs(b) else min(size_bound(a), INFINITE - 1)
    return sized(native_ratio(a, b), (a < 0) != (b < 0), lo, hi)


@models("float.__floordiv__")
def float_floordiv(x: float, y: float, /) -> float:
    out = native_floordiv(x, divisor(y))
    if not is_finite(x) or not is_finite(y):
        return out
    hi = max(size(x), ONE) + 2 * OCTAVE if size(y) >= ONE else INFINITE
    return sized(out, (rank(x) < 0) != (rank(y) < 0), 0, hi)


@models("float.__mod__")
def float_mod(x: float, y: float, /) -> float:
    out = native_mod(x, divisor(y))
    if not is_finite(x) or is_nan(y):
        return out
    # A tiny x of the other sign leaves y itself.
    return sized(out, rank(y) < 0, 0, size(y) - (1 if (rank(x) < 0) == (rank(y) < 0) else 0))


@models("round")
def float_round_to(number: float, ndigits: int) -> float:
    if not is_finite(number):
        return number
    out = native_round_to(number, ndigits)
    if ndigits < 0 and size(number) >= INFINITE - 2 * OCTAVE and not is_finite(out):
        raise OverflowError
    if ndigits < 0:
        return sized(out, rank(number) < 0, 0, INFINITE - 1)
    hi = ONE if size(number) <= ONE else min(size(number) + OCTAVE, INFINITE - 1)
    return sized(out, rank(number) < 0, ONE if size(number) >= ONE else 0, hi)


@native("float.sum")
def native_sum(xs: list[Real]) -> float:
    return float(sum(xs))


@models("sum")
def float_total(xs: list[float], /) -> Real:
    if len(xs) == 0:
        return 0
    out = native_sum([x for x in xs])
    return ranged(out, 0, INFINITE) if all(0 <= rank(x) <= INFINITE for x in xs) else out


# @ requires all(isinstance(x, int) for x in xs) or all(isinstance(x, float) or abs(x) < EXACT for x in xs)
@models("sum")
def mixed_total(xs: list[Real], /) -> Real:
    if all(isinstance(x, int) for x in xs):
        return sum([x if isinstance(x, int) else 0 for x in xs])
    return native_sum(xs)


@native("float.valid")
def reads_as_float(s: str) -> bool:
    try:
        float(s)
    except ValueError:
        return False
    return True


@native("float.parse")
def read_float(s: str) -> float:
    return float(s) if reads_as_float(s) else 0.0


@models("float")
def float_of_str(s: str, /) -> float:
    if not (s.isdecimal() or len(s) > 0 and reads_as_float(s)):
        raise ValueError
    return ranged(read_float(s), 0, INFINITE) if s.isdecimal() else read_float(s)
