--- Annotations
from __future__ import annotations
import typing as t
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final, List, Literal, NewType, Optional, Union, cast

if TYPE_CHECKING:
    from typing import Dict

Id = NewType("Id", int)
Row = List[Optional[int]]
type Pair[T] = tuple[T, T]
MODE: Final = "a"

def spellings(a: Row, b: "Union[int, str]", c: t.Tuple[int, ...], d: Dict[str, Id], e: Pair[bool]) -> Id:
    return Id(len(a) + len(c) + len(d) + e[0] + (b if isinstance(b, int) else cast(int, len(b))))

def literal(mode: Literal["a", "b"]) -> Literal[1, 2]:
    return 1 if mode == MODE else 2

def abstract(xs: Sequence[int], ys: Iterable[int], table: Mapping[int, int]) -> tuple[bool, int]:
    return xs == list(xs), sum(ys) + len(table)

def holds_anything(x: Any, f: Callable[[], int] | None, n: int) -> object:
    return x if f is None and n > 0 else n

def tests_an_object(x: object) -> int:
    return x + 1 if isinstance(x, int) else 0

def exact_types(x: int | bool | float | str | None) -> tuple[bool, bool, bool]:
    return type(x) is int, type(x) in (bool, str), isinstance(x, int | None)

def uses_anything(x: Any) -> int:
    return x + 1  ### unsupported-any

def compares_anything(x: object) -> bool:
    return x == 1  ### unsupported-any

def calls_back(f: Callable[[], int]) -> int:
    return f()  ### unsupported-annotation

def float_keys(table: dict[float, int]) -> int:
    return len(table)  ### unsupported-key

def class_as_value() -> None:
    kinds = [int]  ### unsupported-class-value
--- Records
import dataclasses
from dataclasses import InitVar, dataclass, field
from enum import Enum, Flag, IntEnum, StrEnum, auto
from typing import ClassVar, NamedTuple

@dataclass(frozen=True, order=True)
class Span:
    UNIT: ClassVar[int] = 2
    start: int
    stop: int = 9

    def __post_init__(self) -> None:
        if self.start > 1000:
            raise ValueError

    @property
    def size(self) -> int:
        return (self.stop - self.start) * self.UNIT

    def __add__(self, by: int) -> "Span":
        return dataclasses.replace(self, start=self.start + by)

@dataclass
class Bag:
    name: str
    items: list[int] = field(default_factory=list)
    limit: int = field(default=1, kw_only=True)

    def __len__(self) -> int:
        return len(self.items)

class Money(NamedTuple):
    cents: int
    currency: str = "EUR"

class State(Enum):
    NEW = auto()
    DONE = auto()
    FINISHED = 2

    def after(self) -> "State":
        return State(self.value + 1)

def spans(a: int, b: int) -> tuple[int, bool, bool]:
    return (Span(a) + b).size, Span(a, b) < Span(stop=a, start=b), Span(a) == Span(a, 9)

def bags(n: int) -> tuple[Bag, bool, bool]:
    one, two = Bag("a"), Bag("a", limit=n)
    one.items.append(n)
    return one, bool(two), one == two

def money(m: Money) -> tuple[int, Money, bool]:
    cents, _ = m
    return cents + m[0], m._replace(cents=1), m == (0, "")

def states(s: State, name: str) -> tuple[str, bool, bool]:
    return s.name, s is State.FINISHED, State[name] == s

class Level(IntEnum):
    OFF = 0
    ON = auto()

class Unit(StrEnum):
    METRE = auto()
    NONE = ""

def mixins(level: Level, unit: Unit, n: int) -> tuple[bool, bool, bool, bool, bool, int]:
    return bool(level), bool(unit), level == n, level in [n, 1], unit == "metre", level + n

def frozen(s: Span) -> None:
    s.start = 0  ### unsupported-attribute

@dataclass
class Seeded:
    seed: InitVar[int]

def seeded() -> None:
    Seeded(1)  ### unsupported-dataclass

