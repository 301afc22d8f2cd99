# @ ensures result == x
def same(x: int) -> int:
    return x
