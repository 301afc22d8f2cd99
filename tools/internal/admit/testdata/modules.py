--- Modules
import math as maths
import pkg.sub
from pkg import LIMIT, sub as again
from pkg.sub import triple as thrice
from tools import *

SQUARES = {n: n * n for n in range(LIMIT)}
LOW, HIGH = 1, thrice(LIMIT)
root = maths.isqrt

def forms(n: int) -> int:
    from pkg.sub import back
    return pkg.sub.triple(n) + again.triple(n) + back(n) + root(abs(n)) + SQUARES.get(n, HIGH) + lookup(SQUARES, n)

def missing() -> int:
    import absent  ### missing-import
    return 0

def undefined() -> int:
    return hidden()  ### undefined-name

BAD = 1 // 0
LOOP = LOOP + 1

def bad() -> int:
    return BAD  ### unsupported-constant

def loop() -> int:
    return LOOP  ### cyclic-definition
--- file pkg/__init__.py
from . import sub
LIMIT = 4
--- file pkg/sub.py
def triple(n: int) -> int:
    return 3 * n

def back(n: int) -> int:
    from . import LIMIT
    return n % LIMIT
--- file tools.py
__all__ = ["lookup"]

def lookup(table: dict[int, int], key: int) -> int:
    return table[key] if key in table else 0

def hidden() -> int:
    return 0
--- Modules
import math
import other
import patcher
from other import ITEMS

A = 1
A = 2
B = 1
C = 1
del C
D = [1]
E = [[1]]
F = [1]
G = len("ab")
ALIAS = D
for row in E:
    row.clear()
if B:
    def H() -> int:  ### rebound-name
        return 1

def set_b() -> None:
    global B
    B = 2  ### unsupported-global

def leak() -> list[int]:
    return F  ### 2 mutated-constant

def len(x: str) -> int:
    return 0

def grow(xs: list[int] = []) -> None:
    xs.append(1)

def a() -> int: return A  ### rebound-name
def b() -> int: return B  ### rebound-name
def c() -> int: return C  ### rebound-name
def d() -> int: return D[0]  ### mutated-constant
def e() -> int: return E[0][0]  ### mutated-constant
def f() -> int: return F[0]
def g() -> int: return G  ### rebound-name
def default() -> None: grow()  ### mutated-constant
def patched() -> int: return other.X
def appended() -> int: return ITEMS[0]
def replaced() -> int: return math.gcd(2, 4)
def by_name() -> int: return other.Y
--- file other.py
X = 1
Y = 1
ITEMS = [1]
--- file patcher.py
import math
import other as o

def later():
    from other import ITEMS as mine
    mine.insert(0, 5)  ### mutated-constant

o.X = 2  ### rebound-name
setattr(o, "Y", 2)  ### rebound-name
math.gcd = max  ### rebound-name
--- Modules
A = 1
from os import *

def before_the_star() -> int:
    return A  ### rebound-name

def builtin(n: int) -> int:
    return abs(n)  ### rebound-name
--- Modules
A = 1
globals()["A" * 1] = 2

def f() -> int:  ### rebound-name
    return A
--- Modules
import math

def f(n: int) -> int:
    return math.gcd(n, 2)  ### shadowed-module
--- file math.py
def gcd(a: int, b: int) -> int:
    return 0
--- Modules
DAYS = [31, 28, 31]
BEFORE = [-1]
EARLY = len(BEFORE)
total = 0
for days in DAYS:
    BEFORE.append(total)
    total += days
del total, days
LATE = len(BEFORE)

def built(i: int) -> int:
    return BEFORE[i] + LATE

def half_built() -> int:
    return EARLY  ### mutated-constant
--- Contracts
#@ import math

#@ requires n >= 0 and math.gcd(n, 1) == 1
#@ ghost_ensures result == twice(n) == ghost("twice", n)
#@ ensures result is not None ==> result >= 0
def f(n: int) -> int | None:
    #@ proof is_even(n)
    return n + n

#@ ensures result == twice(n)  ### ghost-name
def names_a_ghost(n: int) -> int:
    return n + n

#@ ensures xs.pop() > 0  ### contract-mutates
def pops(xs: list[int]) -> None:
    pass

#@ requires raised()  ### contract-misplaced
def early() -> None:
    pass

#@ mutates n  ### contract-malformed
def immutable(n: int) -> None:
    pass

#@ ensures ghost("abs", 1) == 1
def builtin_wins() -> None:
    pass
--- file m.proofs.py
def twice(n: int) -> int:
    return 2 * n

#@ ensures twice(n) % 2 == 0
def is_even(n: int) -> None:
    pass

def f(n: int) -> int:  ### sidecar-shadows
    return n
--- Contracts
import vendor

def trusts(n: int) -> int:
    return vendor.promised(n)

def has_no_promise(n: int) -> int:
    return vendor.bare(n)  ### missing-contract

def renamed(n: int) -> int:
    return n
--- file m.contracts.pyi
#@ ensures result == k
def renamed(k: int) -> int: ...  ### stub-mismatch
--- file vendor.contracts.pyi
#@ ensures result > n
def promised(n: int) -> int: ...
def bare(n: int) -> int: ...
