"""Writes a number in base 36, building it from the lowest digit."""

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


# @ requires n >= 0
# @ ghost_ensures result == ("0" if n == 0 else from_lowest(n))
def encode(n: int) -> str:
    if n == 0:
        return "0"
    text, rest = "", n
    while rest > 0:
        # @ invariant rest >= 0 and from_lowest(rest) + text == from_lowest(n)
        text = DIGITS[rest % 36] + text
        rest //= 36
    return text
