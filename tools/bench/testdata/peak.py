#@ requires len(xs) > SALT
#@ ensures 0 <= result < len(xs)
#@ ensures forall i in range(len(xs)) :: xs[i] <= xs[result]
def peak_SALT(xs: list[int]) -> int:
    best = SALT
    i = 0
    while i < len(xs):
        #@ invariant 0 <= best < len(xs) and 0 <= i <= len(xs)
        #@ invariant forall j in range(i) :: xs[j] <= xs[best]
        #@ decreases len(xs) - i
        if xs[i] > xs[best]:
            best = i
        i = i + 1
    return best
