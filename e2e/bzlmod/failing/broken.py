# @ verified
def one() -> int:
    return 1 +
