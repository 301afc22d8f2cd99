# @ ensures result >= 0 and (result == 0) == (text == "")
def line_count(text: str) -> int:
    return text.count("\n") + (text != "" and not text.endswith("\n"))


# @ requires 0 <= n <= len(ranges)
# @ ensures forall r in result :: 1 <= r[0] <= r[1] <= last_line
# @ ensures last_line == 0 ==> len(result) == 0
# @ decreases n
def clipped(ranges: list[tuple[int, int]], n: int, last_line: int) -> list[tuple[int, int]]:
    """The first n ranges, each cut to the file, less those of which nothing is left."""
    if n == 0:
        return []
    first, last = max(ranges[n - 1][0], 1), min(ranges[n - 1][1], last_line)
    before = clipped(ranges, n - 1, last_line)
    return before + [(first, last)] if first <= last else before
