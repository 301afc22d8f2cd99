# @ ensures result > x
def bad(x: int) -> int:
    return x
