import outside
from pkg.util import same


# @ requires n >= 0
# @ ghost_ensures result == power(3, n + 1) + power(2, n)
def total(n: int) -> int:
    a, b = 2, 1
    for _ in range(n):
        a, b = 2 * a, 3 * b
    return same(3 * b + a // 2)


# @ requires n >= 0
# @ ensures result >= 0
def surplus(n: int) -> int:
    return total(n) - n
