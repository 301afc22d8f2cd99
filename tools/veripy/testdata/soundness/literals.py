--- field_in_a_list PROVED
from dataclasses import dataclass
from typing import Literal
@dataclass
class R:
    k: Literal["a", "b"]
#@ verified
def f(rs: list[R]) -> list[int]:
    return [{"a": 1, "b": 2}[r.k] for r in rs]
--- default_of_another_type PROVED
from typing import Literal
#@ verified
def f(k: Literal["a", "b"] = None) -> int:
    return {"a": 1, "b": 2}[k or "a"]
--- beside_a_callable PROVED
from typing import Literal
from typing import Callable
#@ verified
def f(k: Literal["a", "b"] | Callable[[], int]) -> int:
    return {"a": 1, "b": 2}[k] if isinstance(k, str) else 0
--- as_a_bound PROVED
from typing import Literal
#@ verified
def f[T: Literal["a", "b"]](k: T) -> int:
    return {"a": 1, "b": 2}[k]
--- beside_a_class PROVED
from dataclasses import dataclass
from typing import Literal
class B:
    def __init__(self, k: str) -> None:
        self.k = k
@dataclass
class R:
    k: Literal[1, 2] | B
#@ verified
def f(r: R) -> int:
    return 10 // r.k if isinstance(r.k, int) else 0
--- own_function_named_old UNSUPPORTED contract-malformed
def old(n: int) -> int:
    return n + 1
#@ ensures result == old(n)
def f(n: int) -> int:
    return n + 1 + (list({0, 8})[0] if False else 0) + list({0, 1})[0]
--- clause_names_cls INCONCLUSIVE postcondition
class C:
    K = 1
    #@ ensures result == cls.K
    @classmethod
    def f(cls) -> int:
        return 1 + list({0, 1})[0]
--- two_contracts_in_a_stub UNSUPPORTED stub-mismatch
def f(n):
    return n
--- file two_contracts_in_a_stub.contracts.pyi
#@ ensures result > n
def f(n: int) -> int: ...
#@ ensures result == n
def f(n: int) -> int: ...
--- callers_prove_only_what_is_read PROVED
from dataclasses import dataclass
from typing import Literal
@dataclass
class R:
    k: Literal["a", "b"]
    n: int
#@ ensures len(result) == 1
def mk() -> list[R]:
    return [R("a", 1)]
#@ ensures result == len(rs)
def size(rs: list[R]) -> int:
    return len([r.n for r in rs])
#@ ensures result >= 0
def kinds(rs: list[R]) -> int:
    return len([r.k for r in rs])
#@ ensures result >= 1
def f(rs: list[R]) -> int:
    return size(mk()) + kinds(rs) + kinds([R("b", 2)])
