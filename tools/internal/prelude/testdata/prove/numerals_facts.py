"""Ordinary contracts about integers as text, each of which is proved."""


#@ requires abs(n) < 10**100
#@ ensures result == n
def through_text(n: int) -> int:
    return int(str(n))


#@ requires 100 <= n <= 999
#@ ensures len(result) == 3 and result.isdigit() and result[0] != "0"
def status(n: int) -> str:
    return str(n)


#@ requires abs(n) < 2**64
#@ ensures result.startswith("-") == (n < 0) and "." not in result and 1 <= len(result) <= 21
def shown(n: int) -> str:
    return f"{n}"


#@ requires 0 <= n < 10**9
#@ ensures result == n % 10
def last_digit(n: int) -> int:
    return int(str(n)[-1])


#@ requires 0 <= n < 10**9
#@ ensures result >= 0
def digit_sum(n: int) -> int:
    return sum(int(c) for c in str(n))


#@ requires 0 <= a < 1000 and 0 <= b < 1000
#@ ensures result == (a == b)
def same_text(a: int, b: int) -> bool:
    return str(a) == str(b)


#@ requires 0 <= r < 256 and 0 <= g < 256 and 0 <= b < 256
#@ ensures len(result) == 7 and result[0] == "#"
def colour(r: int, g: int, b: int) -> str:
    return "#%02x%02x%02x" % (r, g, b)


#@ requires 1 <= year <= 9999 and 1 <= month <= 12
#@ ensures len(result) == 7 and result[4] == "-"
def year_month(year: int, month: int) -> str:
    return "{:04d}-{:02d}".format(year, month)


#@ requires 0 <= n < 10**6
#@ ensures len(result) == 6 and result.isdigit()
def serial(n: int) -> str:
    return str(n).zfill(6)


#@ requires 0 <= n < 256
#@ ensures len(result) == 8 and forall c in result :: c in "01"
def bits(n: int) -> str:
    return format(n, "08b")


#@ requires n >= 0
#@ ensures result == n
def through_binary(n: int) -> int:
    return int(bin(n)[2:], 2)


#@ ensures result == n
def through_hex(n: int) -> int:
    return int(hex(n), 16)


#@ requires len(text) == 2 and text.isascii() and text.isdigit()
#@ ensures result == 10 * (ord(text[0]) - 48) + ord(text[1]) - 48 and 0 <= result <= 99
def two_digits(text: str) -> int:
    return int(text)


#@ ensures raised("ValueError") <==> not decimal_valid(text)
#@ ensures len(text) > 0 and ("-" not in text ==> result >= 0) and "." not in text
def parsed(text: str) -> int:
    return int(text)


#@ requires 0 <= n < 65536
#@ ensures len(result) == 2 and result[0] == n // 256 and result[1] == n % 256
def port_bytes(n: int) -> bytes:
    return n.to_bytes(2, "big")


#@ requires -(2**31) <= n < 2**31
#@ ensures result == n
def through_bytes(n: int) -> int:
    return int.from_bytes(n.to_bytes(4, "little", signed=True), "little", signed=True)


#@ requires len(data) >= 4
#@ ensures 0 <= result < 2**32
def length_prefix(data: bytes) -> int:
    return int.from_bytes(data[:4], "big")


#@ requires 0 <= width <= 80
#@ ensures len(result) >= width and result.startswith(label)
def column(label: str, width: int) -> str:
    return f"{label:<{width}}"


#@ requires 1 <= len(s) <= 13 and len(d) == 1 and forall c in s + d :: "0" <= c <= "9" or "a" <= c <= "z"
#@ ensures int(s + d, 36) == 36 * int(s, 36) + int(d, 36)
def appended(s: str, d: str) -> None:
    pass


#@ requires 1 <= len(s) <= 13 and len(d) == 1 and forall c in d + s :: "0" <= c <= "9" or "a" <= c <= "z"
#@ ensures int(d + s, 36) == int(d, 36) * 36 ** len(s) + int(s, 36)
def prepended(s: str, d: str) -> None:
    pass


#@ requires text.isdecimal() and len(text) <= 100
#@ ensures result == int(text)
def by_hand(text: str) -> int:
    n = 0
    for i in range(len(text)):
        #@ invariant n == (int(text[:i]) if i > 0 else 0)
        n = 10 * n + int(text[i])
    return n
