"""Functions that a careless encoding would prove, each beside one that it must."""


# open: postcondition
#@ ensures result == 0
def loop_changes_on_continue(xs: list[int]) -> int:
    n = 0
    for x in xs:
        if x > 0:
            n = 1
            if x > 1:
                continue
            return 0
    return n


#@ ensures result == 0 or len(xs) > 0
def loop_changes_only_when_leaving(xs: list[int]) -> int:
    n = 0
    for x in xs:
        if x > 0:
            n = 1
            break
    return n


# open: postcondition
#@ ensures result == 0
def finally_cancels_the_break(xs: list[int]) -> int:
    n = 0
    for _ in xs:
        try:
            n = 1
            break
        finally:
            continue
    return n


# open: postcondition
#@ ensures len(result) == len(xs)
def element_write_that_also_pops(xs: list[int]) -> list[int]:
    out = list(xs)
    for _ in xs:
        if len(out) > 1:
            last = out.pop()
            out[0] = last
    return out


#@ requires x > 0
#@ ensures result == x and result > 0
def positive(x: int) -> int:
    return x


# open: postcondition
#@ ensures x > 0
def contract_of_an_untaken_call(x: int) -> int:
    return positive(x) if x > 0 else 0


#@ requires len(c) == 1
#@ ensures result == ord(c) and result >= 0
def code(c: str) -> int:
    return ord(c)


# open: postcondition
#@ ensures x >= 0
def character_of_an_untaken_branch(x: int) -> int:
    return code(chr(x)) if 0 <= x < 100 else 0


#@ requires len(xs) > 0 and xs[0] <= 0
#@ ensures not result
def search_stops_before_the_bad_call(xs: list[int]) -> bool:
    return all(x > 0 and positive(xs[0]) > 0 for x in xs)


# open: postcondition
#@ requires len(xs) > 1 and xs[0] == 1
#@ ensures xs[1] > 0
def facts_beyond_the_stop(xs: list[int]) -> bool:
    return any(positive(x) == 1 for x in xs)


def _spin(x: int) -> bool:
    while x < 0:
        pass
    return True


# open: postcondition
#@ requires len(xs) > 1 and xs[0] == 1
#@ ensures xs[1] >= 0
def loop_beyond_the_stop(xs: list[int]) -> bool:
    return any(_spin(x) for x in xs)


# open: termination
#@ requires x <= 0 or through_its_requires(x - 1) >= 0
#@ requires x >= 0
#@ ensures False
def through_its_requires(x: int) -> int:
    return through_its_requires(x + 1)


# open: termination
#@ ensures False
#@ decreases x
def measure_goes_negative(x: int) -> int:
    return measure_goes_negative(x - 1)


#@ requires m >= 0 and n >= 0
#@ ensures result > 0
def ackermann(m: int, n: int) -> int:
    if m == 0:
        return n + 1
    return ackermann(m - 1, 1 if n == 0 else ackermann(m, n - 1))


# open: termination
#@ ensures False
def ping(a: int, b: int) -> int:
    return pong(a - 1, b + 1) if a > 0 else pong(1, 1)


# open: termination
#@ ensures False
def pong(a: int, b: int) -> int:
    return ping(a + 1, b - 1) if b > 0 else ping(1, 1)


# open: exception
#@ ensures raised("IndexError") ==> len(xs) > 0
def first_failure_decides(xs: list[int]) -> list[int]:
    return [xs[x] // x for x in xs]


#@ ensures raised("ZeroDivisionError") <==> 0 in xs
#@ ensures len(result) == len(xs)
def failure_inside_a_comprehension(xs: list[int]) -> list[int]:
    return [100 // x for x in xs]


#@ mutates xs
#@ ensures raised("ValueError") <==> n < 0
#@ ensures raised() or True ==> len(xs) == len(old(xs)) + 1
def append_then_raise(xs: list[int], n: int) -> None:
    xs.append(n)
    if n < 0:
        raise ValueError


# open: postcondition
#@ ensures result == 0
def write_back_after_a_raise() -> int:
    rows: list[list[int]] = [[]]
    try:
        append_then_raise(rows[0], -1)
    except ValueError:
        pass
    return len(rows[0])


# open: aliasing
#@ mutates names
#@ ensures len(ids) == len(old(ids))
def one_empty_list_of_two_types(names: list[str], ids: list[int]) -> None:
    names.append("a")


#@ mutates names
#@ ensures len(names) == len(old(names)) + len(ids)
def one_empty_list_that_stays_empty(names: list[str], ids: list[int]) -> None:
    for _ in range(len(ids)):
        names.append("a")


# open: undeclared-mutation
#@ verified
def changes_its_argument(xs: list[int]) -> None:
    xs.append(1)


# open: postcondition
#@ ensures result
def two_walks_of_a_set(s: set[int]) -> bool:
    return list(s) == list(set(s))


# open: postcondition
#@ ensures n < 2**63
def exhaustion_teaches_nothing(n: int) -> int:
    return len([0] * n) if 0 <= n else 0


# open: postcondition
#@ requires forall i in range(k, 0) :: -len(xs) <= i and xs[i] == 1
#@ ensures k >= 0 or xs[0] == 1
def negative_indexes_in_a_quantifier(xs: list[int], k: int) -> None:
    pass


#@ requires k < 0 and len(xs) > 0 and forall i in range(k, 1) :: -len(xs) <= i and xs[i] == 1
#@ ensures xs[k] == 1
def negative_indexes_count_from_the_end(xs: list[int], k: int) -> None:
    pass


# open: postcondition
#@ ensures result == xs[a + 1]
#@ requires 0 <= a + 1 < len(xs) and len(xs[a:]) > 1
def index_of_a_negative_slice(xs: list[int], a: int) -> int:
    return xs[a + 2 :][0] if len(xs[a + 2 :]) > 0 else xs[a + 1]


# open: precondition-unsatisfiable
#@ requires len(xs) < 0
#@ ensures False
def empty_domain(xs: list[int]) -> None:
    pass


# open: invariant-false
#@ requires n >= 0
#@ ensures result == n
def wrong_invariant(n: int) -> int:
    i = 0
    while i < n:
        #@ invariant i < 3
        i += 1
    return i


# open: invariant-too-weak
#@ requires n >= 0
#@ ensures 6 * result <= n * n * n * n + 6
def invariant_out_of_reach(n: int) -> int:
    a = b = 0
    for i in range(n):
        a, b = a + b, b + (i % 3) * (i % 2)
    return a


def doubled_flag(n: int, k: int) -> int:
    c = 1 if n > 1000 else 0
    j = 0
    while j < k:
        c = c + c
        j += 1
    return c


# open: postcondition
#@ ensures result == (doubled_flag(n, 3) == 0)
def contract_runs_the_loop(n: int) -> bool:
    return n <= 1000
