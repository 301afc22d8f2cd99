import acme.core


# @ ensures result > 0
def three() -> int:
    return acme.core.one() + 2
