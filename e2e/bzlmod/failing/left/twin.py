# @ ensures result > 0
def one() -> int:
    return 1