class Odd(Enum):
    A = 1
    B = True

def odd() -> bool:
    return Odd.A is Odd.B  ### unsupported-enum

class Bits(Flag):
    A = 1

def bits() -> bool:
    return Bits.A is Bits.A  ### unsupported-base
--- Classes
from abc import ABC, abstractmethod
from typing import Protocol

class Account:
    __slots__ = ("_cents", "log", "__pin")
    FEE = 2

    def __init__(self, cents: int) -> None:
        self._cents = cents - self.FEE
        self.log: list[int] = []
        self.__pin = cents % 10
        self.record(cents)

    def record(self, n: int) -> None:
        self.log.append(n + self.__pin)

    @property
    def cents(self) -> int:
        return self._cents

    @cents.setter
    def cents(self, n: int) -> None:
        self._cents = max(n, 0)

    @staticmethod
    def fee(n: int) -> int:
        return n * Account.FEE

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Account):
            return NotImplemented
        return self._cents == other._cents

    def __contains__(self, n: int) -> bool:
        return n in self.log

    def __getitem__(self, i: int) -> int:
        return self.log[i]

def accounts(a: int, b: int) -> tuple[int, bool, bool, bool, int]:
    one = Account(a)
    one.cents -= one.fee(b)
    return one.cents, one == Account(b), one != a, b in one, one[b]

class Shape(ABC):
    made = 0

    def __init__(self, scale: int) -> None:
        self.scale = scale
        self.marks: list[int] = []

    @abstractmethod
    def sides(self) -> int: ...  ### type-mismatch

    @classmethod
    def kind(cls) -> str:
        return cls.__name__

    def mark(self) -> int:
        self.made += 1
        self.marks.append(self.sides())
        return self.made * self.scale

class Triangle(Shape):
    def sides(self) -> int:
        return 3

class Prism(Triangle):
    def __init__(self, scale: int, depth: int) -> None:
        super().__init__(scale + 1)
        self.depth = depth

    def sides(self) -> int:
        return super().sides() + self.depth

def dispatch(shape: Shape) -> tuple[int, str, bool]:
    return shape.mark(), shape.kind(), isinstance(shape, Prism)

def chosen(n: int) -> tuple[int, list[int]]:
    shape = Prism(n, 2) if n > 0 else Triangle(n)
    shape.mark()
    return shape.mark(), shape.marks

class Link:
    def __init__(self, value: int, rest: "Link | None") -> None:
        self.value = value
        self.rest = rest  ### unsupported-recursive-type

    def head(self) -> int:
        return self.value

    def second(self) -> int:
        return self.rest.value  ### unsupported-recursive-type

class Shared:
    names: list[str] = []

    def add(self, name: str) -> None:
        self.names.append(name)  ### mutated-constant

class Tally:
    count = 0

    @classmethod
    def bump(cls) -> None:
        cls.count += 1  ### unsupported-class-value ### rebound-name

    def seen(self) -> int:
        return self.count

class Half:
    def __init__(self, n: int) -> None:
        if n:  ### unsupported-init
            self.n = n

def identity(n: int) -> bool:
    return Triangle(n) == Triangle(n)  ### unsupported-equality

class Magic:
    def __getattr__(self, name: str) -> int:  ### unsupported-class-hook
        return 0

class Meta(metaclass=type):  ### unsupported-metaclass
    def f(self) -> None: ...

class Both(Triangle, Link):
    def f(self) -> int:
        return self.value  ### unsupported-multiple-inheritance

class Table(dict[str, int]):
    @staticmethod
    def key(name: str) -> str:
        return name.lower()

    def size(self) -> int:
        return len(self)  ### unsupported-base

def abstract() -> None:
    Shape(1)  ### unsupported-abstract

class Sized(Protocol):
    size: int

def structural(x: Sized) -> int:
    return x.size  ### unsupported-protocol

class Lonely:
    def f(self) -> str:
        return super().__repr__()  ### unsupported-super

