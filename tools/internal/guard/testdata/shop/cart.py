import math
import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from shop import money

RATES = {"food": 7, "other": 19}
SKU = re.compile(r"[a-z]+")


class Empty(Exception):
    pass


class Tier(Enum):
    BASIC = 1
    GOLD = 2


@dataclass(frozen=True)
class Line:
    price: int
    count: int

    def total(self) -> int:
        return self.price * self.count


class Stock:
    def __init__(self, level: int) -> None:
        self.level = level

    def __deepcopy__(self, memo: object) -> "Stock":
        raise AssertionError("old(self) must run no method")

    #@ mutates self
    #@ requires 0 <= n <= self.level
    #@ ensures self.level == old(self).level - n
    def take(self, n: int) -> None:
        self.level -= n


def _floor(n: int, least: int = 0) -> int:
    return max(n, least)


#@ requires parts > 0
#@ ensures result >= 0
def share(units: int, /, parts: int = 2, *, kind: str = "food") -> int:
    """Splits an amount."""
    return _floor(money.to_cents(units) // parts) * math.gcd(RATES.get(kind, 1), 1)


#@ ensures raised("Empty") <==> len(lines) == 0
def first(lines: list[Line], tier: Tier, notes: dict[str, tuple[int, str | None]]) -> int:
    if not lines:
        raise Empty
    return lines[0].total()


#@ mutates source, target
#@ requires source is not target and 10 // len(source) > 0
#@ ensures target == old(target) + old(source)[-1:]
def move(source: list[int], target: list[int]) -> None:
    target.append(source.pop())


#@ requires allow_buffer_alias("a", "b")
def touch(a: bytearray, b: bytearray, c: bytearray) -> None:
    a.append(1)


#@ verified
def is_sku(text: str) -> bool:
    return SKU.fullmatch(text) is not None


#@ verified
def sign(mode: Literal["up", "down"]) -> int:
    return 1 if mode == "up" else -1


#@ ensures forall x in result :: x in type
def copy(type: list[int]) -> list[int]:
    return type[:]


#@ ensures result > 0
def wrong(n: int) -> int:
    return 10 // n
