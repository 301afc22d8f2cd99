--- member_equals_an_int_member UNSUPPORTED unsupported-enum
from enum import Enum, IntEnum
class O(IntEnum):
    ONE = 1
class E(Enum):
    A = 1
    B = O.ONE
#@ ensures result == True
def f() -> bool:
    return E.A is E.B
--- mangled_member UNSUPPORTED unsupported-enum
from enum import Enum
class E(Enum):
    A = 1
    _E__x = 2
#@ ensures result == 1
def f() -> int:
    return len(E)
--- descriptor_is_no_member UNSUPPORTED unsupported-enum
from dataclasses import dataclass
from enum import Enum
@dataclass(frozen=True)
class D:
    n: int
    def __get__(self, o, t):
        return 1
class E(Enum):
    A = D(1)
    B = D(2)
    C = 3
#@ ensures result == 1
def f() -> int:
    return len(E)
--- float_answers_first UNSUPPORTED unsupported-operator
from enum import IntEnum
class E(IntEnum):
    A = 1
    def __radd__(self, o: float) -> float:
        return 9.0
#@ ensures result == 2.5
def f() -> float:
    return 1.5 + E.A
--- int_answers_for_gt UNSUPPORTED unsupported-ordering
from enum import IntEnum
class E(IntEnum):
    A = 1
    B = 2
    def __lt__(self, o: "E") -> bool:
        return self.value > o.value
#@ ensures result == False
def f() -> bool:
    return E.A > E.B
--- float_compares_first UNSUPPORTED unsupported-ordering
from enum import IntEnum
class E(IntEnum):
    A = 1
    def __gt__(self, o: float) -> bool:
        return False
#@ ensures result == True
def f() -> bool:
    return 0.5 < E.A
--- int_answers_for_bool PROVED
from enum import IntEnum
class E(IntEnum):
    A = 1
    def __len__(self) -> int:
        return 0
#@ ensures result == True
def f() -> bool:
    return bool(E.A)
--- member_answers_first UNSUPPORTED unsupported-operator
from enum import StrEnum
class E(StrEnum):
    A = "a"
    def __rmod__(self, n: str) -> int:
        return 7
#@ ensures repr(result) == '7'
def f() -> object:
    return "%s" % E.A
--- dict_is_updated UNSUPPORTED rebound-name
class C:
    debug = False
    def __init__(self, **kw: object) -> None:
        self.__dict__.update(kw)
#@ ensures not result
def f(c: C) -> bool:
    return c.debug
--- computed_setattr UNSUPPORTED rebound-name
class C:
    debug = False
    def set(self, k: str, v: bool) -> None:
        setattr(self, k, v)
#@ ensures not result
def f(c: C) -> bool:
    return c.debug
--- assigned_in_another_module UNSUPPORTED rebound-name
from om import C
def on(c: C) -> None:
    c.debug = True
#@ ensures not result
def f(c: C) -> bool:
    return c.debug
--- file om.py
class C:
    debug = False
--- attribute_is_reset REFUTED exception
class C:
    def __init__(self) -> None:
        self.x = 0
    def close(self) -> None:
        self.x = None
#@ verified
def f(c: C) -> int:
    return c.x + 1
--- attribute_is_deleted UNSUPPORTED unsupported-attribute
class C:
    def __init__(self) -> None:
        self.x = 0
    def close(self) -> None:
        del self.x
#@ verified
def f(c: C) -> int:
    return c.x + 1
--- attribute_on_one_path UNSUPPORTED unsupported-init
class C:
    def __init__(self, b: bool) -> None:
        if b:
            self.x = 1
#@ verified
def f(c: C) -> int:
    return c.x
--- field_is_never_set UNSUPPORTED unsupported-init
from dataclasses import dataclass, field
@dataclass
class C:
    x: int = field(init=False)
#@ verified
def f(c: C) -> int:
    return c.x
--- field_left_to_the_class UNSUPPORTED unsupported-dataclass
from dataclasses import dataclass, field
@dataclass
class A:
    x: int = field(init=False, default=1)
class B(A):
    x: int = 5
#@ ensures result == 5
def f() -> int:
    return B().x
--- field_takes_a_class_variables_place UNSUPPORTED unsupported-dataclass
from dataclasses import dataclass
from typing import ClassVar
@dataclass
class A:
    K: ClassVar[int] = 0
    a: int = 0
