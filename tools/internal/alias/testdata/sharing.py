"""A function is refused exactly if one of its lines ends in the code."""

from dataclasses import dataclass

TABLE = [1, 2, 3]
LENT = [4]
ROWS = [[1], [2]]
NAMES = {"a": "b"}


class Stack:
    def __init__(self) -> None:
        self.items: list[int] = []
        self.pushes = 0

    def push(self, x: int) -> None:
        self.items.append(x)
        self.pushes += 1

    def drain(self) -> list[int]:
        out = self.items
        self.items = []
        return out

    def push_all(self, xs: list[int]) -> None:
        self.items.extend(xs)  # unsupported-alias


@dataclass
class Pair:
    left: list[int]
    right: list[int]


@dataclass
class Cell:
    n: int


def second_name() -> int:
    a = [1]
    b = a
    b[0] = 2  # unsupported-alias
    return a[0]


def first_name_is_dead() -> int:
    a = [1]
    b = a
    b[0] = 2
    return b[0]


def rebinding_heals() -> int:
    a = [1]
    b = a
    b.append(2)
    a = [3]
    return a[0] + len(b)


def in_place_operator() -> int:
    a = [1]
    b = a
    b += [2]  # unsupported-alias
    return len(a)


def on_one_branch(c: bool) -> int:
    a = [1]
    b = a if c else [2]
    b.append(2)  # unsupported-alias
    return len(a)


def through_or(xs: list[int]) -> int:
    b = xs or [0]
    b.append(2)  # unsupported-alias
    return len(b)


def in_the_next_iteration(n: int) -> int:
    a, b, total = [0], [0], 0
    for _ in range(n):
        a[0] += 1  # unsupported-alias
        total += b[0]
        b = a
    return total


def swapped_buffers(n: int) -> int:
    a, b = [0], [0]
    for _ in range(n):
        a[0] = b[0] + 1
        a, b = b, a
    return a[0]


def repeated_rows() -> int:
    grid = [[0] * 2] * 2
    grid[0][0] = 9  # unsupported-alias
    return grid[1][0]


def separate_rows(n: int, m: int) -> list[list[int]]:
    grid = [[0] * m for _ in range(n)]
    for i in range(n):
        for j in range(m):
            grid[i][j] = i * j
    return grid


def one_row_in_a_comprehension(n: int) -> list[list[int]]:
    row = [0]
    grid = [row for _ in range(n)]
    grid[0][0] = 1  # unsupported-alias
    return grid


def row_appended_twice() -> int:
    row = [0]
    grid: list[list[int]] = []
    grid.append(row)
    grid.append(row)
    grid[0].append(1)  # unsupported-alias
    return len(grid[1])


def rows_handed_over(xs: list[int]) -> list[list[int]]:
    out: list[list[int]] = []
    row: list[int] = []
    for x in xs:
        row.append(x)
        if x == 0:
            out.append(row)
            row = []
    if out:
        out[0].append(1)
    return out


def row_kept(xs: list[int]) -> list[list[int]]:
    out: list[list[int]] = []
    row: list[int] = []
    for x in xs:
        row.append(x)  # unsupported-alias
        out.append(row)
    return out


def shallow_copy() -> int:
    a = [[1]]
    b = a[:]
    b[0].append(2)  # unsupported-alias
    return len(a[0])


def shallow_copy_grows() -> int:
    a = [[1]]
    b = list(a)
    b.append([2])
    return len(a[0])


def rows_copied(grid: list[list[int]]) -> list[list[int]]:
    mine = [row[:] for row in grid]
    mine[0][0] = 1
    return mine


def rows_of_an_argument(grid: list[list[int]]) -> None:
    grid[0][0] = 1  # unsupported-alias


def row_replaced(grid: list[list[int]]) -> None:
    grid[0] = [1]


def loop_variable() -> list[list[int]]:
    grid = [[1], [2]]
    for row in grid:
        row.append(0)  # unsupported-alias
    return grid


def sorted_keeps_rows() -> int:
    a = [[1]]
    b = sorted(a)
    b[0].append(2)  # unsupported-alias
    return len(a[0])


def in_a_tuple() -> int:
    a = [1]
    t = (a, 0)
    a.append(2)  # unsupported-alias
    return len(t[0])


def in_a_dict() -> int:
    d = {"k": [1]}
    d.get("k", []).append(2)  # unsupported-alias
    return len(d["k"])


def one_value_for_all_keys() -> int:
    empty: list[int] = []
    d = {k: empty for k in "ab"}
    d["a"].append(1)  # unsupported-alias
    return len(d["b"])


def grouping(words: list[str]) -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for w in words:
        if len(w) not in groups:
            groups[len(w)] = []
        groups[len(w)].append(w)
    return groups


def three_deep() -> list[list[list[int]]]:
    cube = [[[0]] for _ in range(2)]
    cube[0].append([1])
    cube[0][1][0] = 2
    return cube


def popped_row() -> int:
    grid = [[1], [2]]
    row = grid[0]
    grid.pop()
    return len(row)


def same(xs: list[int]) -> list[int]:
    return xs


def returned_by_a_callee() -> int:
    mine: list[int] = []
    same(mine).append(1)  # unsupported-alias
    return len(mine)


def split(xs: list[int]) -> tuple[list[int], list[int]]:
    return xs[:1], xs[1:]


def twice() -> tuple[list[int], list[int]]:
    a = [0]
    return a, a


def unpacked(xs: list[int]) -> int:
    a, b = split(xs)
    a.append(1)
    return len(b)


def unpacked_twice() -> int:
    a, b = twice()
    a.append(1)  # unsupported-alias
    return len(b)


