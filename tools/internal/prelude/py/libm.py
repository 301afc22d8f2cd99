"""Powers of floats, and the functions of module math.

The values come from the platform's C library, so they are opaque. When each
function raises is exact, or else is decided by its opaque value.
"""

import math

from base import models, native
from floats import (
    INFINITE,
    OCTAVE,
    ONE,
    TOO_LARGE,
    Real,
    float_abs,
    float_code,
    float_is_integer,
    float_mul,
    float_neg,
    is_finite,
    is_nan,
    ranged,
    rank,
    real,
    size,
    sized,
)


@models("math.isnan")
def math_isnan(x: Real, /) -> bool:
    return is_nan(real(x))


@models("math.isinf")
def math_isinf(x: Real, /) -> bool:
    return size(real(x)) == INFINITE


@models("math.isfinite")
def math_isfinite(x: Real, /) -> bool:
    return is_finite(real(x))


@models("math.fabs")
def math_fabs(x: Real, /) -> float:
    return float_abs(real(x))


# @ requires isinstance(y, int) or not is_nan(y)
@models("math.copysign")
def math_copysign(x: Real, y: Real, /) -> float:
    out = math_fabs(x)
    return float_neg(out) if float_code(real(y)) < 0 else out


@models("math.radians")
def math_radians(x: Real, /) -> float:
    return float_mul(real(x), 0.017453292519943295)


@models("math.degrees")
def math_degrees(x: Real, /) -> float:
    return float_mul(real(x), 57.29577951308232)


@models("math.isclose")
def math_isclose(a: Real, b: Real, *, rel_tol: Real = 1e-09, abs_tol: Real = 0.0) -> bool:
    x, y, relative, absolute = real(a), real(b), real(rel_tol), real(abs_tol)
    if relative < 0.0 or absolute < 0.0:
        raise ValueError
    if x == y or not is_finite(x) or not is_finite(y):
        return x == y
    gap = abs(y - x)
    return gap <= abs(relative * y) or gap <= abs(relative * x) or gap <= absolute


@native("float.sqrt")
def native_sqrt(x: float) -> float:
    return math.nan if x < 0 else math.sqrt(x)


@models("math.sqrt")
def math_sqrt(x: Real, /) -> float:
    value = real(x)
    if is_nan(value) or rank(value) in (0, INFINITE):
        return value
    if rank(value) < 0:
        raise ValueError
    return ranged(native_sqrt(value), min(rank(value), ONE), max(rank(value), ONE))


@native("float.fmod")
def native_fmod(x: float, y: float) -> float:
    return math.fmod(x, y) if y and not math.isinf(x) else math.nan


@models("math.fmod")
def math_fmod(x: Real, y: Real, /) -> float:
    a, b = real(x), real(y)
    if is_nan(a) or is_nan(b):
        return native_fmod(a, b)
    if not is_finite(a) or rank(b) == 0:
        raise ValueError
    return sized(native_fmod(a, b), rank(a) < 0, 0, min(size(a), size(b) - 1))


@native("math.pow")
def native_pow(x: float, y: float) -> float:
    sign = math.copysign(1, x) if y % 2 == 1 else 1
    try:
        return math.pow(x, y)
    except OverflowError:
        return sign * math.inf
    except ValueError:
        return math.nan if x else sign * math.inf


def is_complex_power(x: float, y: float) -> bool:
    return -INFINITE < rank(x) < 0 and is_finite(y) and not float_is_integer(y)


def is_pole(x: float, y: float) -> bool:
    return rank(x) == 0 and -INFINITE < rank(y) < 0


def real_power(x: float, y: float) -> float:
    out = native_pow(x, y)
    if not is_finite(x) or not is_finite(y):
        return out
    small = size(x) <= ONE or y <= 1.0 or y <= 8.0 and size(x) <= ONE + 120 * OCTAVE
    if not (rank(y) >= 0 and small or rank(y) <= 0 and size(x) >= ONE or is_finite(out)):
        raise OverflowError
    return ranged(out, 0 if rank(x) >= 0 or y == 2.0 else 1 - INFINITE, INFINITE - 1)


