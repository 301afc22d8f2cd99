from acme.core import one


# @ ensures result > 0
def expected() -> int:
    return one()
