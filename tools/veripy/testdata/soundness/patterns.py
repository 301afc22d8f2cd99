--- star_of_a_deque PROVED
import collections
#@ ensures result == True
def f() -> bool:
    match collections.deque([1,2]):
        case [a, *rest]:
            return rest == [2]
    return False
--- int_key_finds_a_float UNSUPPORTED unsupported-pattern
#@ ensures result == 5
def f() -> int:
    d = {1.0: 5, 2: 6}
    match d:
        case {1: x}:
            return x
    return 0
--- int_key_finds_a_bool UNSUPPORTED unsupported-pattern
#@ ensures result == 5
def f() -> int:
    d = {True: 5, 2: 6}
    match d:
        case {1: x}:
            return x
    return 0
--- union_as_a_class UNSUPPORTED unsupported-pattern
Num = int | str
#@ ensures raised("TypeError")
def f() -> int:
    match 1:
        case Num():
            return 1
    return 0
--- tuple_as_a_class UNSUPPORTED unsupported-pattern
Num = (int, str)
#@ ensures raised("TypeError")
def f() -> int:
    match 1:
        case Num():
            return 1
    return 0
--- capture_of_two_constants REFUTED postcondition
class A:
    k = 1
class B:
    k = 2
def g(o: A | B) -> int:
    match o:
        case object(k=n):
            return len(range(n)) + 2 ** n
    return 0
#@ ensures result == g(B()) or result == 3 and isinstance(o, B)
def f(o: A | B) -> int:
    return g(o)
--- capture_of_an_override REFUTED postcondition
class A:
    k = 1
class B(A):
    k = 2
#@ ensures result == 2
def f(o: A) -> int:
    match o:
        case A(k=n):
            return len(range(n))
    return 0
--- reads_what_it_binds UNSUPPORTED unsupported-pattern
from dataclasses import dataclass
@dataclass
class O:
    v: int
#@ ensures result == 5
def f() -> int:
    o = O(1)
    match (O(2), (1, 5)):
        case (o, (o.v, k) | (k, 5)):
            return k
    return 0
--- tuple_in_a_union UNSUPPORTED unsupported-class-value
#@ ensures raised("TypeError")
def f() -> bool:
    return isinstance(1, int | (str, bytes))
--- none_or_none UNSUPPORTED unsupported-class-value
#@ ensures raised("TypeError")
def f() -> bool:
    return isinstance(None, None | None)
--- attribute_matched_twice UNSUPPORTED unsupported-pattern
class Z:
    __match_args__ = ("a", "a")
    a = 1
#@ ensures raised("TypeError")
def f() -> object:
    match Z():
        case Z(1, 1):
            return 1
    return 0
--- match_args_for_type_checkers UNSUPPORTED unsupported-pattern
from typing import TYPE_CHECKING
class C:
    x = 1
    if TYPE_CHECKING:
        __match_args__ = ("x",)
#@ ensures raised("TypeError")
def f() -> int:
    match C():
        case C(1):
            return 1
    return 0
