# @ requires n >= 0
# @ ghost_ensures result == doubled(n)
def twice(n: int) -> int:
    # @ proof doubled_is_twice(n)
    return n + n


# @ ensures result >= n
def following(n: int) -> int:
    return n + 1
