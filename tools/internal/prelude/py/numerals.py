"""Integers as digits: int(s), str(n), bin, hex, to_bytes and from_bytes.

Plain numerals are defined here, so that provers know their values. Those with
white space, underscores or a prefix are read natively. Bytes are the digits of
base 256.
"""

from base import codes, digit_limit, from_codes, from_octets, holds, models, native
from chars import (
    is_ascii_digit,
    is_ascii_lower,
    is_ascii_upper,
    is_decimal,
    is_space,
    table_value,
)
from ints import machine_index
from powers import power, power_grows, power_step
from seqs import mirrored

# @ from search import regrouped

NO_DIGIT = 36


def ascii_digit_of(c: int) -> int:
    if is_ascii_digit(c):
        return c - 48
    return c - 87 if is_ascii_lower(c) else c - 55 if is_ascii_upper(c) else NO_DIGIT


# @ ensures result >= 0
def digit_of(c: int, base: int) -> int:
    if base == 256:
        return max(c, 0)
    if c < 128:
        return ascii_digit_of(c)
    return table_value(c) % 10 if is_decimal(c) else NO_DIGIT


# @ trigger digit_of(c, base)
# @ ensures base == 256 and c >= 0 ==> digit_of(c, base) == c
# @ ensures base != 256 and c < 128 ==> digit_of(c, base) == ascii_digit_of(c)
# @ ensures base != 256 and c >= 128 ==> (
# @     digit_of(c, base) < 10 if is_decimal(c) else digit_of(c, base) == NO_DIGIT
# @ )
def digit_values(c: int, base: int) -> None:
    pass


# @ ensures result == (len(s) > 0 and forall c in s :: digit_of(c, base) < base)
def is_numeral(s: list[int], base: int) -> bool:
    return len(s) > 0 and all(digit_of(c, base) < base for c in s)


# @ requires 0 <= n <= len(s) and base >= 2
# @ ensures result >= 0 and (n == 0 ==> result == 0)
# @ decreases n
def value_to(s: list[int], n: int, base: int) -> int:
    return 0 if n == 0 else value_to(s, n - 1, base) * base + digit_of(s[n - 1], base)


# @ requires base >= 2
# @ ensures result == value_to(s, len(s), base)
# @ ensures forall n in range(1, 5) :: n <= len(s) <= 4 ==> (
# @     value_to(s, n, base) == value_to(s, n - 1, base) * base + digit_of(s[n - 1], base)
# @ )
def value_of(s: list[int], base: int) -> int:
    value = 0
    for i in range(len(s)):
        # @ invariant value == value_to(s, i, base)
        value = value * base + digit_of(s[i], base)
    return value


# @ requires base >= 2 and 0 <= n <= min(len(s), len(t))
# @ requires forall i in range(n) :: digit_of(s[i], base) == digit_of(t[i], base)
# @ ensures value_to(s, n, base) == value_to(t, n, base)
# @ decreases n
def digits_weigh_alike(s: list[int], t: list[int], n: int, base: int) -> None:
    if n > 0:
        digits_weigh_alike(s, t, n - 1, base)


def scaled_by(value: int, base: int) -> int:
    """Returns value * base, in a form that is linear for the usual bases."""
    if base in (10, 16):
        return 10 * value if base == 10 else 16 * value
    if base in (2, 36):
        return 2 * value if base == 2 else 36 * value
    return 256 * value if base == 256 else value * base


# @ ensures scaled_by(value, base) == value * base
def scaling_multiplies(value: int, base: int) -> None:
    pass


# @ trigger value_of(s, base), value_of(t, base)
# @ requires base >= 2 and len(s) <= len(t) <= len(s) + 1
# @ requires forall i in range(len(s)) :: digit_of(s[i], base) == digit_of(t[i], base)
# @ ensures len(t) == len(s) ==> value_of(t, base) == value_of(s, base)
# @ ensures len(t) > len(s) ==> (
# @     value_of(t, base) == scaled_by(value_of(s, base), base) + digit_of(t[len(s)], base)
# @ )
def value_extends(s: list[int], t: list[int], base: int) -> None:
    digits_weigh_alike(s, t, len(s), base)
    scaling_multiplies(value_of(s, base), base)


# @ requires value == high * unit + low and next_unit == base * unit
# @ ensures value * base == high * next_unit + low * base
def horner_distributes(
    value: int, high: int, unit: int, low: int, next_unit: int, base: int
) -> None:
    pass


# @ requires base >= 2
# @ ensures low < high ==> low * base + base <= base * high
# @ ensures low >= high ==> low * base >= base * high
def scaling_keeps_order(low: int, high: int, base: int) -> None:
    pass


