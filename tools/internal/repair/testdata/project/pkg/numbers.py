import outside
from pkg.util import same


# @ requires n >= 0
# @ ghost_ensures result > fib(n) - 2
def fibonacci(n: int) -> int:
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return same(a)


# @ requires n >= 0
# @ ensures result >= 0
def surplus(n: int) -> int:
    return fibonacci(n) - n + 2