@dataclass
class B(A):
    K: int = 1
#@ ensures result == 0
def f() -> int:
    return B(5).a
--- cache_around_a_static_method UNSUPPORTED unsupported-decorator
from functools import cache
class C:
    @cache
    @staticmethod
    def x(n: int) -> int:
        return 1
#@ ensures raised("TypeError")
def f() -> int:
    return C().x(1)
--- descriptor_through_its_class UNSUPPORTED unsupported-class-hook
from dataclasses import dataclass
@dataclass(frozen=True)
class D:
    v: int
    def __get__(self, o: object, t: object) -> "D":
        return D(9)
class C:
    d = D(1)
#@ ensures result == 9
def f() -> int:
    return C.d.v
--- implicit_class_method UNSUPPORTED unsupported-class-value
class C:
    #@ ensures result
    def __class_getitem__(cls, n: int) -> bool:
        return isinstance(cls, C)
#@ verified
def f() -> bool:
    return C().__class_getitem__(1) or 1 // 0 == 1
--- static_init UNSUPPORTED unsupported-decorator
class C:
    @staticmethod
    def __init__() -> None:
        pass
#@ ensures result == False
def f() -> bool:
    return C() is None
--- class_method_init UNSUPPORTED unsupported-decorator
class C:
    @classmethod
    def __init__(cls) -> None:
        pass
#@ ensures result == False
def f() -> bool:
    return C() is None
--- decorated_setter UNSUPPORTED unsupported-attribute
def deco(g):
    return lambda self, v: None
class C:
    def __init__(self) -> None:
        self.n = 0
    @property
    def x(self) -> int:
        return self.n
    @x.setter
    def x(self, v: int) -> None:
        self.n = v
    @x.setter
    @deco
    def x(self, v: int) -> None:
        self.n = v
#@ ensures result == 0
def f() -> int:
    c = C()
    c.x = 1
    return c.n
--- decorated_deleter UNSUPPORTED rebound-name
def deco(g):
    return 5
class C:
    @property
    def x(self) -> int:
        return 1
    @deco
    @x.deleter
    def x(self) -> None:
        pass
#@ ensures result == 5
def f() -> int:
    return C().x
--- class_named_regexflag PROVED
from dataclasses import dataclass
@dataclass
class RegexFlag:
    n: int
#@ ensures result == True
def f() -> bool:
    return bool(RegexFlag(0))
--- member_bound_twice UNSUPPORTED rebound-name
K = 9
class C:
    K = 1
    J = K
    K = 2
#@ ensures result == 1
def f() -> int:
    return C.J
--- global_in_a_class UNSUPPORTED unsupported-attribute
X = 1
class C:
    global X
    X = 2
    Y = 3
#@ ensures raised("AttributeError")
def f() -> int:
    return C.X
--- member_through_locals UNSUPPORTED rebound-name
class A:
    K = 1
    locals()["K"] = 2
#@ ensures result == 2
def f() -> int:
    return A.K
--- set_name_patches UNSUPPORTED rebound-name
class D:
    def __set_name__(self, owner, name):
        owner.K = 5
class C:
    K = 1
    d = D()
#@ ensures result == 5
def f() -> int:
    return C.K
--- overload_alone UNSUPPORTED rebound-name
from typing import overload
class A:
    def m(self) -> int:
        return 1
class B(A):
    @overload
    def m(self) -> int: ...
#@ ensures raised("NotImplementedError")
def f() -> int:
    return B().m()
--- abstract_method_is_replaced REFUTED postcondition
from abc import ABC, abstractmethod
class A(ABC):
    def k(self) -> int:
        return 1
class B(A):
    @abstractmethod
    def m(self) -> int: ...
    def m(self) -> int:
        return 1
    def k(self) -> int:
        return 2
#@ ensures result == 1
def f(a: A) -> int:
    return a.k()
--- private_table_is_changed UNSUPPORTED mutated-constant
class C:
    __T = [1]
    def n(self) -> int:
        return len(self.__T)
C._C__T.append(2)
#@ ensures result == 2
def f() -> int:
    return C().n()
--- slot_through_super UNSUPPORTED unsupported-super
from dataclasses import dataclass
@dataclass(slots=True)
class A:
    x: int = 1
class B(A):
    def m(self) -> int:
        return super().x
#@ ensures result == 5
def f() -> int:
    return B(5).m()
