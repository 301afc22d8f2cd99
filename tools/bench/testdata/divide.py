#@ requires a >= SALT and b > 0
#@ ensures result * b <= a < result * b + b
def divide_SALT(a: int, b: int) -> int:
    q = 0
    r = a
    while r >= b:
        #@ invariant q * b + r == a and r >= 0
        #@ decreases r
        q = q + 1
        r = r - b
    return q
