from space import east


# @ ensures result > 0
def two() -> int:
    return east.one() + 1