--- own_qualname UNSUPPORTED unsupported-format
from dataclasses import dataclass
@dataclass
class A:
    __qualname__ = "q"
    x: int = 1
#@ ensures result == 'q(x=1)'
def f() -> str:
    return repr(A())
--- name_is_assigned UNSUPPORTED rebound-name
from dataclasses import dataclass
@dataclass
class A:
    x: int = 1
A.__name__ = "z"
#@ ensures result == 'z'
def f() -> str:
    return A.__name__
--- qualname_is_assigned UNSUPPORTED rebound-name
from dataclasses import dataclass
@dataclass
class A:
    x: int = 1
A.__qualname__ = "z"
#@ ensures result == 'z(x=1)'
def f() -> str:
    return repr(A())
--- field_through_annotations UNSUPPORTED rebound-name
from dataclasses import dataclass
@dataclass
class A:
    x: int = 1
    __annotations__["y"] = int
    y = 3
#@ ensures result == 'A(x=1, y=3)'
def f() -> str:
    return repr(A())
--- local_named_self UNSUPPORTED rebound-name
class A:
    def k(self) -> int:
        return 1
    def __init__(this) -> None:
        this.n = 1
def mk() -> A:
    self = A()
    self.k = lambda: 2
    return self
#@ ensures result == 1
def f(a: A) -> int:
    return a.k()
--- super_of_a_stranger UNSUPPORTED unsupported-super
class A:
    def m(self) -> int:
        return 1
class B(A):
    def m(self) -> int:
        return super().m()
class Z:
    pass
#@ ensures raised("TypeError")
def f() -> object:
    return B.m(Z())
--- super_of_a_base UNSUPPORTED unsupported-super
class A:
    def m(self) -> int:
        return 1
class B(A):
    def m(self) -> int:
        return super().m()
#@ ensures raised("TypeError")
def f() -> object:
    return B.m(A())
--- super_with_star_args UNSUPPORTED bad-call
class A:
    def m(self) -> int:
        return 1
class B(A):
    def m(self, *a: int) -> int:
        return super().m()
class C(A):
    def m(*a) -> int:
        return super().m()
#@ ensures raised("RuntimeError")
def f() -> object:
    return C().m()
--- init_without_self UNSUPPORTED bad-call
class A:
    def __init__(*, self=0) -> None:
        pass
#@ ensures raised("TypeError")
def f() -> object:
    return A() is None
--- class_method_without_cls UNSUPPORTED bad-call
class A:
    @classmethod
    def m(*, cls=0) -> int:
        return 1
#@ ensures raised("TypeError")
def f() -> object:
    return A.m()
--- factory_field_under_a_property UNSUPPORTED unsupported-dataclass
from dataclasses import dataclass, field
class Base:
    @property
    def x(self) -> int:
        return 9
    @x.setter
    def x(self, v: int) -> None:
        pass
@dataclass
class A(Base):
    x: int = field(default_factory=int)
#@ ensures repr(result) == '9'
def f() -> object:
    return A(1).x
--- bare_field_under_a_property UNSUPPORTED unsupported-dataclass
from dataclasses import dataclass, field
class Base:
    @property
    def x(self) -> int:
        return 9
    @x.setter
    def x(self, v: int) -> None:
        pass
@dataclass
class A(Base):
    x: int = field()
#@ ensures repr(result) == '9'
def f() -> object:
    return A(1).x
--- auto_with_a_value UNSUPPORTED unsupported-call
from enum import Enum, auto
class E(Enum):
    A = auto(5)
    B = auto()
#@ ensures repr(result) == '(5, 6)'
def f() -> object:
    return E.A.value, E.B.value
--- decorator_makes_a_member UNSUPPORTED unsupported-enum
from enum import Enum
def deco(g):
    return 5
class E(Enum):
    A = 1
    @deco
    def B(self):
        pass
#@ ensures repr(result) == '2'
def f() -> object:
    return len(E)
--- def_is_a_member UNSUPPORTED unsupported-enum
from enum import Enum
from enum import member
class E(Enum):
    A = 1
    @member
    def B(self):
        pass
#@ ensures repr(result) == '2'
def f() -> object:
    return len(E)
--- helper_assigns_on_one_path UNSUPPORTED unsupported-init
class C:
    def __init__(self, b: bool) -> None:
        self.setup(b)
        if b:
            self.x = 2
    def setup(self, b: bool) -> None:
        if b:
            self.x = 1
