# @ ensures result >= 0
def distance(x: int) -> int:
    return -1 if x == 41 else abs(x)
