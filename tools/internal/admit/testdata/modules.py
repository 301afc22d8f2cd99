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
--- Modules
import collections
import other

class Counting:
    def __init__(self) -> None:
        self.x = 1
    def __getitem__(self, i: int) -> int:
        self.x += 1
        return 0

class Taking:
    def __radd__(self, o: list[int]) -> None:
        o[0] = 1
    def __contains__(self, o: list[int]) -> bool:
        o.clear()
        return False

TOP = collections.defaultdict(int)
TOP[3]  ### mutated-constant
A = collections.defaultdict(int)
B = collections.defaultdict(int)
C = Counting()
D = [5]
E = [5]
F = [5]
G = [5]
H = [5]
I = [5]
K = [5]

class Script:
    A[3]  ### mutated-constant
    "%(a)s" % B  ### mutated-constant
    C[0]  ### mutated-constant
    max(D, [0])[0] = 2  ### mutated-constant
    sum([], E).append(1)  ### mutated-constant
    F + Taking()  ### mutated-constant
    G in Taking()  ### mutated-constant
    (lambda len: len(H))(list.clear)  ### mutated-constant
    globals()["I"].clear()  ### mutated-constant
    K + [1], 1 in K, K == [5], max(K), sum(K, 0), list(map(abs, K))
    m = other
    m.ITEMS.clear()  ### mutated-constant
    getattr(other, "MORE").clear()  ### mutated-constant
    other.outer()

def top() -> int: return len(TOP)
def a() -> int: return len(A)
def b() -> int: return len(B)
def c() -> int: return C.x
def d() -> int: return D[0]
def e() -> int: return len(E)
def f() -> int: return F[0]
def g() -> int: return len(G)
def h() -> int: return len(H)
def i() -> int: return len(I)
def k() -> int: return len(K)
def items() -> int: return len(other.ITEMS)
def more() -> int: return len(other.MORE)
def hidden() -> int: return len(other.HIDDEN)
--- file other.py
ITEMS = [1]
MORE = [1]
HIDDEN = [1]

def outer():
    HIDDEN = []
    def inner():
        global HIDDEN
        HIDDEN.clear()  ### mutated-constant
    inner()
--- Modules
import math
import other
from other import A, B, C, D, E, Kept, P, Q, R, Colour

def a() -> int: return A.KA
def b() -> int: return B.KB
def c() -> int: return C.KC
def d() -> int: return D.KD
def e() -> int: return E.KE
def kept() -> int: return Kept.KB
def p() -> int: return P.p
def q() -> int: return Q.q
def r() -> int: return R.r
def colour() -> int: return Colour.RED.value
def x() -> int: return other.X
def gcd() -> int: return math.gcd(2, 4)
def default() -> int: return other.default()
--- file other.py
import enum
import math
import sys
from dataclasses import dataclass

X = 1

class A:
    KA = 1
    @classmethod
    def poke(klass):
        klass.KA = 2  ### rebound-name

class B:
    KB = 1

class C:
    KC = 1

class D:
    KD = 1
    @classmethod
    def poke(cls, name):
        setattr(cls, name, 2)  ### rebound-name

class E:
    KE = 1

class Kept:
    KB = 1

class Colour(enum.Enum):
    RED = 1

@dataclass(frozen=True)
class FP:
    p: int

@dataclass(frozen=True)
class FQ:
    q: int
    def poke(self):
        super().__setattr__("q", 2)  ### mutated-constant

@dataclass(frozen=True)
class FR:
    r: int

P = FP(1)
Q = FQ(1)
R = FR(1)

def default(*, n: int = 1) -> int:
    return n

def assign(self):
    self.KE = 2  ### rebound-name

def poke():
    b = B
    b.KB = 2  ### rebound-name
    for c in (C,):
        c.KC = 2  ### rebound-name
    assign(E)
    object.__setattr__(P, "p", 2)  ### mutated-constant
    Colour.RED._value_ = 2  ### rebound-name
    me = sys.modules[__name__]
    me.X = 2  ### rebound-name
    m = math
    m.gcd = max  ### rebound-name
    default.__kwdefaults__["n"] = 2  ### rebound-name
--- Modules
#@ import p.ghost
import p
import user
from lists import L, M
from typing import overload

def twice(x: int) -> int:  ### rebound-name
    return 1
@overload
def twice(x: int) -> int: ...

def stub() -> int: return twice(1)  ### rebound-name
def by_name() -> int: return len(L)
def by_attribute() -> int: return len(M)
def replaced() -> int: return p.a
def kept() -> int: return p.same()
def not_imported() -> int: return p.late.K  ### undefined-name
def only_for_contracts() -> int: return p.ghost.K  ### undefined-name

def imported() -> int:
    import p.late
    return p.late.K
--- file lists.py
L = [1]
M = [1]
--- file again.py
from lists import L as X, M as Y
--- file user.py
import again
import p.a
from again import X
X.append(1)  ### mutated-constant
again.Y.append(1)  ### mutated-constant
--- file p/__init__.py
from .same import same
a = 1  ### rebound-name
--- file p/a.py
--- file p/same.py
def same() -> int:
    return 1
--- file p/late.py
K = 1
--- file p/ghost.py
K = 1
--- Modules
import early
K = 1

def f() -> int:
    return early.g()  ### rebound-name
--- file early.py
from m import *

def g() -> int:
    return K
--- Modules
import evaluated
import passed
from unittest import mock

class A:
    K = 1

mock.patch.object(A, "K", 2).start()  ### rebound-name

def a() -> int: return A.K
def b() -> int: return evaluated.D[0]  ### rebound-name
def c() -> int: return passed.K  ### rebound-name
--- file evaluated.py
D = [1]
eval("D.insert(0, 2)")
--- file passed.py
K = 1
dict.update(globals(), K=2)
--- Modules
class A:
    K = 1

assign = setattr  ### rebound-name
assign(A, "K", 2)

def f() -> int: return A.K
--- Modules
class A:
    K = 1
    def poke(self) -> int:
        self.K = 2  ### rebound-name
        return A.K

A.poke(A)
