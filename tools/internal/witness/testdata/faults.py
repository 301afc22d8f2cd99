"""Each contract is broken. The line above it is the call that the search reports, or `*` for any."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple


@dataclass(frozen=True)
class Span:
    start: int
    stop: int


class Money(NamedTuple):
    cents: int
    currency: str


class State(Enum):
    NEW = 1
    DONE = 2


# floor(-1)
#@ ensures abs(result * 2) <= abs(x)
def floor(x: int) -> int:
    return x // 2


# late(1001)
#@ requires n >= 0
#@ ensures result == n
def late(n: int) -> int:
    count = 0
    for i in range(n):
        if i != 1000:
            count += 1
    return count


# needle(1234567891011, 7)
#@ ensures result != 0
def needle(a: int, b: int) -> int:
    return 0 if 3 * a + b == 3703703673040 and b == 7 else 1


# *
#@ requires len(xs) == 3 and sum(xs) == 100_003 and xs[0] - xs[2] == 777
#@ ensures result
def needle_in_list(xs: list[int]) -> bool:
    return xs[1] % 1000 != 618


# *
#@ requires len(code) == 4
#@ ensures not result
def checksum(code: str) -> bool:
    total = 0
    for c in code:
        total = total * 131 + ord(c)
    return total == 224_519_061


# *
#@ requires forall i in range(len(xs)), j in range(i, len(xs)) :: xs[i] < xs[j] or i == j
#@ requires len(xs) == len(ys) and len(xs) > 4
#@ ensures result
def related(xs: list[int], ys: list[int]) -> bool:
    return xs[-1] != ys[0]


# move((a := [0]), a)
#@ mutates source, target
#@ requires len(source) > 0
#@ ensures len(target) == len(old(target)) + 1
def move(source: list[int], target: list[int]) -> None:
    target.append(source.pop())


# keywords(0, wide=True)
#@ ensures result
def keywords(n: int, *, wide: bool = False) -> bool:
    return not wide


# digits("1" * 4301)
#@ ensures result >= 0
def digits(text: str) -> int:
    return int(text) if text.isdecimal() else 0


# printed(10**4300)
#@ requires n >= 0
#@ ensures len(result) > 0
def printed(n: int) -> str:
    return str(n)


# long_list([0] * 5001)
#@ ensures result <= 5000
def long_list(xs: list[int]) -> int:
    return len(xs)


# through_float(2**53 + 1)
#@ requires 0 <= n < 2**53 + 2
#@ ensures result == n
def through_float(n: int) -> int:
    return int(n / 1)


# not_a_number(float("nan"))
#@ ensures result
def not_a_number(x: float) -> bool:
    return x < 0 or x >= 0


# lower("\u0130")
#@ ensures len(result) == len(text)
def lower(text: str) -> str:
    return text.lower()


# *
#@ ensures result >= len(text)
def surrogate(text: str) -> int:
    return len(text.encode())


# *
#@ ensures result ==> text.isascii()
def ignore_case(text: str) -> bool:
    return re.fullmatch("[a-z]+", text, re.IGNORECASE) is not None


# *
#@ ensures not result
def pattern(text: str) -> bool:
    return re.fullmatch(r"v[0-9]\.[0-9]", text) is not None


# records(Span(start=0, stop=1), Money(cents=0, currency=""), State.DONE)
#@ ensures result
def records(span: Span, money: Money, state: State) -> bool:
    return span.stop <= 0 or state is State.NEW


# *
#@ requires key in table
#@ ensures result is not None
def optional_value(table: dict[str, int | None], key: str) -> int | None:
    return table[key]


# *
#@ ensures forall i in range(1, len(result)) :: result[i - 1] <= result[i]
def set_order(ids: set[int]) -> list[int]:
    return list(ids)


# overflow(bytearray(b"\xff"))
#@ mutates data
#@ requires len(data) > 0
def overflow(data: bytearray) -> None:
    data[0] += 1


# *
#@ ensures not raised() ==> "_" not in text
def underscore(text: str) -> int:
    return int(text)


# resized([0] * 20 + [5] + [0] * 16)
#@ ensures result
def resized(xs: list[int]) -> bool:
    return len(xs) * 3 != 111 or xs[20] != 5


# parsed("48213")
#@ ensures not raised() ==> result != 48213
def parsed(text: str) -> int:
    return int(text)
