import functools
import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, NewType

from . import money
from .money import CENTS as SCALE

#@ from shop.money import to_cents

log = logging.getLogger(__name__)
Id = NewType("Id", int)
double = lambda n: 2 * n


class Account:
    #@ invariant self.__balance >= 0
    FEE = 1

    #@ requires balance >= 0
    def __init__(this, balance: int) -> None:
        this.__balance = balance

    @property
    def balance(self) -> int:
        return self.__balance

    #@ mutates self
    #@ requires value >= 0
    @balance.setter
    def balance(self, value: int) -> None:
        self.__balance = value

    #@ ensures result.balance == 0
    @classmethod
    def empty(cls) -> "Account":
        return cls(0)

    def charge(self) -> None:
        self.__balance -= self.FEE


class Plan(ABC):
    @abstractmethod
    def rate(self) -> int: ...


class Flat(Plan):
    def rate(self) -> int:
        return 2


class Item(NamedTuple):
    id: Id
    unit: Literal["kg", "l"]


@dataclass(slots=True)
class Basket:
    items: list[Item] = field(default_factory=list)


@functools.cache
def _square(n: int) -> int:
    return n * n


#@ ensures result >= to_cents(0)
def price(plan: Plan, basket: Basket, extras: Sequence[int], *tags: str) -> int:
    log.debug("pricing")
    return double(_square(plan.rate())) * len(basket.items) * SCALE + money.to_cents(len(extras) + len(tags))
