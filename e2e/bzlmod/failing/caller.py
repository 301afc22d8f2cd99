from failing.wrong import distance


# @ ensures result >= 0
def from_origin() -> int:
    return distance(0)
