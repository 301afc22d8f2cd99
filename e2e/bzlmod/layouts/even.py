import layouts.odd


# @ requires n >= 0
# @ ensures result == (n % 2 == 0)
# @ decreases n
def is_even(n: int) -> bool:
    return n == 0 or layouts.odd.is_odd(n - 1)
