from . import version


# @ ensures result > 0
def one() -> int:
    return version()
