--- may_be_none REFUTED postcondition
#@ ensures result
def f[T](x: T) -> bool:
    return x is not None
--- adds UNSUPPORTED unsupported-type-variable
#@ ensures result == x
def f[T](x: T) -> T:
    return x + x - x
--- tests_truth UNSUPPORTED unsupported-type-variable
#@ ensures result == (x != y) or result or not result
#@ ensures bool(x) or bool(y) or x == y
def f[T](x: T, y: T) -> bool:
    return True
--- equals_a_str UNSUPPORTED unsupported-type-variable
#@ ensures not result
def f[T](x: T) -> bool:
    return x == "a"
--- among_strs UNSUPPORTED unsupported-type-variable
#@ ensures not result
def f[T](x: T) -> bool:
    return x in ["a"] or x in {"b": 1} or [x] == ["c"] or (x,) == ("d",)
--- equals_none REFUTED postcondition
#@ ensures not result
def f[T](x: T) -> bool:
    return x == None
--- none_in_a_list REFUTED postcondition
#@ ensures not result
def f[T](xs: list[T]) -> bool:
    return None in xs
--- none_in_a_set REFUTED postcondition
#@ ensures not result
def f[T](xs: set[T]) -> bool:
    return None in xs
--- counts_none REFUTED postcondition
#@ ensures result == 0
def f[T](xs: list[T]) -> int:
    return xs.count(None)
--- matches_none REFUTED postcondition
#@ ensures not result
def f[T](x: T) -> bool:
    match x:
        case None:
            return True
    return False
--- is_true UNSUPPORTED unsupported-type-variable
#@ ensures not result
def f[T](x: T) -> bool:
    return x is True
--- tests_its_class UNSUPPORTED unsupported-type-variable
#@ ensures result
def f[T](x: T) -> bool:
    return isinstance(x, int)
--- compares_classes UNSUPPORTED unsupported-type-variable
#@ ensures result
def f[T, U](x: T, y: U) -> bool:
    return type(x) is type(y)
--- matches_a_sequence UNSUPPORTED unsupported-type-variable
#@ ensures not result
def f[T](x: T) -> bool:
    match x:
        case [_]:
            return True
    return False
--- sorts UNSUPPORTED unsupported-type-variable
#@ ensures len(result) == len(xs)
def f[T](xs: list[T]) -> list[T]:
    return sorted(xs)
--- takes_the_larger UNSUPPORTED unsupported-type-variable
#@ verified
def f[T](a: T, b: T) -> T:
    return max(a, b)
--- returns_an_int UNSUPPORTED unsupported-type-variable
#@ verified
def f[T](a: T) -> T:
    return 0
--- returns_it_as_int UNSUPPORTED unsupported-type-variable
#@ verified
def f[T](a: T | None) -> int:
    return 0 if a is None else a
--- indexes UNSUPPORTED unsupported-type-variable
#@ verified
def f[T](a: T) -> int:
    return len(range(a)[:0]) if False else len([1, 2][:a])
--- helper_multiplies UNSUPPORTED unsupported-type-variable
def g(x):
    return x * 0
#@ ensures result == 0
def f[T](a: T) -> int:
    return g(a)
--- bound_is_object UNSUPPORTED unsupported-type-variable
#@ ensures result == 0
def f[T: object](a: T) -> int:
    return a - a
--- narrows_and_subtracts UNSUPPORTED unsupported-type-variable
#@ ensures result == 0
def f[T](a: T | str) -> int:
    return 0 if isinstance(a, str) else a - a
--- none_means_absent REFUTED postcondition
#@ ensures result is None <==> len(xs) == 0
def f[T](xs: list[T]) -> T | None:
    return xs[0] if xs else None
--- two_variables_named_t REFUTED postcondition
import tv1
from typing import TypeVar
T = TypeVar("T", bound=str)
#@ ensures isinstance(b, str)
def f(a: T, b: tv1.T) -> None:
    pass
--- file tv1.py
from typing import TypeVar
T = TypeVar("T", bound=int)
--- constrained_in_a_class UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
from typing import AnyStr, Generic
@dataclass
class B(Generic[AnyStr]):
    v: AnyStr
#@ ensures result
def f(b: B[bytes]) -> bool:
    return isinstance(b.v, str)
--- class_at_str UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class Box[T]:
    v: T
#@ ensures result
def f(b: Box[str]) -> bool:
    return b.v != "a"
--- class_at_str_is_measured UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class Box[T]:
    v: T
#@ verified
def f(b: Box[str]) -> int:
    return len(b.v)
--- base_at_str UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
class S(B[str]):
    #@ ensures result == 0
    def f(self) -> int:
        return self.v * 0
--- list_of_a_class_at_str UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
#@ ensures not result
def f(bs: list[B[str]]) -> bool:
    return any(b.v == "a" for b in bs)
