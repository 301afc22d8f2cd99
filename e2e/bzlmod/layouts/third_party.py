from widgets.checked import one


# @ ensures result > 0
def two() -> int:
    return one() + 1
