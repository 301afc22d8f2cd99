# @ requires n >= 0
# @ decreases n
def doubled(n: int) -> int:
    return 0 if n == 0 else doubled(n - 1) + 2


# @ requires n >= 0
# @ ensures doubled(n) == 2 * n
# @ decreases n
def doubled_is_twice(n: int) -> None:
    if n > 0:
        doubled_is_twice(n - 1)
