--- truth_changes_the_object UNSUPPORTED unsupported-evaluation-order
class C:
    def __init__(self) -> None:
        self.n = 0
    def __bool__(self) -> bool:
        self.n += 1
        return self.n > 1
#@ ensures result == 0
def f() -> int:
    c = C()
    return 1 if ((c and 1) if c.n == 0 else 0) else 0
--- keyword_before_unpacking UNSUPPORTED unsupported-evaluation-order
def g(*a: int, k: int) -> int:
    return len(a)
#@ ensures result == 1
def f() -> int:
    xs = [1,2]
    return g(*xs, k=xs.pop())
--- keyword_rebinds_a_name UNSUPPORTED unsupported-call
#@ ensures result == 8
def f() -> int:
    x = 3
    return pow(exp=x, base=(x := 2))
--- method_of_none UNSUPPORTED unsupported-callable
#@ ensures raised("AttributeError")
def f() -> int:
    x = None
    return len(list(map(x.foo, [1][:0])))
--- method_before_the_iterable PROVED
#@ ensures result == [0]
def f() -> list[int]:
    s = "a"
    return list(map(s.count, [s := "b"]))
--- callable_is_made_once PROVED
class K:
    def __init__(self) -> None:
        self.n = 0
    def __call__(self, x: int) -> int:
        self.n += 1
        return self.n
#@ ensures result == [1, 2]
def f() -> list[int]:
    return list(map(K(), [1, 2]))
--- key_is_made_for_no_element UNSUPPORTED unsupported-callable
class K:
    def __init__(self, n: int) -> None:
        self.n = 1 // n
    def __call__(self, x: int) -> int:
        return x
#@ ensures raised("ZeroDivisionError")
def f() -> list[int]:
    return sorted([1][:0], key=K(0))
--- replacer_is_made_once UNSUPPORTED unsupported-callable
import re
class K:
    def __init__(self) -> None:
        self.n = 0
    def __call__(self, m) -> str:
        self.n += 1
        return "x" * self.n
#@ ensures result == 'xxx'
def f() -> str:
    return re.sub("a", K(), "aa")
--- factory_is_made_once UNSUPPORTED unsupported-callable
from dataclasses import dataclass, field
@dataclass
class C:
    n: int = field(default_factory=[1, 2].pop)
#@ ensures result == 3
def f() -> int:
    return C().n + C().n
--- init_rebinds_what_it_walks UNSUPPORTED unsupported-iteration
class C:
    def __init__(self) -> None:
        self.xs = [1, 2, 3]
        self.n = 0
        for x in self.xs:
            #@ invariant self.n == loop_index() and loop_index() <= 1 and self.xs[0] == 1 and (loop_index() == 1 ==> len(self.xs) == 1)
            #@ decreases 3 - loop_index()
            self.xs = [1]
            self.n += x
#@ ensures result == 1
def f() -> int:
    return C().n
--- generator_is_closed UNSUPPORTED unsupported-yield
def g():
    try:
        yield 1
        yield [1][0]
    except BaseException:
        while True:
            pass
#@ verified
def f() -> int:
    for x in g():
        return x
    return 0
--- callee_stops_a_generator REFUTED exception
def stop() -> int:
    raise StopIteration
#@ ensures raised("StopIteration")
def f():
    yield stop()
--- unpacking_stops_early PROVED
def g(x: int) -> int:
    return 1 // x
#@ ensures raised("ValueError")
def f() -> int:
    try:
        a, b = (g(x) for x in [1, 1, 1, 0])
    except ZeroDivisionError:
        return 0
    return 1
--- generator_reads_a_changed_row UNSUPPORTED unsupported-mutation-while-iterating
def g(rows: list[list[int]]):
    yield 0
    yield len(rows[0])
#@ ensures result == 1
def f() -> int:
    r = [1]
    rows = [r]
    last = 1
    for x in g(rows):
        #@ invariant loop_index() == 2 ==> last == 1
        r.append(1)
        last = x
    return last
--- comprehension_changes_a_row UNSUPPORTED unsupported-mutation-while-iterating
def g(rows: list[list[int]]):
    yield 0
    yield len(rows[0])
