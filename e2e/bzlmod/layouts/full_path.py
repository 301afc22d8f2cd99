from layouts.src.acme.core import one


# @ ensures result > 0
def two() -> int:
    return one() + 1
