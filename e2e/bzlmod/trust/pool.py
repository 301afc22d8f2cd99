from widgets.opaque import workers


# @ ensures result > 0
def size() -> int:
    return workers() * 2
