"""One function for each part of the logic. Lean proves all with no sidecar."""


# @ requires forall i in range(len(xs)) :: xs[i] >= 0
# @ ensures len(result) == len(xs) and forall i in range(len(xs)) :: result[i] > xs[i]
def inferred_loop(xs: list[int]) -> list[int]:
    out: list[int] = []
    for x in xs:
        out.append(2 * x + 1)
    return out


# @ requires forall r in rows :: exists i in range(len(r)) :: r[i] == 0
# @ ensures forall r in rows :: 0 in r
def nested_quantifiers(rows: list[list[int]]) -> None:
    return None


# @ requires forall i in range(1, len(xs)) :: xs[i - 1] < xs[i]
# @ requires len(xs) > 2
# @ ensures result > 1
def neighbours(xs: list[int]) -> int:
    return xs[2] - xs[0]


# @ mutates d
# @ ensures d[k] == result and "gone" not in d
# @ requires k != "gone"
def maps(d: dict[str, int], k: str) -> int:
    d[k] = d.get(k, 0) + 1
    if "gone" in d:
        del d["gone"]
    return d[k]


# @ ensures result[0] == (x is None) and (x != 3 or result[1] == 3)
def unions_and_products(x: int | str | None) -> tuple[bool, int]:
    if x is None:
        return True, 0
    return False, x if isinstance(x, int) else len(x)


# @ requires b < 0
# @ ensures b < result <= 0
def remainder(a: int, b: int) -> int:
    return a % b


# @ ensures result == sum(xs) + 1
def prelude_lemma(xs: list[int]) -> int:
    return sum(xs + [1])


# @ requires g > 0 and d > 0 and n % g == 0 and d % g == 0
# @ ensures result[0] * d == result[1] * n
def nonlinear(n: int, d: int, g: int) -> tuple[int, int]:
    return n // g, d // g
