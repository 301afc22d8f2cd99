"""Module heapq. Programs can see the layout of a heap, so these move elements as CPython does."""

from base import C, holds, models, updated

# @ from base import identical, orderable


def edges_hold(xs: list[C], top: int, no_parent: int, no_child: int) -> bool:
    """Returns whether no child is below its parent, from top on, with two exceptions."""
    return all(
        not xs[j] < xs[i]
        for j in range(len(xs))
        for i in range(top, j)
        if 1 <= j - 2 * i <= 2 and i != no_parent and j != no_child
    )


def is_heap(xs: list[C], top: int) -> bool:
    return edges_hold(xs, top, -1, -1)


def bridged(xs: list[C], top: int, at: int) -> bool:
    """Returns whether the children of at are not below its parent."""
    return at <= top or all(
        not xs[j] < xs[(at - 1) // 2] for j in range(2 * at + 1, min(2 * at + 3, len(xs)))
    )


def same_elements(xs: list[C], ys: list[C]) -> bool:
    return len(xs) == len(ys) and all(holds(ys, x) for x in xs) and all(holds(xs, y) for y in ys)


# @ requires top >= 0
# @ ensures result ==> at >= top
# @ ensures at == top or top == 0 <= at ==> result
# @ decreases at
def descends(at: int, top: int) -> bool:
    return at == top or (at > top and descends((at - 1) // 2, top))


# @ requires top >= 0 and descends(at, top)
# @ ensures descends(2 * at + 1, top) and descends(2 * at + 2, top)
# @ ensures at > top ==> descends((at - 1) // 2, top)
def kin_descend(at: int, top: int) -> None:
    assert (2 * at + 1) // 2 == at


def swapped(xs: list[C], i: int, j: int) -> list[C]:
    return updated(updated(xs, i, xs[j]), j, xs[i])


# @ requires 0 <= i < len(xs) and 0 <= j < len(xs)
# @ ensures same_elements(xs, swapped(xs, i, j))
def swap_keeps_elements(xs: list[C], i: int, j: int) -> None:
    pass


# @ requires orderable(xs) and 0 <= top <= up and 1 <= at - 2 * up <= 2 and at < len(xs)
# @ requires (up == top or (up - 1) // 2 >= top) and xs[at] < xs[up]
# @ ensures edges_hold(xs, top, -1, at) and bridged(xs, top, at) ==> (
# @     edges_hold(swapped(xs, at, up), top, -1, up) and bridged(swapped(xs, at, up), top, up)
# @ )
def step_up(xs: list[C], top: int, at: int, up: int) -> None:
    if up > top and edges_hold(xs, top, -1, at):
        assert not xs[up] < xs[(up - 1) // 2]


# @ requires orderable(xs) and 0 <= top <= at and 1 <= down - 2 * at <= 2 and down < len(xs)
# @ requires 2 * at + 2 >= len(xs) or down == 2 * at + (1 if xs[2 * at + 1] < xs[2 * at + 2] else 2)
# @ ensures edges_hold(xs, top, at, at) and bridged(xs, top, at) ==> (
# @     edges_hold(swapped(xs, at, down), top, down, down) and bridged(swapped(xs, at, down), top, down)
# @ )
def step_down(xs: list[C], top: int, at: int, down: int) -> None:
    pass


# @ requires orderable(xs) and top >= 0 and at < len(xs) and descends(at, top)
# @ ensures same_elements(xs, result)
# @ ensures edges_hold(xs, top, -1, at) and bridged(xs, top, at) ==> is_heap(result, top)
# @ decreases at
def lifted(xs: list[C], top: int, at: int) -> list[C]:
    if at <= top or not xs[at] < xs[(at - 1) // 2]:
        return list(xs)
    up = (at - 1) // 2
    # @ proof kin_descend(up, top)
    # @ proof step_up(xs, top, at, up)
    # @ proof swap_keeps_elements(xs, at, up)
    return lifted(swapped(xs, at, up), top, up)


# @ requires orderable(xs) and top >= 0 and at < len(xs) and descends(at, top)
# @ ensures same_elements(xs, result)
# @ ensures edges_hold(xs, top, at, at) and bridged(xs, top, at) ==> is_heap(result, top)
# @ decreases len(xs) - at
def sunk(xs: list[C], top: int, at: int) -> list[C]:
    """Takes an element down to a leaf along the smaller children, then back up to its place."""
    child = 2 * at + 1
    # @ proof kin_descend(at, top)
    if child >= len(xs):
        return lifted(xs, top, at)
    if child + 1 < len(xs) and not xs[child] < xs[child + 1]:
        child += 1
    # @ proof step_down(xs, top, at, child)
    # @ proof swap_keeps_elements(xs, at, child)
    return sunk(swapped(xs, at, child), top, child)


# @ requires orderable(xs) and same_elements(xs, ys)
# @ ensures orderable(ys)
def elements_stay_orderable(xs: list[C], ys: list[C]) -> None:
    pass


# @ requires same_elements(xs, ys) and same_elements(ys, zs)
# @ ensures same_elements(xs, zs)
def elements_carry_over(xs: list[C], ys: list[C], zs: list[C]) -> None:
    pass


# @ requires 0 <= top < len(xs)
# @ ensures is_heap(xs, top + 1) ==> edges_hold(xs, top, top, top) and bridged(xs, top, top)
def heap_has_new_top(xs: list[C], top: int) -> None:
    pass


# @ requires orderable(xs) and 0 <= n <= len(xs)
# @ ensures same_elements(xs, result)
# @ ensures is_heap(xs, n) ==> is_heap(result, 0)
# @ decreases n
def heaped(xs: list[C], n: int) -> list[C]:
    if n == 0:
        return list(xs)
    # @ proof heap_has_new_top(xs, n - 1)
    lower = sunk(xs, n - 1, n - 1)
    # @ proof elements_stay_orderable(xs, lower)
    out = heaped(lower, n - 1)
    # @ proof elements_carry_over(xs, lower, out)
    return out


# @ requires orderable(xs) and 0 <= n <= len(xs)
# @ ensures is_heap(xs, 0) ==> forall i in range(n) :: not xs[i] < xs[0]
# @ decreases n
def root_is_least(xs: list[C], n: int) -> None:
    if n > 1 and is_heap(xs, 0):
        root_is_least(xs, n - 1)
        assert not xs[n - 1] < xs[(n - 2) // 2]


# @ requires orderable(xs) and len(xs) > 0
# @ ensures identical(result, xs[0])
# @ ensures is_heap(xs, 0) ==> forall x in xs :: not x < result
def heap_root(xs: list[C]) -> C:
    # @ proof root_is_least(xs, len(xs))
    return xs[0]


def checked_root(xs: list[C]) -> C:
    if len(xs) == 0:
        raise IndexError
    return heap_root(xs)


# @ mutates heap
@models("heapq.heapify")
def heapify(heap: list[C], /) -> None:
    heap[:] = heaped(heap, len(heap) // 2)


# @ mutates heap
@models("heapq.heappush")
def heappush(heap: list[C], item: C, /) -> None:
    heap[:] = lifted(heap + [item], 0, len(heap))


# @ mutates heap
@models("heapq.heapreplace")
def heapreplace(heap: list[C], item: C, /) -> C:
    top = checked_root(heap)
    heap[:] = sunk(updated(heap, 0, item), 0, 0)
    return top


# @ mutates heap
@models("heapq.heappop")
def heappop(heap: list[C], /) -> C:
    top, last = checked_root(heap), heap.pop()
    if len(heap) > 0:
        heap[:] = sunk(updated(heap, 0, last), 0, 0)
    return top


# @ mutates heap
@models("heapq.heappushpop")
def heappushpop(heap: list[C], item: C, /) -> C:
    return heapreplace(heap, item) if heap and heap[0] < item else item