def missing(x: Link) -> int:
    return x.tail()  ### unsupported-method
--- Classes
import logging
from typing import ClassVar, Generic, TypeVar
from dataclasses import dataclass

def refused(cls):  ### missing-annotation
    raise SystemExit

@refused
class Unrun:
    pass

T = TypeVar("T", bound=Unrun)
log = logging.getLogger(refused(None))

@dataclass
class Holder(Generic[T]):
    LIMIT: ClassVar[int] = 3
    other: Unrun
    n: int

    def __deepcopy__(self, memo): return refused(self)  ### missing-annotation

    def below(self) -> bool:
        log.debug("replay runs none of what is refused")
        return self.n < self.LIMIT
--- Records
from dataclasses import KW_ONLY as REST, InitVar as Seed, dataclass
from typing import ClassVar as Shared

@dataclass
class Base:
    x: int

class Late(Base):
    def __post_init__(self) -> None:
        self.x = 9

@dataclass
class Hooked(Late):
    _: REST
    y: int = 0

def hooks(n: int) -> tuple[int, int]:
    return Late(n).x, Hooked(n, y=1).x

@dataclass(init=False)
class Uninitialised(Base):
    y: int = 0

@dataclass
class Counted:
    count: Shared[int] = 0  # no field

@dataclass
class Seeded:
    seed: Seed[int]

def uninitialised() -> None:
    Uninitialised(1, 2)  ### unsupported-dataclass

def counted() -> None:
    Counted(1)  ### unsupported-dataclass

def seeded() -> None:
    Seeded(1)  ### unsupported-dataclass
--- Classes
from abc import ABC, abstractmethod as required
from dataclasses import dataclass

class Renamed(ABC):
    @required
    def f(self) -> int:
        return 1

class Done(Renamed):
    def f(self) -> int:
        return 2

class Assigned(ABC):
    f = required(lambda self: 1)

def renamed() -> None:
    Renamed()  ### unsupported-abstract

def assigned() -> None:
    Assigned()  ### unsupported-abstract

@dataclass(slots=True)
class Base:
    x: int

    def f(self) -> int:
        return 1

@dataclass(slots=True)
class Slotted(Base):
    def implicit(self) -> int:
        return super().f()  ### unsupported-super

    def explicit(self) -> int:
        return super(Slotted, self).f()

class Shifty:
    def __init__(self) -> None:
        self.__dict__ = 1  ### unsupported-class-hook
--- Match
from collections.abc import Sequence

class Empty(Sequence):
    def __len__(self) -> int:
        return 0

    def __getitem__(self, i: int) -> int:
        raise IndexError

def own_sequence() -> int:
    match Empty():
        case []:  ### unsupported-pattern
            return 1
    return 0

class Private:
    def __init__(self) -> None:
        self.__x = 1

    def f(self) -> int:
        match self:
            case Private(__x=1):  ### unsupported-pattern
                return 1
        return 0
--- Functions
from functools import cache

class Private:
    def f(self, __x: int) -> int:
        return __x

    def twice(self, __x: int) -> int:  ### unsupported-name
        _Private__x = 0
        return __x

def private_keyword() -> int:
    return Private().f(__x=1)  ### bad-call

@cache
def generic[T](x: T, y: int) -> T:
    return x

@cache
def typed(x: int, flag: bool) -> str:
    return str(x) if flag else ""

def ints(n: int) -> tuple[int, str]:
    return generic(n, 0), typed(n, True)

def bool_for_variable() -> bool:
    return generic(True, 0)  ### unsupported-cache

def bool_for_int() -> str:
    return typed(True, True)  ### unsupported-cache

def bool_for_anything() -> str:
    @cache
    def show(x, y):
        return str(x)
    return show(1, 0) + show(True, 0)  ### unsupported-cache
--- Exceptions
class Odd(Exception):
    def __init__(self, n: int) -> None:
        self.args = n  ### unsupported-exception

def odd() -> None:
    raise Odd(1)  ### unsupported-exception
