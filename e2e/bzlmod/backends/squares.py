# @ ensures result % 4 != 2
def square(n: int) -> int:
    return n * n


def leaves_two(n: int) -> bool:
    return False