#@ ensures repr(result) == '[(None, 0), (None, 2)]'
def f() -> object:
    r = [1]
    rows = [r]
    return [(r.append(1), x) for x in g(rows)]
--- filter_reads_a_changed_row UNSUPPORTED unsupported-mutation-while-iterating
#@ ensures result == [1]
def f() -> list[int]:
    r = [1]
    rows = [r]
    return [r.append(1) or x for x in filter(lambda i: len(rows[0]) < 2, [1, 2])]
--- generator_breaks_an_invariant UNSUPPORTED unsupported-yield
class C:
    #@ invariant self.n >= 0
    def __init__(self) -> None:
        self.n = 0
    def f(self):
        self.n = -1
        yield 1
        self.n = 0
--- generator_changes_an_argument UNSUPPORTED unsupported-yield
#@ mutates xs
#@ ensures len(xs) == len(old(xs)) + 1
def f(xs: list[int]):
    xs.append(1)
    yield 1
--- callee_moves_the_index PROVED
def h(row: list[int], ys: list[int]) -> None:
    row.append(7)
    ys.append(0)
#@ ensures repr(result) == '[[1, 7], [2]]'
def f() -> object:
    rows = [[1], [2]]
    ys = [0][:0]
    h(rows[len(ys)], ys)
    return rows
--- callee_changes_the_index PROVED
def h(row: list[int], ys: list[int]) -> None:
    row.append(7)
    ys[0] = 1
#@ ensures repr(result) == '[[1, 7], [2]]'
def f() -> object:
    rows = [[1], [2]]
    ys = [0]
    h(rows[ys[0]], ys)
    return rows
--- method_changes_its_index PROVED
from dataclasses import dataclass
@dataclass
class C:
    n: int
    def bump(self, ys: list[int]) -> None:
        self.n += 10
        ys[0] = 1
#@ ensures repr(result) == '11'
def f() -> object:
    cs = [C(1), C(2)]
    ys = [0]
    cs[ys[0]].bump(ys)
    return cs[0].n
--- walrus_in_a_set PROVED
#@ ensures result == 1
def f() -> int:
    n = None
    return sum(set(n := [1 if n is None else 2]))
--- walrus_in_a_sum PROVED
#@ ensures repr(result) == '1'
def f() -> object:
    n = None
    return sum(n := [1 if n is None else 2])
--- walrus_in_sorted PROVED
#@ ensures repr(result) == '[1]'
def f() -> object:
    n = None
    return sorted(n := [1 if n is None else 2])
--- unhashable_in_kept_keys UNSUPPORTED unsupported-key
#@ ensures raised("TypeError")
def f() -> bool:
    d = {1: 2}
    ks = d.keys()
    return [1] in ks
--- unhashable_in_kept_items UNSUPPORTED unsupported-key
#@ ensures raised("TypeError")
def f() -> bool:
    d = {1: 2}
    ks = d.items()
    return ([1], 2) in ks
--- one_list_returned_twice UNSUPPORTED unsupported-alias
def g() -> tuple[list[int], list[int]]:
    ys = [None]
    ys[0] = 1
    return ys, ys
#@ ensures result == 2
def f() -> int:
    a, b = g()
    a.append(1)
    return len(b)
--- list_stored_and_returned UNSUPPORTED unsupported-alias
def g(out: list[list[int | None | str]]) -> list[int]:
    ys = [None]
    ys[0] = 1
    out.append(ys)
    return ys
#@ ensures result == 2
def f() -> int:
    out: list[list[int | None | str]] = []
    a = g(out)
    a.append(1)
    return len(out[0])
--- argument_is_the_constant UNSUPPORTED unsupported-constant-mutation
T = [1]
#@ mutates xs
#@ requires len(xs) == 1
#@ ensures result == 1
def f(xs: list[int]) -> int:
    xs[0] = 5
    return len(range(T[0]))
--- view_of_a_display UNSUPPORTED unsupported-iterator
#@ ensures repr(result) == '[[1, 2]]'
def f() -> object:
    ks = {1: [1]}.values()
    a = list(ks)
    a[0].append(2)
    return list(ks)
