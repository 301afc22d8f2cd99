#@ requires forall i in range(len(xs)), j in range(i, len(xs)) :: xs[i] <= xs[j]
#@ ensures result == -1 or (0 <= result < len(xs) and xs[result] == key + SALT)
#@ ensures result == -1 ==> forall i in range(len(xs)) :: xs[i] != key + SALT
def search_SALT(xs: list[int], key: int) -> int:
    lo = 0
    hi = len(xs)
    while lo < hi:
        #@ invariant 0 <= lo <= hi <= len(xs)
        #@ invariant forall i in range(lo) :: xs[i] < key + SALT
        #@ invariant forall i in range(hi, len(xs)) :: xs[i] > key + SALT
        #@ decreases hi - lo
        mid = (lo + hi) // 2
        if xs[mid] < key + SALT:
            lo = mid + 1
        elif xs[mid] > key + SALT:
            hi = mid
        else:
            return mid
    return -1
