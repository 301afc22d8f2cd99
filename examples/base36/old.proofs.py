# @ requires n >= 0
# @ decreases n
def from_lowest(n: int) -> str:
    return "" if n == 0 else from_lowest(n // 36) + DIGITS[n % 36]
