# @ requires unit >= 1 and 0 <= i < len(row)
def left(row: bytearray, i: int, unit: int) -> int:
    """The same byte of the pixel before, or 0 in the first pixel."""
    return row[i - unit] if i >= unit else 0


def paeth(a: int, b: int, c: int) -> int:
    """The neighbour nearest to a + b - c, and the first of those that tie."""
    nearest = min(abs(b - c), abs(a - c), abs(a + b - 2 * c))
    return a if abs(b - c) == nearest else b if abs(a - c) == nearest else c