--- Logging
import logging
import warnings

class Quiet:
    def __init__(self) -> None:
        self.n = 0

    def __str__(self) -> str:
        return "quiet"

class Counting(Quiet):
    def __repr__(self) -> str:
        self.n += 1
        return "counting"

def harmless(n: int) -> None:
    logging.log(logging.DEBUG, "%s", Quiet(), exc_info=True, extra={"size": n})

def changes() -> None:
    logging.error("%s", [Counting()])  ### unsupported-library

def level() -> None:
    logging.log("a", "b")  ### unsupported-library

def no_message() -> None:
    logging.log(10)  ### unsupported-library

def extra() -> None:
    logging.error("a", extra={"name": 1})  ### unsupported-library

def keyword() -> None:
    logging.error("a", category=None)  ### unsupported-library

def category() -> None:
    warnings.warn("a", 3)  ### unsupported-library

def no_warning() -> None:
    warnings.warn("a", ValueError)  ### unsupported-library
--- Exceptions
class Stop(StopIteration):
    def __init__(self) -> None:
        self.value = 1
        super().__init__()
        self.next = self.value + 1  ### unsupported-exception
--- Classes
from abc import ABC

class Root(ABC): ...
class Branch(Root): ...
class Open(ABC): ...
class Closed(ABC): ...
class Other: ...

class Anything(Open):
    @classmethod
    def __subclasshook__(cls, other: object) -> bool:
        return True

Branch.register(Other)

def registered() -> bool:
    return isinstance(Other(), Root)  ### unsupported-class-hook

def hooked() -> bool:
    return isinstance(Other(), Open)  ### unsupported-class-hook

def nominal() -> bool:
    return isinstance(Other(), Closed)
--- Classes
from dataclasses import dataclass
from typing import NamedTuple

class Base:
    K = 1

    #@ ensures result == 1
    @classmethod
    def k(cls) -> int:  ### unsupported-class-value
        return cls.K

    def __init__(self) -> None:
        self.n = -1

class Other(Base):
    K = 2

    def __init__(self) -> None:
        try:
            super().__init__()  ### unsupported-init
        except ValueError:
            self.n = 0

class Stricter(Base):
    #@ invariant self.n >= 0
    pass

def stricter() -> None:
    Stricter()  ### unsupported-base

class Final:
    def __init__(self) -> None:
        self.x = 1
        try:
            return  ### unsupported-init
        finally:
            self.x = 2

class Long(NamedTuple):
    x: int

    def __len__(self) -> int:  ### unsupported-class-hook
        return 3
--- Records
from dataclasses import dataclass
from typing import ClassVar

class Slot:
    __slots__ = ("x",)

    def __init__(self) -> None:
        self.x = 1

class Hidden(Slot):
    __slots__ = ()
    x = 5

@dataclass
class Cramped:
    __slots__ = ()
    x: int

@dataclass
class Quoted:
    unit: "ClassVar[int]" = 5

@dataclass
class Base:
    k: int = 5

@dataclass
class Demoted(Base):
    k: ClassVar[int] = 6

def quoted() -> None:
    Quoted()  ### unsupported-dataclass

def hidden() -> None:
    Hidden()  ### unsupported-attribute

def cramped() -> None:
    Cramped(1)  ### unsupported-attribute

def demoted() -> None:
    Demoted(1)  ### unsupported-dataclass
--- Annotations
type Number = int

def annotated(n: Number) -> Number:
    return n

def tested(n: int) -> bool:
    return isinstance(n, Number)  ### unsupported-class-value
--- Modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

def evaluated() -> int:
    def size(xs: Sequence[int]) -> int:  ### undefined-name
        return len(xs)
    return size([1])

def quoted() -> int:
    def size(xs: "Sequence[int]") -> int:
        return len(xs)
    return size([1])
--- Contracts
class Counter:
    n: int
--- file m.contracts.pyi
class Counter:
    #@ invariant self.n >= 0  ### contract-misplaced
    n: int
