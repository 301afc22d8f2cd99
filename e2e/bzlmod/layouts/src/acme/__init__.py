# @ ensures result > 0
def version() -> int:
    return 1
