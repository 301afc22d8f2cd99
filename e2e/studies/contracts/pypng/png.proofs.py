def paeth(a: int, b: int, c: int) -> int:
    """The neighbour nearest to a + b - c, and the first of those that tie."""
    to_a, to_b, to_c = abs(b - c), abs(a - c), abs(a + b - 2 * c)
    return a if to_a <= to_b and to_a <= to_c else b if to_b <= to_c else c


# @ requires unit >= 1 and 0 <= k < len(line) == len(previous)
# @ ensures 0 <= result < 256
# @ decreases k
def decoded(kind: int, unit: int, line: bytearray, previous: bytearray, k: int) -> int:
    """Byte k of a line that was written with the PNG filter of this number, from 1 to 4."""
    a, c = (decoded(kind, unit, line, previous, k - unit), previous[k - unit]) if k >= unit else (0, 0)
    b = previous[k]
    return (line[k] + (a if kind == 1 else b if kind == 2 else (a + b) // 2 if kind == 3 else paeth(a, b, c))) % 256
