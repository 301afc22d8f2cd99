# @ requires n >= 0
# @ decreases n
def power(base: int, n: int) -> int:
    return 1 if n == 0 else base * power(base, n - 1)