# @ requires base >= 2 and 0 <= n <= len(b)
# @ ensures value_to(a + b, len(a) + n, base) == value_of(a, base) * power(base, n) + value_to(b, n, base)
# @ decreases n
def digits_shift(a: list[int], b: list[int], n: int, base: int) -> None:
    if n == 0:
        digits_weigh_alike(a, a + b, len(a), base)
    else:
        digits_shift(a, b, n - 1, base)
        power_step(base, n - 1)
        horner_distributes(
            value_to(a + b, len(a) + n - 1, base),
            value_of(a, base),
            power(base, n - 1),
            value_to(b, n - 1, base),
            power(base, n),
            base,
        )


# @ trigger value_of(a + b, base)
# @ requires base >= 2
# @ ensures value_of(a + b, base) == value_of(a, base) * power(base, len(b)) + value_of(b, base)
def rare_value_of_concat(a: list[int], b: list[int], base: int) -> None:
    digits_shift(a, b, len(b), base)


# @ trigger value_of(s, base), value_of(t, base), power(base, n)
# @ requires base >= 2 and len(s) == n == len(t) - 1 and forall i in range(n) :: s[i] == t[i + 1]
# @ ensures value_of(t, base) == digit_of(t[0], base) * power(base, n) + value_of(s, base)
def digit_prepends(s: list[int], t: list[int], base: int, n: int) -> None:
    assert t == [t[0]] + s
    digits_shift([t[0]], s, len(s), base)


# @ requires base >= 2 and 0 <= n <= len(s)
# @ ensures (forall c in s :: digit_of(c, base) < base) ==> value_to(s, n, base) < power(base, n)
# @ ensures n > 0 and digit_of(s[0], base) > 0 ==> value_to(s, n, base) >= power(base, n - 1)
# @ decreases n
def digits_are_bounded(s: list[int], n: int, base: int) -> None:
    if n > 0:
        digits_are_bounded(s, n - 1, base)
        power_step(base, n - 1)
        scaling_keeps_order(value_to(s, n - 1, base), power(base, n - 1), base)
    if n > 1:
        power_step(base, n - 2)
        scaling_keeps_order(value_to(s, n - 1, base), power(base, n - 2), base)


# @ requires base >= 2 and gap >= 0 and 0 <= n <= len(t) == gap + len(s)
# @ requires forall i in range(len(t)) :: (
# @     digit_of(t[i], base) == (0 if i < gap else digit_of(s[i - gap], base))
# @ )
# @ ensures value_to(t, n, base) == (value_to(s, n - gap, base) if n > gap else 0)
# @ decreases n
def zeros_lead(s: list[int], t: list[int], gap: int, n: int, base: int) -> None:
    if n > 0:
        zeros_lead(s, t, gap, n - 1, base)


# @ trigger value_of(s, base), value_of(t, base)
# @ requires base >= 2 and len(s) < len(t) and forall i in range(len(t)) :: (
# @     digit_of(t[i], base) == (0 if i < len(t) - len(s) else digit_of(s[i - len(t) + len(s)], base))
# @ )
# @ ensures value_of(t, base) == value_of(s, base)
def leading_zeros_weigh_nothing(s: list[int], t: list[int], base: int) -> None:
    zeros_lead(s, t, len(t) - len(s), len(t), base)


# @ requires k >= 0
# @ ensures result == power(base, k)
def weight(base: int, k: int) -> int:
    """A table of these constants does not set off the lemmas that compare powers."""
    return power(base, k)


# @ requires base >= 2 and k >= 0
# @ ensures len(s) <= k and (forall c in s :: digit_of(c, base) < base) ==> value_of(s, base) < weight(base, k)
# @ ensures len(s) > k and digit_of(s[0], base) > 0 ==> value_of(s, base) >= weight(base, k)
def length_bounds_value(s: list[int], base: int, k: int) -> None:
    digits_are_bounded(s, len(s), base)
    if len(s) <= k:
        power_grows(base, len(s), k)
    else:
        power_grows(base, k, len(s) - 1)


# @ requires base >= 2 and n >= 0 and (len(s) == 0 or is_numeral(s, base))
# @ ensures forall k in range(n) :: len(s) <= k ==> value_of(s, base) < weight(base, k)
# @ decreases n
def lengths_bound_value(s: list[int], base: int, n: int) -> None:
    if n > 0:
        lengths_bound_value(s, base, n - 1)
        length_bounds_value(s, base, n - 1)


# @ trigger value_of(s, 10)
# @ requires is_numeral(s, 10)
# @ ensures forall k in range(21) :: len(s) <= k ==> value_of(s, 10) < weight(10, k)
def decimals_are_bounded(s: list[int]) -> None:
    lengths_bound_value(s, 10, 21)


