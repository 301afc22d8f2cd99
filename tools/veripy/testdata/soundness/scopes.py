--- iterates_its_own_target UNSUPPORTED unsupported-name
#@ ensures raised("UnboundLocalError")
def f() -> list[int]:
    y = [1]
    return [y for x in [1] for y in y]
--- target_left_by_an_inner_loop UNSUPPORTED unsupported-name
#@ ensures result == [5]
def f() -> list[int]:
    return [x for x in [1] for y in [1,2] if x == 1 for x in [5]]
--- tests_a_later_target UNSUPPORTED unsupported-name
#@ ensures raised("UnboundLocalError")
def f() -> list[int]:
    b = True
    return [a for a in [1] if b for b in [1]]
--- nested_default_skips_the_class PROVED
K = 1
class C:
    K = 2
    def m(self) -> int:
        def g(k: int = K) -> int:
            return k
        return g()
#@ ensures result == 1
def f() -> int:
    return C().m()
--- factory_skips_the_class PROVED
from dataclasses import dataclass, field
size = 1
@dataclass
class C:
    size: int = 2
    items: list[int] = field(default_factory=lambda: [size])
#@ ensures result == [1]
def f() -> list[int]:
    return C().items
--- super_in_a_lambda UNSUPPORTED unsupported-super
class A:
    def m(self) -> int:
        return 1
class B(A):
    def m(self) -> int:
        return (lambda: super().m())()
#@ ensures raised("RuntimeError")
def f() -> int:
    return B().m()
--- unbound_in_a_lambda INCONCLUSIVE unassigned-name
#@ ensures raised("NameError")
def f() -> int:
    try:
        return (lambda: x)()
    except UnboundLocalError:
        return 0
    x = 1
--- global_named_yielded PROVED
yielded = (7,)
def g():
    yield len(yielded)
#@ ensures result == 1
def f() -> int:
    return sum(g())
--- private_name_of_a_module UNSUPPORTED undefined-name
import om2
class C:
    def m(self) -> int:
        return om2.__x
#@ ensures raised("AttributeError")
def f() -> int:
    return C().m()
--- file om2.py
__x = 1
--- absent_standard_module UNSUPPORTED unsupported-library
#@ ensures result == 0
def f() -> int:
    try:
        import winreg
    except ImportError:
        return 0
    return 1
--- absent_standard_name UNSUPPORTED unsupported-library
#@ ensures raised("ImportError")
def f() -> int:
    from math import nosuch
    return 1
--- table_behind_an_import UNSUPPORTED unsupported-library
A = [1]
try:
    import winreg
    A.append(2)
except ImportError:
    pass
#@ ensures result == 1
def f() -> int:
    return len(A)
--- type_checking_is_true UNSUPPORTED rebound-name
TYPE_CHECKING = True
X = 1
if TYPE_CHECKING:
    X = 2
#@ ensures result == 2
def f() -> int:
    return X
--- tables_filled_in_turn UNSUPPORTED mutated-constant
A = [5]
B = [5]
A.append(len(B))
B.append(1)
A.append(0)
#@ ensures result == 1
def f() -> int:
    return A[1]
--- table_filled_by_a_generator UNSUPPORTED unsupported-iterator
A = [1]
g = (A.append(2) for _ in range(1))
list(g)
#@ ensures result == 2
def f() -> int:
    return len(A)
--- alias_of_a_builtin_shadowed_later UNSUPPORTED rebound-name
_abs = abs
def abs(x: int) -> int:
    return 5
#@ ensures result == 1
def f() -> int:
    return _abs(-1)
--- exceptions_shadowed_later UNSUPPORTED rebound-name
ERRS = (KeyError,)
class KeyError(Exception):
    pass
#@ ensures raised("KeyError")
def f() -> int:
    try:
        raise KeyError
    except ERRS:
        return 1
--- classes_shadowed_later UNSUPPORTED rebound-name
Num = (int, float)
class float:
    pass
#@ ensures result == True
def f() -> bool:
    return isinstance(1.5, Num)
