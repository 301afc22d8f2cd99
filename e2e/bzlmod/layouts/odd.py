import layouts.even


# @ requires n >= 0
# @ ensures result == (n % 2 == 1)
# @ decreases n
def is_odd(n: int) -> bool:
    return n != 0 and layouts.even.is_even(n - 1)
