from acme.core import one


# @ ensures result > 0
def two() -> int:
    return one() + one()
