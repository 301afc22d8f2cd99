# @ requires place >= 1
# @ ensures result >= place
# @ decreases n - place
def highest_place(n: int, place: int) -> int:
    return highest_place(n, 36 * place) if 36 * place <= n else place


# @ requires place >= 0
# @ decreases place
def from_place(n: int, place: int) -> str:
    """Returns the digits of n from that of this place down."""
    return "" if place == 0 else DIGITS[n // place % 36] + from_place(n, place // 36)
