def leaves_two(n: int) -> bool:
    return n * n % 4 == 2
