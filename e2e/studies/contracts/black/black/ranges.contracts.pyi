from collections.abc import Sequence

# @ ensures raised("ValueError") ==> exists text in line_ranges :: not (
# @     len(text.split("-")) == 2 and decimal_valid(text.split("-")[0]) and decimal_valid(text.split("-")[1]))
# @ ensures len(result) == len(line_ranges) and forall text in line_ranges :: len(text.split("-")) == 2
# @ loop 1 invariant len(lines) == loop_index() and forall i in range(loop_index()) :: len(line_ranges[i].split("-")) == 2
def parse_line_ranges(line_ranges: list[str]) -> list[tuple[int, int]]: ...

# @ ensures result == (lines[0] <= lines[1])
def is_valid_line_range(lines: tuple[int, int]) -> bool: ...

# @ ghost_ensures result == clipped(lines, len(lines), line_count(src_contents))
# @ loop 1 invariant good_lines == clipped(lines, loop_index(), src_line_count)
def sanitized_lines(lines: list[tuple[int, int]], src_contents: str) -> list[tuple[int, int]]: ...

# @ requires 0 <= start_index <= len(lines_mappings)
# @ ensures start_index <= result <= len(lines_mappings)
# @ ensures forall i in range(start_index, min(result + 1, len(lines_mappings))) :: (
# @     i == result <==> lines_mappings[i].original_start <= original_line <= lines_mappings[i].original_end)
def _find_lines_mapping_index(original_line: int, lines_mappings: Sequence[_LinesMapping], start_index: int) -> int: ...
