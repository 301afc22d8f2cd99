import outside
from pkg.util import same


# @ requires 0 <= n <= 70
# @ ghost_ensures result == 7 * power(2, n) + 5 * power(3, n) + 4
def total(n: int) -> int:
    a, b = 12, 4
    for _ in range(n):
        a, b = 2 * a - 5, 3 * b + 2
    return same(a + b)


# @ requires 0 <= n <= 70
# @ ensures result >= 0
def surplus(n: int) -> int:
    return total(n) - n