--- inferred_attribute UNSUPPORTED unsupported-type-variable
class B[T]:
    def __init__(self, xs: list[T]) -> None:
        self.xs = list(xs)
#@ ensures not result
def f(b: B[str]) -> bool:
    return "a" in b.xs
--- alias_of_a_class_at_str UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
SB = B[str]
#@ ensures not result
def f(b: SB) -> bool:
    return b.v == "a"
--- field_at_str UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class A[U]:
    w: U
@dataclass
class B[T]:
    v: T
    a: A[str]
#@ ensures not result
def f(b: B[int]) -> bool:
    return b.a.w == "a"
--- subclass_adds_a_variable UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
    def k(self) -> bool:
        return False
@dataclass
class C[U](B[int]):
    w: U
    def k(self) -> bool:
        return self.w == "a"
#@ ensures not result
def f(b: B[int]) -> bool:
    return b.k()
--- bound_is_a_class_at_str UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
#@ ensures not result
def f[X: B[str]](b: X) -> bool:
    return b.v == "a"
--- class_at_none UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
#@ ensures result
def f(b: B[None]) -> bool:
    return b.v is not None
--- class_at_float UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
#@ ensures result
def f(b: B[float]) -> bool:
    return b.v == b.v
--- class_at_list UNSUPPORTED unsupported-type-variable
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
#@ ensures result == 1
def f(b: B[list[int]]) -> int:
    return len({b.v})
--- first PROVED
#@ requires len(xs) > 0
#@ ensures result == xs[0] and result in xs
def f[T](xs: list[T]) -> T:
    return xs[0]
--- first_or_none PROVED
#@ ensures result is not None ==> result in xs
def f[T](xs: list[T]) -> T | None:
    return xs[0] if xs else None
--- without_repeats PROVED
from typing import TypeVar
from collections.abc import Sequence
T = TypeVar("T")
#@ ensures forall x in result :: x in xs
def f(xs: Sequence[T]) -> list[T]:
    seen: set[T] = set()
    out = []
    for x in xs:
        if x not in seen:
            seen.add(x)
            out.append(x)
    return out
--- swaps_pairs PROVED
#@ ensures len(result) <= len(d)
def f[K, V](d: dict[K, V], k: K, v: V) -> list[tuple[V, K]]:
    return [(b, a) for a, b in d.items() if a != k and b == v]
--- looks_up PROVED
#@ ensures k in d ==> result == d[k]
def f[K, V](d: dict[K, V], k: K, v: V) -> V:
    return d.get(k, v)
--- pushes PROVED
class S[T]:
    def __init__(self) -> None:
        self.items: list[T] = []
    #@ mutates self
    #@ ensures self.items == old(self.items) + [x]
    def f(self, x: T) -> None:
        self.items.append(x)
--- peeks PROVED
class S[T]:
    def __init__(self) -> None:
        self.items: list[T] = []
    #@ ensures result is None <==> not self.items
    def f(self) -> T | None:
        return self.items[-1] if self.items else None
--- class_at_int PROVED
from dataclasses import dataclass
@dataclass
class B[T]:
    v: T
class I(B[int]):
    pass
@dataclass
class H:
    b: B[int]
#@ ensures result == b.v + i.v + h.b.v
def f(b: B[int], i: I, h: H) -> int:
    return b.v + i.v + h.b.v
--- bound_is_int PROVED
#@ ensures result >= x
def f[T: int](x: T) -> int:
    return x + 1
--- calls_at_two_types PROVED
#@ requires len(xs) > 0
#@ ensures result == xs[0]
def g[T](xs: list[T]) -> T:
    return xs[0]
#@ ensures result == 2
def f() -> int:
    return g([1]) + len(g(["a"]))
--- may_be_a_list_of_str UNSUPPORTED unsupported-alias
#@ mutates xs
#@ requires len(ys) > 0
#@ ensures len(ys) == len(old(ys))
def f[T](xs: list[T], ys: list[str], x: T) -> None:
    xs.append(x)
--- list_of_str_may_be_it UNSUPPORTED unsupported-alias
#@ mutates ys
#@ requires len(ys) > 0
#@ ensures len(xs) == len(old(xs))
def f[T](xs: list[T], ys: list[str]) -> None:
    ys.append("a")
--- mutual_recursion REFUTED postcondition
#@ requires n >= 0
#@ ensures result
def f[T](x: T, n: int) -> bool:
    return g(x, n)
#@ requires n >= 0
#@ ensures result
def g[T](x: T, n: int) -> bool:
    return x is not None if n == 0 else f(x, n - 1)
--- get_finds_none REFUTED postcondition
#@ requires k in d
#@ ensures result
def f[T](d: dict[int, T], k: int) -> bool:
    return d.get(k) is not None
