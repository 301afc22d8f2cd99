import bisect  # noqa: F401
import functools  # noqa: F401
import heapq  # noqa: F401
import itertools  # noqa: F401
import math  # noqa: F401
import re  # noqa: F401
from collections import Counter, defaultdict, deque  # noqa: F401
from collections.abc import Iterator, Sequence  # noqa: F401
from dataclasses import dataclass, field, replace  # noqa: F401
from enum import Enum
from typing import NamedTuple

LIMIT = 2**3 - 1
STEPS = [1, 2, 3]


class Fault(Exception):
    pass


class Narrow(Fault, ValueError):
    pass


@dataclass(frozen=True)
class Point:
    x: int
    y: int = 1

    @property
    def norm(self) -> int:
        return abs(self.x) + abs(self.y)

    def dot(self, other: "Point") -> int:
        return self.x * other.x + self.y * other.y


class Entry(NamedTuple):
    name: str
    size: int


class Color(Enum):
    RED = 1
    GREEN = 2
    BLUE = 5


class Box:
    def __init__(self, total: int) -> None:
        self.total = total
        self.log: list[int] = []

    def take(self, n: int) -> int:
        self.log.append(n)
        if n > self.total:
            raise Narrow
        self.total -= n
        return self.total


@dataclass(order=True)
class Shelf:
    rank: int
    items: list[int] = field(default_factory=list)
    spare: int | None = None

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, i: int) -> int:
        return self.items[i]

    def __contains__(self, n: int) -> bool:
        return n == self.rank

    def fill(self, n: int) -> int:
        self.spare = None if n % 2 else n
        self.rank += 1
        return self.rank


class Shape:
    SIDES = 0

    def __init__(self, size: int) -> None:
        self._size = size

    @property
    def size(self) -> int:
        return self._size

    @size.setter
    def size(self, value: int) -> None:
        self._size = abs(value)

    def area(self) -> int:
        return self.size + self.SIDES

    def twice(self) -> int:
        return 2 * self.area()


class Square(Shape):
    SIDES = 4

    def __bool__(self) -> bool:
        return self._size > 1

    def area(self) -> int:
        return super().area() * self._size


def push(xs: list[int], n: int) -> int:
    xs.append(n)
    return len(xs)


def either(first: bool, a: list[int], b: list[int]) -> list[int]:
    return a if first else b


def shift(source: list[int], target: list[int]) -> int:
    target.insert(0, len(source))
    return source.pop() // len(target)


def evens(xs: list[int]) -> Iterator[int]:
    for x in xs:
        if x % 2 == 0:
            yield x
