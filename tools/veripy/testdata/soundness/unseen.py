--- computed_alias_of_none INCONCLUSIVE postcondition
from typing import TypeAliasType
X = TypeAliasType("X", int | None)
#@ ensures result
def f(x: X) -> bool:
    return x is not None
--- none_meets_a_protocol REFUTED postcondition
from typing import Protocol
class P(Protocol):
    def __str__(self) -> str: ...
#@ ensures result
def f(x: P) -> bool:
    return x is not None
--- mixed_with_an_int UNSUPPORTED unsupported-any
#@ ensures x is not None ==> not result
def f(x: object) -> bool:
    y = x
    if y is None:
        y = 0
    return isinstance(y, int)
--- beside_an_int UNSUPPORTED unsupported-any
from typing import NamedTuple
from typing import Any
class P(NamedTuple):
    a: int
    b: Any
#@ ensures result
def f(p: P) -> bool:
    return not all([isinstance(v, int) for v in p])
--- mixed_and_passed UNSUPPORTED unsupported-any
def g(y: object) -> bool:
    return isinstance(y, str)
#@ ensures x is not None ==> not result
def f(x: object) -> bool:
    return g("" if x is None else x)
--- matched_with_true UNSUPPORTED unsupported-any
from dataclasses import dataclass
from typing import Any
@dataclass
class B:
    v: Any
#@ ensures not result
def f(b: B) -> bool:
    match b:
        case B(v=True):
            return True
    return False
--- matched_with_a_class UNSUPPORTED unsupported-any
from dataclasses import dataclass
from typing import Any
@dataclass
class B:
    v: Any
#@ ensures not result
def f(b: B) -> bool:
    match b:
        case B(v=B()):
            return True
    return False
--- parameter_is_tested PROVED
#@ ensures result >= 0
def f(x: object) -> int:
    return abs(x) if isinstance(x, int) else 0
--- eq_tests_its_operand PROVED
class C:
    def __init__(self, n: int) -> None:
        self.n = n
    def __eq__(self, o: object) -> bool:
        return isinstance(o, C) and o.n == self.n
#@ ensures result
def f(c: C) -> bool:
    return c == c
--- falls_off_a_loose_result REFUTED result-type
from typing import Any
#@ verified
def f(n: int) -> list[Any]:
    if n > 0:
        return [n]
--- falls_off_a_callable INCONCLUSIVE type-mismatch
from typing import Callable
#@ verified
def f(g: Callable[[], int], n: int) -> Callable[[], int]:
    if n > 0:
        return g
--- int_for_a_dict UNSUPPORTED type-mismatch
#@ verified
def f(n: int) -> dict[float, int]:
    return n
--- unread_type_is_not_none INCONCLUSIVE exception
import numpy as np
#@ verified
def f(x: np.ndarray) -> int:
    if x is None:
        raise ValueError
    return 1
--- unread_field_is_not_none INCONCLUSIVE exception
from dataclasses import dataclass
import numpy as np
@dataclass
class C:
    a: np.ndarray
#@ verified
def f(c: C) -> int:
    assert c.a is not None
    return 1
--- sized_is_not_none INCONCLUSIVE exception
from typing import Sized
#@ verified
def f(x: Sized) -> int:
    assert x is not None
    return 1
--- unread_type_beside_a_fault REFUTED exception
import numpy as np
#@ verified
def f(x: np.ndarray, n: int) -> int:
    return 1 // n
--- attribute_starts_as_none REFUTED exception
class C:
    def __init__(self) -> None:
        self.x = None
    def set(self, v: int) -> None:
        self.x = v
#@ verified
def f(c: C) -> int:
    assert c.x is not None
    return 1
--- path_is_no_str INCONCLUSIVE exception
from pathlib import Path
#@ verified
def f(p: Path) -> int:
    if isinstance(p, str):
        raise TypeError
    return 1
--- object_may_be_a_str REFUTED exception
#@ verified
def f(p: object) -> int:
    if isinstance(p, str):
        raise TypeError
    return 1
--- list_for_an_iterator UNSUPPORTED type-mismatch
from typing import Iterator
#@ verified
def f(n: int) -> Iterator[int]:
    return [n]
--- wrong_field_beside_any UNSUPPORTED type-mismatch
from typing import Any
#@ verified
def f(n: int) -> tuple[int, Any]:
    return "a", n
--- wrong_length_beside_any UNSUPPORTED type-mismatch
from typing import Any
#@ verified
def f(n: int) -> tuple[int, Any]:
    return n, n, n
--- wrong_literal_beside_any INCONCLUSIVE type-mismatch
from typing import Literal
from typing import Any
#@ verified
def f(n: int, g: Any) -> Literal[1] | list[Any]:
    return 2
--- right_loose_results PROVED
from typing import Any
#@ verified
def f(n: int, x: Any) -> tuple[int, Any, list[Any]] | dict[float, int] | None:
    if n > 1:
        return {}
    return (n, n, [n]) if n else None
--- callable_is_reset REFUTED postcondition
from typing import Callable
class C:
    def __init__(self, g: Callable[[], int]) -> None:
        self.g = g
    def close(self) -> None:
        self.g = None
#@ ensures result
def f(c: C) -> bool:
    return c.g is not None
--- callable_defaults_to_none REFUTED postcondition
from typing import Callable
class C:
    def __init__(self, g: Callable[[], int], h: Callable[[], int] = None) -> None:
        self.g = g
        self.h = h
#@ ensures result
def f(c: C) -> bool:
    return c.h is not None
--- tested_through_builtins UNSUPPORTED unsupported-any
import builtins
class A:
    pass
class B(A):
    pass
#@ ensures result
def f(x: object) -> bool:
    return isinstance(x, B) or not builtins.isinstance(x, A)
--- tested_only_in_a_stub UNSUPPORTED unsupported-any
class A:
    pass
class B(A):
    pass
def f(x):
    return isinstance(x, B)
--- file tested_only_in_a_stub.contracts.pyi
#@ ensures result == isinstance(x, A)
def f(x: object) -> bool: ...
--- none_is_hashable REFUTED postcondition
from collections.abc import Hashable
#@ ensures result
def f(x: Hashable) -> bool:
    return x is not None
--- recursive_alias_of_none INCONCLUSIVE postcondition
JSON = None | int | list["JSON"]
#@ ensures result
def f(x: JSON) -> bool:
    return x is not None
