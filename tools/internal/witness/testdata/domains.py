"""Preconditions that chance alone seldom meets."""


#@ requires len(grid) == 9 and forall r in grid :: len(r) == 9 and forall x in r :: 1 <= x <= 9
def domain0(grid: list[list[int]]) -> None:
    pass


#@ requires len(m) >= 3 and forall i in range(len(m)) :: len(m[i]) == len(m) and m[i][i] == 1
def domain1(m: list[list[int]]) -> None:
    pass


#@ requires len(a) > 1 and len(b) > 2 and (forall r in a :: len(r) == len(b)) and forall r in b :: len(r) == len(b[0]) > 3
def domain2(a: list[list[int]], b: list[list[int]]) -> None:
    pass


#@ requires len(p) > 6 and sorted(p) == list(range(len(p))) and forall i in range(len(p)) :: p[i] != i
def domain3(p: list[int]) -> None:
    pass


#@ requires len(key) == 32 and len(nonce) == 12 and key[0] == 0x42
def domain4(key: bytes, nonce: bytes) -> None:
    pass


#@ requires len(block) == 512 and block[510] == 0x55 and block[511] == 0xAA
def domain5(block: bytes) -> None:
    pass


#@ requires len(table) == 256 and forall x in table :: 0 < x < 256
def domain6(table: list[int]) -> None:
    pass


#@ requires len(xs) >= 1000 and forall i in range(1, len(xs)) :: xs[i - 1] < xs[i]
def domain7(xs: list[int]) -> None:
    pass


#@ requires len(xs) == 100 and forall x in xs :: x > 0
def domain8(xs: list[int]) -> None:
    pass


#@ requires n > 40 and len(xs) == 2 * n
def domain9(xs: list[int], n: int) -> None:
    pass


#@ requires len(s) == 10 and s[4] == "-" and s[7] == "-" and s[:4].isdecimal() and s[5:7].isdecimal() and s[8:].isdecimal()
def domain10(s: str) -> None:
    pass


#@ requires s.startswith("https://") and s.endswith(".com") and "@" not in s and len(s) > 20
def domain11(s: str) -> None:
    pass


#@ requires len(s) == 64 and all(c in "0123456789abcdef" for c in s)
def domain12(s: str) -> None:
    pass


#@ requires len(s.split(".")) == 4 and all(p.isdecimal() for p in s.split("."))
def domain13(s: str) -> None:
    pass


#@ requires s.count("@") == 1 and "." in s.partition("@")[2] and not s.startswith("@")
def domain14(s: str) -> None:
    pass


#@ requires decimal_valid(s) and 1024 <= int(s) <= 65535
def domain15(s: str) -> None:
    pass


#@ requires len(s) == 3 and s.isalpha() and s.isupper()
def domain16(s: str) -> None:
    pass


#@ requires len(s) >= 12 and any(c.isupper() for c in s) and any(c.isdigit() for c in s) and any(c.islower() for c in s)
def domain17(s: str) -> None:
    pass


#@ requires "width" in d and "height" in d and "depth" in d and d["width"] > d["height"] > 100
def domain18(d: dict[str, int]) -> None:
    pass


#@ requires len(g) >= 3 and start in g and forall k in g :: len(g[k]) > 0 and forall v in g[k] :: v in g and v != k
def domain19(g: dict[int, list[int]], start: int) -> None:
    pass


#@ requires len(spans) > 3 and (forall s in spans :: s[0] < s[1]) and forall i in range(1, len(spans)) :: spans[i - 1][1] < spans[i][0]
def domain20(spans: list[tuple[int, int]]) -> None:
    pass


#@ requires len(weights) >= 5 and sum(weights) == 10_000 and min(weights) > 0
def domain21(weights: list[int]) -> None:
    pass


#@ requires 0.25 < x < 0.3 and y > 1e6
def domain22(x: float, y: float) -> None:
    pass


#@ requires len(ps) > 1 and sum(ps) == 1.0 and forall p in ps :: 0.0 < p < 1.0
def domain23(ps: list[float]) -> None:
    pass


#@ requires n > 1000 and n & (n - 1) == 0
def domain24(n: int) -> None:
    pass


#@ requires n > 10_000 and forall d in range(2, 101) :: n % d != 0
def domain25(n: int) -> None:
    pass


#@ requires 0 < a < b and a * a + b * b == c * c and c > 10
def domain26(a: int, b: int, c: int) -> None:
    pass


#@ requires len(a) > 2 and a < b and 0 not in b
def domain27(a: set[int], b: set[int]) -> None:
    pass


#@ requires len(h) > 8 and forall i in range(1, len(h)) :: h[(i - 1) // 2] < h[i]
def domain28(h: list[int]) -> None:
    pass


#@ requires a is not None and b is not None and c is not None and d is None and e is not None and a + b == c + 777 and len(e) == 5
def domain29(a: int | None, b: int | None, c: int | None, d: str | None, e: str | None) -> None:
    pass


#@ requires len(words) >= 4 and len(set(words)) == len(words) and forall w in words :: len(w) == 5 and w.islower()
def domain30(words: list[str]) -> None:
    pass
