"""Module heapq. Programs can see the layout of a heap, so these move elements as CPython does."""

from base import C, models, updated

# @ from base import holds, orderable


def swapped(xs: list[C], i: int, j: int) -> list[C]:
    return updated(updated(xs, i, xs[j]), j, xs[i])


def is_heap(xs: list[C]) -> bool:
    return all(not xs[i] < xs[(i - 1) // 2] for i in range(1, len(xs)))


# @ requires orderable(xs) and 0 <= top and 0 <= at < len(xs)
# @ ensures orderable(result) and len(result) == len(xs)
# @ ensures forall x in result :: holds(xs, x)
# @ decreases at
def raised_up(xs: list[C], top: int, at: int) -> list[C]:
    if at <= top or not xs[at] < xs[(at - 1) // 2]:
        return list(xs)
    return raised_up(swapped(xs, at, (at - 1) // 2), top, (at - 1) // 2)


# @ requires orderable(xs) and 0 <= top <= at < len(xs)
# @ ensures orderable(result) and len(result) == len(xs)
# @ ensures forall x in result :: holds(xs, x)
# @ decreases len(xs) - at
def sunk(xs: list[C], top: int, at: int) -> list[C]:
    """Takes an element down to a leaf along the smaller children, then back up to its place."""
    child = 2 * at + 1
    if child >= len(xs):
        return raised_up(xs, top, at)
    if child + 1 < len(xs) and not xs[child] < xs[child + 1]:
        child += 1
    return sunk(swapped(xs, at, child), top, child)


# @ requires orderable(xs) and 0 <= n <= len(xs)
# @ ensures orderable(result) and len(result) == len(xs)
# @ ensures forall x in result :: holds(xs, x)
# @ decreases n
def heaped(xs: list[C], n: int) -> list[C]:
    return list(xs) if n == 0 else heaped(sunk(xs, n - 1, n - 1), n - 1)


# @ mutates heap
@models("heapq.heapify")
def heapify(heap: list[C], /) -> None:
    heap[:] = heaped(heap, len(heap) // 2)


# @ mutates heap
@models("heapq.heappush")
def heappush(heap: list[C], item: C, /) -> None:
    heap[:] = raised_up(heap + [item], 0, len(heap))


# @ mutates heap
@models("heapq.heapreplace")
def heapreplace(heap: list[C], item: C, /) -> C:
    top = heap[0]
    heap[:] = sunk(updated(heap, 0, item), 0, 0)
    return top


# @ mutates heap
@models("heapq.heappop")
def heappop(heap: list[C], /) -> C:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


# @ mutates heap
@models("heapq.heappushpop")
def heappushpop(heap: list[C], item: C, /) -> C:
    return heapreplace(heap, item) if heap and heap[0] < item else item
