"""What Counter, deque and itertools are made of."""

from base import K, T
from folds import total
from ints import machine_index
from ordering import permuted
from seqs import mirrored

# @ from base import holds
# @ from folds import occurrences, occurrences_to


# @ ensures forall x in xs :: x in result
# @ ensures forall k in result :: holds(xs, k) and result[k] == occurrences(xs, k)
# @ ensures len(result) <= len(xs)
def tally(xs: list[K]) -> dict[K, int]:
    out: dict[K, int] = {}
    for n in range(len(xs)):
        # @ invariant forall i in range(n) :: xs[i] in out
        # @ invariant forall k in out :: holds(xs, k)
        # @ invariant forall x in xs :: out.get(x, 0) == occurrences_to(xs, x, n)
        # @ invariant len(out) <= n
        out[xs[n]] = out.get(xs[n], 0) + 1
    return out


def most_common(counts: dict[K, int]) -> list[tuple[K, int]]:
    return mirrored(permuted(mirrored(list(counts.items())), mirrored(list(counts.values()))))


def counted_elements(counts: dict[K, int]) -> list[K]:
    return [k for k, n in counts.items() for _ in range(machine_index(n))]


def keys_of_both(a: dict[K, int], b: dict[K, int]) -> list[K]:
    return list(a | b)


def counts_agree(a: dict[K, int], b: dict[K, int]) -> bool:
    return all(a.get(k, 0) == b.get(k, 0) for k in keys_of_both(a, b))


def counts_shifted(a: dict[K, int], b: dict[K, int], sign: int) -> dict[K, int]:
    return {k: a.get(k, 0) + sign * b.get(k, 0) for k in keys_of_both(a, b)}


def positive_counts(counts: dict[K, int]) -> dict[K, int]:
    return {k: n for k, n in counts.items() if n > 0}


def counts_added(a: dict[K, int], b: dict[K, int]) -> dict[K, int]:
    return positive_counts(counts_shifted(a, b, 1))


def counts_subtracted(a: dict[K, int], b: dict[K, int]) -> dict[K, int]:
    return positive_counts(counts_shifted(a, b, -1))


def counts_in_both(a: dict[K, int], b: dict[K, int]) -> dict[K, int]:
    return positive_counts({k: min(n, b.get(k, 0)) for k, n in a.items()})


def counts_in_either(a: dict[K, int], b: dict[K, int]) -> dict[K, int]:
    return positive_counts({k: max(a.get(k, 0), b.get(k, 0)) for k in keys_of_both(a, b)})


def rotated(xs: list[T], n: int) -> list[T]:
    at = -machine_index(n) % max(len(xs), 1)
    return xs[at:] + xs[:at]


def islice_bound(n: int, least: int) -> int:
    if not least <= n <= 0x7FFFFFFFFFFFFFFF:
        raise ValueError
    return n


# @ ensures len(result) == len(xs)
# @ ensures forall i in range(len(xs)) :: result[i] == total(xs[: i + 1])
def running_totals(xs: list[int]) -> list[int]:
    return [total(xs[: i + 1]) for i in range(len(xs))]


def follows(j: int, i: int, gap: int) -> bool:
    """Returns whether i may come after j: by at least gap, or if that is negative, at all."""
    return j + gap <= i if gap >= 0 else j != i


def is_row(row: list[int], n: int, r: int, gap: int) -> bool:
    return (
        len(row) == r
        and all(0 <= i < n for i in row)
        and all(follows(row[j], row[k], gap) for k in range(r) for j in range(k))
    )


# @ requires r >= 0
# @ ensures forall row in result :: is_row(row, n, r, gap)
# @ decreases r
def index_rows(n: int, r: int, gap: int) -> list[list[int]]:
    """Returns, in order, the rows of r indices below n in which each follows those before it."""
    if r == 0:
        return [[]]
    out: list[list[int]] = []
    for start in index_rows(n, r - 1, gap):
        # @ invariant forall row in out :: is_row(row, n, r, gap)
        for i in range(n):
            # @ invariant forall row in out :: is_row(row, n, r, gap)
            if all(follows(j, i, gap) for j in start):
                out.append(start + [i])
    return out


def row_length(r: int) -> int:
    if machine_index(r) < 0:
        raise ValueError
    return r


def index_combinations(n: int, r: int) -> list[list[int]]:
    return index_rows(n, r, 1) if row_length(r) <= n else []


def index_combinations_with_replacement(n: int, r: int) -> list[list[int]]:
    return index_rows(n, row_length(r), 0)


def index_permutations(n: int, r: int) -> list[list[int]]:
    return index_rows(n, r, -1) if row_length(r) <= n else []
