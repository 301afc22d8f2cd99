from rootless import one


# @ ensures result > 0
def two() -> int:
    return one() + 1
