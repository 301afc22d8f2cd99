"""Both encoders write the same text."""

import after
import before


# @ requires n >= 0 and place >= 1
# @ ensures n // place // 36 == n // (36 * place)
# @ ensures (n // place == 0) == (n < place)
def next_place(n: int, place: int) -> None:
    pass


# If the digits below a place complete those from it up, so do the digits below each higher place.
# @ requires 1 <= place <= n
# @ requires before.from_lowest(n // place) + after.from_place(n, place // 36) == before.from_lowest(n)
# @ ensures after.from_place(n, after.highest_place(n, place)) == before.from_lowest(n)
# @ decreases n - place
def climb(n: int, place: int) -> None:
    next_place(n, place)
    next_place(n, 36 * place)
    assert before.from_lowest(n // (36 * place)) + after.from_place(n, place) == before.from_lowest(n)
    if 36 * place <= n:
        climb(n, 36 * place)


# @ requires n >= 0
# @ ensures before.encode(n) == after.encode(n)
def encode(n: int) -> None:
    if n > 0:
        climb(n, 1)
