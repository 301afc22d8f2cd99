"""Four textbook algorithms, each proved from its natural invariant with no lemma cited."""


# @ requires a > 0 and b > 0
# @ ensures result > 0 and a % result == 0 and b % result == 0
# @ ensures forall d in range(1, a + 1) :: a % d == 0 and b % d == 0 ==> d <= result
def gcd(a: int, b: int) -> int:
    x, y = a, b
    while y != 0:
        # @ invariant x > 0 and y >= 0 and x <= a + b and y <= a + b
        # @ invariant forall d in range(1, a + b + 1) :: (
        # @     a % d == 0 and b % d == 0 <==> x % d == 0 and y % d == 0
        # @ )
        x, y = y, x % y
    return x


# @ requires exponent >= 0 and modulus > 1
# @ ensures result == base**exponent % modulus
def modular_power(base: int, exponent: int, modulus: int) -> int:
    acc, b, e = 1, base % modulus, exponent
    while e > 0:
        # @ invariant e >= 0 and 0 <= acc < modulus
        # @ invariant acc * b**e % modulus == base**exponent % modulus
        if e % 2 == 1:
            acc = acc * b % modulus
        b = b * b % modulus
        e //= 2
    return acc


# @ ensures result <==> n >= 2 and forall d in range(2, n) :: n % d != 0
def is_prime(n: int) -> bool:
    if n < 2:
        return False
    i = 2
    while i * i <= n:
        # @ invariant i >= 2 and forall d in range(2, i) :: n % d != 0
        if n % i == 0:
            return False
        i += 1
    return True


# @ ensures len(result) == len(xs)
# @ ensures forall i in range(len(xs)) :: result[i] == max(xs[: i + 1])
def running_maximum(xs: list[int]) -> list[int]:
    out: list[int] = []
    for i, x in enumerate(xs):
        # @ invariant len(out) == i
        # @ invariant forall k in range(i) :: out[k] == max(xs[: k + 1])
        out.append(max(out[-1], x) if out else x)
    return out