--- view_of_a_result UNSUPPORTED unsupported-iterator
def mk() -> dict[int, list[int]]:
    return {1: [1]}
#@ ensures repr(result) == '[[1, 2]]'
def f() -> object:
    ks = mk().values()
    list(ks)[0].append(2)
    return list(ks)
--- break_deletes_the_exception UNSUPPORTED unsupported-exception
#@ ensures raised("UnboundLocalError")
def f() -> int:
    while True:
        try:
            raise ValueError
        except ValueError as e:
            break
    try:
        raise KeyError from e
    except KeyError:
        return 1
--- group_is_multiplied UNSUPPORTED unsupported-iterator
import itertools
#@ ensures raised("TypeError")
def f() -> int:
    for k, g in itertools.groupby([1, 1, 2]):
        g *= 2
        return 1
    return 0
--- replacer_before_the_subject UNSUPPORTED unsupported-evaluation-order
from dataclasses import dataclass
import re
#@ ensures repr(result) == "'yx'"
def f() -> object:
    class_ = "x"
    k = K("x")
    return re.sub("a", k.r, (k := K("y")).s + "a")
@dataclass(frozen=True)
class K:
    s: str
    def r(self, m) -> str:
        return self.s
--- walrus_rebinds_what_it_reads PROVED
def step(n: int) -> int | None:
    return n - 1 if n > 0 else None
#@ requires s == "12"
#@ ensures result >= 0
def f(s: str, xs: list[int]) -> int:
    if (s := s.strip()) and (n := len(s)) > 0:
        return n
    k = "1"
    if (k := int(k)) > 0:
        return k
    return 0
--- bound_methods_are_mapped PROVED
from dataclasses import dataclass
@dataclass
class O:
    d: dict[int, int]
    s: str
#@ ensures len(result) == len(xs)
def f(o: O, xs: list[int]) -> list[int | None]:
    n = 0
    for v in map(o.s.count, ["a"]):
        n += v
    return list(map(o.d.get, xs)) if n else list(map({1: 2}.get, xs))
--- unpacks_a_map PROVED
#@ ensures raised("ValueError") or True
def f(s: str) -> int:
    a, b = map(int, s.split(","))
    c, d = (int(p) for p in s.split(","))
    return a + b + c + d
--- bounds_before_the_slice PROVED
#@ ensures raised("ZeroDivisionError")
def f() -> object:
    try:
        return 5[1 // 0:]
    except TypeError:
        return 1
--- start_before_iterating INCONCLUSIVE type-mismatch
#@ ensures raised("ZeroDivisionError")
def f() -> object:
    try:
        return list(enumerate(None, 1 // 0))
    except TypeError:
        return 1
--- second_iterable_before_the_first INCONCLUSIVE type-mismatch
#@ ensures raised("ZeroDivisionError")
def f() -> object:
    try:
        return list(zip(None, [1 // 0]))
    except TypeError:
        return 1
--- iterable_before_the_count INCONCLUSIVE type-mismatch
import heapq
#@ ensures raised("ZeroDivisionError")
def f() -> object:
    try:
        return heapq.nlargest(None, [1 // 0])
    except TypeError:
        return 1
--- optional_list_is_summed REFUTED exception
def g(xs: list[int] | None, n: int) -> int:
    return sum(xs, 1 // n)
#@ ensures raised("TypeError")
def f() -> int:
    return g(None, 0)
--- optional_list_is_refuted REFUTED exception
#@ verified
def f(xs: list[int] | None, n: int) -> int:
    return sum(xs, n + 1)
--- all_bounds_before_any_check INCONCLUSIVE lazy-evaluation
import itertools
#@ ensures raised("ZeroDivisionError")
def f() -> object:
    try:
        return list(itertools.islice([1], -1, 1 // 0))
    except ValueError:
        return 1
--- keywords_before_the_pairs INCONCLUSIVE lazy-evaluation
#@ ensures raised("ZeroDivisionError")
def f() -> object:
    try:
        return dict([(1, 2, 3)], a=1 // 0)
    except ValueError:
        return 1
