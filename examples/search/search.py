"""Binary search, proved to find the target whenever it is there."""


# @ requires forall i in range(len(xs)), j in range(i, len(xs)) :: xs[i] <= xs[j]
# @ ensures result is None ==> forall i in range(len(xs)) :: xs[i] != target
# @ ensures result is not None ==> 0 <= result < len(xs) and xs[result] == target
def find(xs: list[int], target: int) -> int | None:
    low, high = 0, len(xs)
    while low < high:
        # @ invariant 0 <= low <= high <= len(xs)
        # @ invariant forall i in range(low) :: xs[i] < target
        # @ invariant forall i in range(high, len(xs)) :: xs[i] > target
        middle = (low + high) // 2
        if xs[middle] < target:
            low = middle + 1
        elif xs[middle] > target:
            high = middle
        else:
            return middle
    return None