def table_size(base: int) -> int:
    """Returns for how many lengths a prover is told how large a numeral is."""
    return 33 if base == 2 else 9 if base == 256 else 21 if base == 10 else 17


# @ requires base >= 2 and (len(s) == 0 or is_numeral(s, base))
def bounded_value(s: list[int], base: int) -> int:
    # @ proof lengths_bound_value(s, base, 0 if base == 10 else table_size(base))
    return value_of(s, base)


def digit_for(d: int, upper: bool) -> int:
    return d + (48 if d < 10 else 55 if upper else 87)


# @ requires n >= 0 and 2 <= base <= 16
# @ ensures len(result) > 0
# @ decreases n
def spelling(n: int, base: int, upper: bool) -> list[int]:
    last = [digit_for(n % base, upper)]
    return last if n < base else spelling(n // base, base, upper) + last


def is_digit_for(c: int, base: int, upper: bool) -> bool:
    return 48 <= c <= digit_for(base - 1, upper) and (c <= 57 or c >= digit_for(10, upper))


# @ requires n >= 0 and 2 <= base <= 16
# @ ensures (spelling(n, base, upper)[0] == 48) == (n == 0)
# @ ensures forall c in spelling(n, base, upper) :: is_digit_for(c, base, upper)
# @ decreases n
def spelling_is_digits(n: int, base: int, upper: bool) -> None:
    if n >= base:
        spelling_is_digits(n // base, base, upper)


# @ requires base >= 2
# @ ensures value_to(s + [c], len(s) + 1, base) == value_to(s, len(s), base) * base + digit_of(c, base)
def digit_appends(s: list[int], c: int, base: int) -> None:
    digits_weigh_alike(s, s + [c], len(s), base)


# @ requires n >= 0 and 2 <= base <= 16
# @ ensures value_to(spelling(n, base, upper), len(spelling(n, base, upper)), base) == n
# @ decreases n
def spelling_has_its_value(n: int, base: int, upper: bool) -> None:
    if n >= base:
        spelling_has_its_value(n // base, base, upper)
        digit_appends(spelling(n // base, base, upper), digit_for(n % base, upper), base)


# @ requires n >= 0 and 2 <= base <= 16
# @ ensures result == spelling(n, base, upper)
def spelt_out(n: int, base: int, upper: bool) -> list[int]:
    out: list[int] = []
    rest = n
    while rest >= base:
        # @ invariant rest >= 0 and spelling(rest, base, upper) + out == spelling(n, base, upper)
        # @ decreases rest
        # @ proof regrouped(spelling(rest // base, base, upper), digit_for(rest % base, upper), out)
        out = [digit_for(rest % base, upper)] + out
        rest //= base
    return [digit_for(rest, upper)] + out


# @ requires n >= 0 and 2 <= base <= 16
# @ ensures len(result) > 0 and result[-1] == digit_for(n % base, upper)
# @ ensures (len(result) == 1) == (n < base) and (result[0] == 48) == (n == 0)
# @ ensures forall c in result :: is_digit_for(c, base, upper)
# @ ensures is_numeral(result, base) and value_of(result, base) == n
def spelt(n: int, base: int, upper: bool) -> list[int]:
    # @ proof spelling_is_digits(n, base, upper)
    # @ proof spelling_has_its_value(n, base, upper)
    return spelt_out(n, base, upper)


# @ requires n >= 0 and 2 <= base <= 16 and k >= 1
# @ ensures (len(spelt(n, base, upper)) <= k) == (n < weight(base, k))
def digit_count(n: int, base: int, upper: bool, k: int) -> None:
    length_bounds_value(spelt(n, base, upper), base, k)


# @ requires n >= 0 and 2 <= base <= 16 and size >= 1
# @ ensures forall k in range(1, size) :: (len(spelt(n, base, upper)) <= k) == (n < weight(base, k))
# @ decreases size
def digit_counts(n: int, base: int, upper: bool, size: int) -> None:
    if size > 1:
        digit_counts(n, base, upper, size - 1)
        digit_count(n, base, upper, size - 1)


# @ requires 2 <= base <= 16
def digits_of(n: int, base: int, upper: bool) -> str:
    """Returns the digits of abs(n)."""
    limited = base == 10 and digit_limit() > 0
    if limited and abs(n) >= weight(10, digit_limit()):
        raise ValueError
    # @ proof digit_counts(abs(n), base, upper, table_size(base))
    # @ proof digit_count(abs(n), base, upper, digit_limit() if limited else 64)
    return from_codes(spelt(abs(n), base, upper))


def signed(n: int, digits: str) -> str:
    return "-" + digits if n < 0 else digits


@models("int.__repr__")
def int_repr(n: int, /) -> str:
    return signed(n, digits_of(n, 10, False))


@models("bin")
def int_bin(n: int, /) -> str:
    return signed(n, "0b" + digits_of(n, 2, False))


@models("oct")
def int_oct(n: int, /) -> str:
    return signed(n, "0o" + digits_of(n, 8, False))


@models("hex")
def int_hex(n: int, /) -> str:
    return signed(n, "0x" + digits_of(n, 16, False))


@native("int.valid")
def reads_as_int(s: str, base: int) -> bool:
    try:
        int(s, base)
    except ValueError:
        return False
    return True


@native("int.parse")
def read_int(s: str, base: int) -> int:
    return int(s, base) if reads_as_int(s, base) else 0


# @ ensures result ==> exists c in codes(s) :: digit_of(c, 10) < max(base, 10)
# @ ensures result and base == 10 ==> exists c in codes(s) :: is_space(c) or c == 95
# @ ensures result ==> forall c in codes(s) :: (
# @     digit_of(c, 10) < (10 if base == 10 else NO_DIGIT) or is_space(c) or c in (43, 45, 95)
# @ )
def is_fancy_numeral(s: str, base: int) -> bool:
    points = codes(s)
    return (
        reads_as_int(s, base)
        and any(digit_of(c, 10) < max(base, 10) for c in points)
        and (base != 10 or any(is_space(c) or c == 95 for c in points))
        and all(
            digit_of(c, 10) < (10 if base == 10 else NO_DIGIT) or is_space(c) or c in (43, 45, 95)
            for c in points
        )
    )


def unsigned(s: list[int], base: int) -> list[int]:
    """Returns s without its sign, and without the prefix of its base."""
    at = 1 if len(s) > 0 and s[0] in (43, 45) else 0
    letter = 98 if base == 2 else 111 if base == 8 else 120
    if (
        base in (2, 8, 16)
        and len(s) > at + 1
        and s[at] == 48
        and s[at + 1] in (letter, letter - 32)
    ):
        at += 2
    return s[at:] if at > 0 else s


def is_int(s: str, base: int) -> bool:
    if not 2 <= base <= 36:
        return base == 0 and is_fancy_numeral(s, base)
    if len(s) == 1:
        return digit_of(codes(s)[0], base) < base
    digits = unsigned(codes(s), base)
    if is_numeral(digits, base):
        return base in (2, 4, 8, 16, 32) or not 0 < digit_limit() < len(digits)
    return is_fancy_numeral(s, base)


@models("decimal_valid")
def decimal_valid(s: str, /) -> bool:
    return is_int(s, 10)


@models("int")
def int_of_str(s: str, /, base: int = 10) -> int:
    if not is_int(s, base):
        raise ValueError
    if base >= 2 and len(s) == 1:
        return digit_of(codes(s)[0], base)
    digits = unsigned(codes(s), base)
    if base >= 2 and is_numeral(digits, base):
        return -bounded_value(digits, base) if codes(s)[0] == 45 else bounded_value(digits, base)
    return -abs(read_int(s, base)) if holds(codes(s), 45) else abs(read_int(s, base))


@models("int")
def int_of_bytes(s: bytes, /, base: int = 10) -> int:
    if not s.isascii():
        raise ValueError
    return int_of_str(from_codes(codes(s)), base)


def in_order(octets: list[int], byteorder: str) -> list[int]:
    """Converts between big-endian and the given order."""
    if byteorder == "big":
        return octets
    if byteorder != "little":
        raise ValueError
    return mirrored(octets)


# @ requires length >= 0 and 0 <= n < power(256, length)
# @ ensures len(result) == length and forall c in result :: 0 <= c < 256
# @ ensures value_of(result, 256) == n
# @ decreases length
def big_endian(n: int, length: int) -> list[int]:
    if length == 0:
        return []
    # @ proof power_step(256, length - 1)
    return big_endian(n // 256, length - 1) + [n % 256]


# Patch releases disagree on -1 in no bytes.
# @ requires length != 0 or n != -1 or not signed
@models("int.to_bytes")
def int_to_bytes(
    n: int, /, length: int = 1, byteorder: str = "big", *, signed: bool = False
) -> bytes:
    machine_index(length)
    if length < 0 or byteorder not in ("big", "little"):
        raise ValueError
    size = weight(256, length)
    if not (-size <= 2 * n < size if signed else 0 <= n < size):
        raise OverflowError
    return from_octets(in_order(big_endian(n + size if n < 0 else n, length), byteorder))


@models("int.from_bytes")
def int_from_bytes(data: bytes, byteorder: str = "big", *, signed: bool = False) -> int:
    n = bounded_value(in_order(codes(data), byteorder), 256)
    size = weight(256, len(data))
    return n - size if signed and 2 * n >= size else n
