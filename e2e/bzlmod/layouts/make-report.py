from acme.core import one


# @ ensures result > 0
def pages() -> int:
    return one()
