"""Ordinary contracts about floats, each of which is proved."""

import math


#@ requires not math.isnan(x)
#@ ensures 0 <= result <= 1
def clamped(x: float) -> float:
    return 0.0 if x < 0 else 1.0 if x > 1 else x


#@ requires 0 <= done <= total and total > 0
#@ ensures 0 <= result <= 100
def percent(done: int, total: int) -> float:
    return done / total * 100


#@ requires 0 <= x <= 1
#@ ensures 0 <= result <= 255
def channel(x: float) -> int:
    return round(x * 255)


#@ requires abs(n) < 2**53
#@ ensures result == n
def through_float(n: int) -> int:
    return int(float(n))


#@ requires math.isfinite(x)
#@ ensures result <= x
def floored(x: float) -> int:
    return math.floor(x)


#@ requires abs(x) <= 10
#@ ensures -10 <= result <= 10
def negated(x: float) -> float:
    return -x


#@ ensures raised("ZeroDivisionError") <==> y == 0
def quotient(x: float, y: float) -> float:
    return x / y


#@ requires 0 < count < 10**9
def mean(total: float, count: int) -> float:
    return total / count


#@ requires math.isfinite(x) and math.isfinite(y)
#@ ensures result >= 0
def distance(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


#@ requires 0 <= n < 10**18
#@ ensures result >= 0
def root(n: int) -> int:
    return int(n**0.5)


#@ requires 0 <= price <= 1e9 and 0 <= rate <= 1
#@ ensures 0 <= result <= price
def discounted(price: float, rate: float) -> float:
    return price - price * rate


#@ requires 0 <= angle < math.inf
#@ ensures 0 <= result < 360
def bearing(angle: float) -> float:
    return angle % 360


#@ ensures raised("ValueError") <==> x <= 0
def logarithm(x: float) -> float:
    return math.log(x)


#@ ensures len(result) >= 8
def money(x: float) -> str:
    return f"{x:8.2f}"


#@ requires -1000 <= celsius <= 1000
def fahrenheit(celsius: float) -> int:
    return round(celsius * 9 / 5 + 32)


#@ requires 5 <= x <= 1000.5
#@ ensures 5 <= result <= 1000
def truncated(x: float) -> int:
    return int(x)


#@ requires 0 < n <= 1000
#@ ensures result <= 1000.0
def widened(n: int) -> float:
    return float(n)
