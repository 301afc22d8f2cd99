# @ requires n >= 0
# @ decreases n
def numeral(n: int) -> str:
    return (numeral(n // 36) if n >= 36 else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[n % 36]


def is_numeral(s: str) -> bool:
    return len(s) > 0 and all("0" <= c <= "9" or "a" <= c <= "z" for c in s)


# @ decreases len(s)
def value(s: str) -> int:
    return 36 * value(s[:-1]) + ord(s[-1]) - (48 if s[-1] <= "9" else 87) if s else 0


# @ requires len(s) <= 13
# @ ensures is_numeral(s) ==> int(s, 36) == value(s)
# @ decreases len(s)
def int_reads_value(s: str) -> None:
    if len(s) > 1 and is_numeral(s):
        int_reads_value(s[:-1])
        assert int(s, 36) == 36 * int(s[:-1], 36) + int(s[-1], 36)


# @ requires 1 <= k <= 13 and 0 <= n < 36**k
# @ ensures is_numeral(numeral(n)) and len(numeral(n)) <= k and value(numeral(n)) == n
# @ decreases k
def numeral_has_value(n: int, k: int) -> None:
    if n >= 36:
        numeral_has_value(n // 36, k - 1)
        assert numeral(n)[:-1] == numeral(n // 36)


# @ requires 0 <= n < 36**13
# @ ensures base36_to_int(int_to_base36(n)) == n
def round_trip(n: int) -> None:
    numeral_has_value(n, 13)
    int_reads_value(numeral(n))
