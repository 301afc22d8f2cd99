--- promise_from_a_guessed_invariant INCONCLUSIVE postcondition
def big(n: int, k: int) -> int:
    c = 1 if n > 1000000 else 0
    j = 0
    while j < k:
        # @ invariant (c == 0) == (n <= 1000000)
        # @ decreases k - j
        c = c + c
        j += 1
    return c
# @ requires n >= 0
# @ ensures result == (1 if big(n, 3) == 0 else 0)
def h(n: int) -> int:
    return 0 if n > 1000000 else 1
# @ ensures result
def f(m: int) -> bool:
    z = big(m % 2, m % 5)
    w = h(3)
    a = all(h(i) >= 0 and i < 3 for i in range(m))
    return all((True if h(i) == 1 else False) for i in range(m))
