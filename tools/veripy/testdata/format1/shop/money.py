# @ requires lo <= hi
# @ ensures lo <= result <= hi
def clamp(x: int, lo: int, hi: int) -> int:
    return max(lo, min(x, hi))