# @ requires not is_complex_power(x, y)
@models("float.__pow__")
def float_pow(x: float, y: float, /) -> float:
    if is_pole(x, y):
        raise ZeroDivisionError
    return real_power(x, y)


@models("math.pow")
def math_pow(x: Real, y: Real, /) -> float:
    a, b = real(x), real(y)
    if is_pole(a, b) or is_complex_power(a, b):
        raise ValueError
    return real_power(a, b)


@native("math.exp")
def native_exp(x: float) -> float:
    try:
        return math.exp(x)
    except OverflowError:
        return math.inf


@models("math.exp")
def math_exp(x: Real, /) -> float:
    value = real(x)
    if not is_finite(value):
        return native_exp(value)
    if value > 709.0 and not is_finite(native_exp(value)):
        raise OverflowError
    return ranged(
        native_exp(value), ONE if rank(value) >= 0 else 0, ONE if rank(value) <= 0 else INFINITE - 1
    )


@native("math.log")
def native_log(x: float, base: int) -> float:
    return {0: math.log, 2: math.log2, 10: math.log10}[base](x) if x > 0 else math.nan


@native("math.log_int")
def native_log_int(n: int, base: int) -> float:
    return {0: math.log, 2: math.log2, 10: math.log10}[base](n) if n > 0 else math.nan


def logarithm(x: Real, base: int) -> float:
    """Takes 0 for the natural base."""
    if x <= 0:
        raise ValueError
    if isinstance(x, int) and x >= TOO_LARGE:
        return ranged(native_log_int(x, base), ONE, INFINITE - 1)
    value = real(x)
    if not is_finite(value):
        return value
    if rank(value) == ONE:
        return 0.0
    return sized(native_log(value, base), rank(value) < ONE, ONE - 64 * OCTAVE, ONE + 11 * OCTAVE)


@models("math.log")
def math_log(x: Real, /) -> float:
    return logarithm(x, 0)


@models("math.log")
def math_log_base(x: Real, base: Real, /) -> float:
    return logarithm(x, 0) / logarithm(base, 0)


@models("math.log2")
def math_log2(x: Real, /) -> float:
    return logarithm(x, 2)


@models("math.log10")
def math_log10(x: Real, /) -> float:
    return logarithm(x, 10)


SIN = 0
COS = 1
TAN = 2
ASIN = 3
ACOS = 4
ATAN = 5


@native("math.circular")
def native_circular(x: float, which: int) -> float:
    try:
        return [math.sin, math.cos, math.tan, math.asin, math.acos, math.atan][which](x)
    except ValueError:
        return math.nan


def circular(x: float, which: int, domain: int, most: int) -> float:
    """Takes the greatest sizes of an argument and of a result."""
    if is_nan(x):
        return x
    if size(x) > domain:
        raise ValueError
    return ranged(native_circular(x, which), -most, most)


@models("math.sin")
def math_sin(x: Real, /) -> float:
    return circular(real(x), SIN, INFINITE - 1, ONE)


@models("math.cos")
def math_cos(x: Real, /) -> float:
    return circular(real(x), COS, INFINITE - 1, ONE)


@models("math.tan")
def math_tan(x: Real, /) -> float:
    return circular(real(x), TAN, INFINITE - 1, INFINITE - 1)


@models("math.asin")
def math_asin(x: Real, /) -> float:
    return circular(real(x), ASIN, ONE, ONE + OCTAVE)


@models("math.acos")
def math_acos(x: Real, /) -> float:
    return circular(real(x), ACOS, ONE, ONE + 2 * OCTAVE)


@models("math.atan")
def math_atan(x: Real, /) -> float:
    return circular(real(x), ATAN, INFINITE, ONE + OCTAVE)


@native("math.atan2")
def native_atan2(y: float, x: float) -> float:
    return math.atan2(y, x)


@models("math.atan2")
def math_atan2(y: Real, x: Real, /) -> float:
    return native_atan2(real(y), real(x))


@native("math.hypot")
def native_hypot(x: float, y: float) -> float:
    return math.hypot(x, y)


@models("math.hypot")
def math_hypot(x: Real, y: Real, /) -> float:
    a, b = real(x), real(y)
    out = native_hypot(a, b)
    return out if is_nan(a) or is_nan(b) else ranged(out, 0, INFINITE)
