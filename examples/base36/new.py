"""Writes a number in base 36, emitting the highest digit first."""

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


# @ requires n >= 0
# @ ghost_ensures result == from_place(n, highest_place(n, 1))
def encode(n: int) -> str:
    top = 1
    while 36 * top <= n:
        # @ invariant top >= 1 and highest_place(n, top) == highest_place(n, 1)
        # @ decreases n - top
        top *= 36
    text, place = "", top
    while place > 0:
        # @ invariant place >= 0 and text + from_place(n, place) == from_place(n, top)
        text += DIGITS[n // place % 36]
        place //= 36
    return text