#@ verified
def f(c: C) -> int:
    return c.x
--- base_init_on_one_path UNSUPPORTED unsupported-init
class A:
    def __init__(self) -> None:
        self.x = 1
class C(A):
    def __init__(self, b: bool) -> None:
        b and super().__init__()
#@ verified
def f(c: C) -> int:
    return c.x
--- assignment_is_suppressed UNSUPPORTED unsupported-init
from contextlib import suppress
class C:
    def __init__(self, n: int) -> None:
        with suppress(ZeroDivisionError):
            self.x: int = 1 // n
#@ verified
def f(c: C) -> int:
    return c.x
--- post_init_assigns_on_one_path UNSUPPORTED unsupported-init
from dataclasses import dataclass, field
@dataclass
class C:
    n: int
    x: int = field(init=False)
    def __post_init__(self) -> None:
        if self.n:
            self.x = 1
#@ verified
def f(c: C) -> int:
    return c.x
--- unset_field_is_compared UNSUPPORTED unsupported-equality
from dataclasses import dataclass, field
@dataclass
class C:
    n: int
    x: int = field(init=False)
#@ ensures result
def f(c: C) -> bool:
    return c == c
--- function_deletes_an_attribute UNSUPPORTED unsupported-attribute
class C:
    def __init__(self) -> None:
        self.x = 1
def drop(c: C) -> None:
    del c.x
#@ verified
def f(c: C) -> int:
    return c.x
--- member_for_type_checkers UNSUPPORTED unsupported-enum
from enum import Enum
from typing import TYPE_CHECKING
class E(Enum):
    A = 1
    if TYPE_CHECKING:
        B = 2
#@ ensures result == 1
def f() -> int:
    return len(E)
--- assigned_on_every_path PROVED
from dataclasses import dataclass, field
class A:
    def __init__(self, b: bool) -> None:
        if b:
            self.x = 1
        elif not b:
            self.x = 2
        else:
            raise ValueError
        try:
            self.y: int = int("1")
        except ValueError:
            self.y = 0
        self.p = 1
class B(A):
    def __init__(self) -> None:
        A.__init__(self, True)
        self.z: int = 0
class C(B):
    def __init__(self) -> None:
        super(C, self).__init__()
@dataclass
class D:
    n: int
    m: int = field(init=False)
    def __post_init__(self) -> None:
        self.m = self.n
@dataclass(frozen=True)
class F:
    m: int = field(init=False)
    def __post_init__(self) -> None:
        object.__setattr__(self, "m", 1)
#@ verified
def f(c: C, d: D, e: F) -> int:
    return c.x + c.y + c.p + c.z + d.m + e.m
--- attributes_are_reset_together REFUTED result-type
class C:
    def __init__(self) -> None:
        self.a = 1
        self.b = 2
    def close(self) -> None:
        self.a, self.b = None, None
#@ verified
def f(c: C) -> int:
    return c.b
--- method_adds_a_float REFUTED postcondition
class C:
    def __init__(self) -> None:
        self.total = 0
    def add(self, x: float) -> None:
        self.total += x
#@ ensures result
def f(c: C) -> bool:
    return c.total <= 0 or c.total >= 1
--- method_divides_an_attribute REFUTED postcondition
class C:
    def __init__(self, n: int) -> None:
        self.n = n
    def halve(self) -> None:
        self.n /= 2
#@ ensures result
def f(c: C) -> bool:
    return isinstance(c.n, int)
--- method_stores_an_optional REFUTED postcondition
class C:
    def __init__(self) -> None:
        self.n = 0
    def set(self, n: int | None) -> None:
        self.n = n
#@ ensures result
def f(c: C) -> bool:
    return c.n is not None
--- method_rounds_what_it_stores PROVED
class C:
    def __init__(self, n: int) -> None:
        self.n = n
    def scale(self, k: float) -> None:
        self.n = int(self.n * k / 2)
        self.n += k > 0.5
        a, self.n = divmod(self.n, 2)
    def other(self, n) -> None:
        self.n = n
#@ ensures result
def f(c: C) -> bool:
    return isinstance(c.n, int)
--- method_tests_what_it_stores PROVED
class C:
    def __init__(self) -> None:
        self.n = 0
    def set(self, n: int | None) -> None:
        if n is not None:
            self.n = n
#@ ensures result
def f(c: C) -> bool:
    return c.n is not None