--- overload_shadows_a_builtin UNSUPPORTED rebound-name
def overload(g):
    return g
@overload
def abs(x: int) -> int:
    return 7
#@ ensures result == 7
def f() -> int:
    return abs(1)
--- star_exports_a_global UNSUPPORTED rebound-name
from om4 import *
#@ ensures result == 7
def f() -> int:
    return abs(1)
--- file om4.py
def setup():
    global abs
    abs = lambda x: 7
setup()
--- walrus_in_an_annotation UNSUPPORTED rebound-name
X = 1
y: (X := 2)
#@ ensures result == 2
def f() -> int:
    return X
--- cast_to_no_type UNSUPPORTED unsupported-annotation
from typing import cast
#@ ensures raised("TypeError")
def f() -> int:
    return cast(int[3], 1)
--- annotation_is_no_type UNSUPPORTED unsupported-annotation
#@ ensures raised("TypeError")
def f() -> int:
    def g(x: int[3]) -> int:
        return x
    return g(1)
--- cache_size_raises UNSUPPORTED unsupported-cache
from functools import lru_cache
#@ ensures raised("ZeroDivisionError")
def f() -> int:
    @lru_cache(maxsize=1 // 0)
    def g(n: int) -> int:
        return n
    return g(1)
--- cache_size_is_text UNSUPPORTED unsupported-cache
from functools import lru_cache
#@ ensures raised("TypeError")
def f() -> int:
    @lru_cache(maxsize="a")
    def g(n: int) -> int:
        return n
    return g(1)
--- cache_of_another_function UNSUPPORTED unsupported-function-value
from functools import lru_cache
def other(g):
    return lambda n: 7
@lru_cache(other)
def g(n: int) -> int:
    return n
#@ ensures result == 7
def f() -> int:
    return g(1)
--- cache_reads_a_loop_variable UNSUPPORTED unsupported-cache
from functools import cache
#@ ensures repr(result) == '2'
def f() -> object:
    n = 0
    @cache
    def g(z: int) -> int:
        return k
    for k in (1, 2):
        n += g(0)
    return n
--- lambda_reads_an_incomplete_object UNSUPPORTED unsupported-init
class C:
    def __init__(self) -> None:
        self.x = 1
        g = lambda: self.x
        self.x = 2
        self.y = g()
#@ ensures repr(result) == '2'
def f() -> object:
    return C().y
--- module_named_prelude REFUTED postcondition
import math
import prelude
#@ requires a > 1 and b > 1
#@ ensures result
def f(a: int, b: int) -> bool:
    return prelude.gcd(a, b) == math.gcd(a, b)
--- file prelude.py
#@ ensures result == 0
def gcd(a: int, b: int) -> int:
    return 0
--- all_under_type_checking PROVED
from om10 import *
#@ ensures result == 7
def f() -> int:
    return abs(1)
--- file om10.py
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    __all__ = []
def abs(n: int) -> int:
    return 7
--- type_checking_is_imported_true UNSUPPORTED rebound-name
from om11 import TYPE_CHECKING
X = 1
if TYPE_CHECKING:
    X = 2
#@ ensures result == 2
def f() -> int:
    return X
--- file om11.py
TYPE_CHECKING = True
--- table_read_in_a_cycle UNSUPPORTED mutated-constant
T = [1]
import om13
T.append(2)
#@ ensures result == 1
def f() -> int:
    return om13.N
--- file om13.py
import table_read_in_a_cycle
N = len(table_read_in_a_cycle.T)
--- builtin_used_in_a_cycle UNSUPPORTED rebound-name
def g() -> int:
    return abs(-1)
import om14
def abs(n: int) -> int:
    return 7
#@ ensures result == 1
def f() -> int:
    return om14.N
--- file om14.py
import builtin_used_in_a_cycle
N = builtin_used_in_a_cycle.g()
--- modelled_modules_inside PROVED
import itertools
import math
#@ ensures result >= 0
def f(n: int) -> int:
    import math
    from itertools import chain
    return math.gcd(n, 2) + len(list(chain([1], [2])))
