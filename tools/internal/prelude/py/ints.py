"""Integer operations that need no lemma."""

from base import Index, models


@models("operator.index")
@models("math.floor")
@models("math.ceil")
@models("math.trunc")
@models("round")
def int_itself(n: Index, /) -> int:
    return n


def range_length(start: int, stop: int, step: int) -> int:
    if step > 0:
        return (stop - start + step - 1) // step if start < stop else 0
    if step < 0:
        return (start - stop - step - 1) // -step if stop < start else 0
    raise ValueError


def machine_index(n: int) -> int:
    """Converts n as CPython does where it needs a Py_ssize_t."""
    if not -0x8000000000000000 <= n <= 0x7FFFFFFFFFFFFFFF:
        raise OverflowError
    return n


def octet(n: int) -> int:
    if not 0 <= n < 256:
        raise ValueError
    return n


def checked_length(n: int) -> int:
    """Checks what a __len__ method returned."""
    if n < 0:
        raise ValueError
    return machine_index(n)
