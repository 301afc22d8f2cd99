import bisect  # noqa: F401
import math  # noqa: F401
import re  # noqa: F401
from dataclasses import dataclass, replace  # noqa: F401
from enum import Enum
from typing import NamedTuple

LIMIT = 2**3 - 1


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