def last_of(xs: list[int], n: int) -> list[int]:
    return xs if n == 0 else second_last_of(xs, n - 1)


def second_last_of(xs: list[int], n: int) -> list[int]:
    return [0] if n == 0 else last_of(xs, n - 1)


def through_recursion() -> int:
    mine = [1]
    second_last_of(mine, 3).append(1)  # unsupported-alias
    return len(mine)


def fill(grid: list[list[int]]) -> None:
    grid[0][0] = 1  # unsupported-alias


def fills_a_fresh_grid() -> int:
    grid = [[0], [0]]
    fill(grid)
    return grid[1][0]


def fills_a_shared_grid() -> int:
    grid = [[0]] * 2
    fill(grid)  # unsupported-alias
    return grid[1][0]


def store(rows: list[list[int]], row: list[int]) -> None:
    rows.append(row)  # unsupported-alias


def stored_by_a_callee() -> int:
    rows: list[list[int]] = []
    row = [1]
    store(rows, row)
    row.append(2)  # unsupported-alias
    return len(rows[0])


def move(source: list[int], target: list[int]) -> None:
    target.append(source.pop())


def moves_within_one_list() -> int:
    a = [1]
    move(a, a)
    return len(a)


def moves_under_two_names() -> int:
    a = [1]
    b = a
    move(a, b)  # unsupported-alias
    return len(b)


def moves_between_rows(i: int, j: int) -> int:
    grid = [[1], [2]]
    move(grid[i], grid[j])  # unsupported-alias
    return len(grid[0])


def local_name_of_the_other(a: list[int], b: list[int]) -> int:
    c = b
    a.append(1)  # unsupported-alias
    return len(c)


# @ mutates a
# @ requires a is not b
def local_name_of_a_distinct_one(a: list[int], b: list[int]) -> int:
    c = b
    a.append(1)
    return len(c)


def argument_under_another_name(xs: list[int]) -> int:
    ys = xs
    ys.append(1)  # unsupported-alias
    return 0


def inside_another_argument(xs: list[int], rows: list[list[int]]) -> None:
    xs.append(1)  # unsupported-alias


def fields_may_be_one_list(p: Pair) -> None:
    p.left.append(1)  # unsupported-alias


def fields_made_apart() -> int:
    p = Pair([], [])
    p.left.append(1)
    return len(p.right)


def records_in_a_list() -> int:
    c = Cell(0)
    cells = [c]
    c.n = 1  # unsupported-alias
    return cells[0].n


def uses_a_stack(xs: list[int]) -> list[int]:
    s = Stack()
    for x in xs:
        s.push(x)
    out = s.drain()
    s.push(0)
    out.append(1)
    return out


def peeks_into_a_stack() -> int:
    s = Stack()
    items = s.items
    s.push(0)  # unsupported-alias
    return len(items)


def earlier_operand() -> int:
    xs = [1, 2]
    return len((xs, xs.pop())[0])  # unsupported-alias


def own_length() -> int:
    xs = [1, 2]
    xs.append(len(xs) + xs.pop())
    return xs[0]


def changed_on_the_way_out() -> list[int]:
    xs = [1]
    try:
        return xs
    finally:
        xs.append(2)  # unsupported-alias


def seen_by_a_handler(d: int) -> int:
    a = [1]
    b = a
    try:
        b.append(1)  # unsupported-alias
        n = 1 // d
        a = [0]
        return n
    except ZeroDivisionError:
        return len(a)


def grows_while_walked() -> int:
    d = {1: 1}
    for k in d:
        d[k + 1] = 0  # unsupported-mutation-while-iterating
    return len(d)


def other_argument_grows_while_walked(a: set[int], b: set[int]) -> None:
    for x in a:
        b.add(x + 1)  # unsupported-mutation-while-iterating


def changed_and_left(d: dict[int, int]) -> None:
    for k in d:
        if k < 0:
            del d[k]
            break


def copy_is_walked(d: dict[int, int]) -> None:
    for k in list(d):
        del d[k]


def grows_under_another_name() -> int:
    xs = [1]
    ys = xs
    for x in xs:
        if x == 1:
            ys.append(2)  # unsupported-mutation-while-iterating
    return len(ys)


def constant_under_another_name() -> int:
    mine = same(LENT)
    mine.append(4)  # unsupported-constant-mutation
    return 0


def constant_copied() -> int:
    mine = list(TABLE)
    mine.append(4)
    return len(TABLE)


def part_of_a_constant() -> int:
    mine = list(ROWS)
    mine[0].append(4)  # unsupported-constant-mutation
    return 0


def argument_may_be_the_constant(xs: list[int]) -> int:
    xs.append(1)  # unsupported-constant-mutation
    return len(TABLE)


def argument_cannot_be_the_constant(counts: dict[str, int]) -> int:
    counts["a"] = 1
    return len(NAMES)


def remember(x: int, seen: list[int] = []) -> int:
    seen.append(x)
    return len(seen)


def default_is_written() -> int:
    return remember(1)  # mutated-constant


def wider_name() -> int:
    xs = [1]
    ys: list[int | None] = xs
    ys.append(None)  # unsupported-alias
    return len(xs)


class Log:
    def __init__(self) -> None:
        self.marks: list[int] = []

    def mark(self) -> None:
        self.marks.append(1)


class LoudLog(Log):
    pass


def either_kind_of_log(log: Log) -> None:
    log.mark()


def logs_may_share_their_marks(logs: list[Log]) -> None:
    logs[0].mark()  # unsupported-alias


def two_kinds_of_log_may_share(a: Log, b: Log) -> None:
    a.marks.append(1)  # unsupported-alias
