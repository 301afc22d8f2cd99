"""What admission dispatches for str, bytes and floats."""

import math
import string


def affixes(s: str, t: str, more: tuple[str, ...]) -> tuple[bool, bool, bool]:
    return s.startswith((t, "a")), s.endswith(more), s.startswith(("b", ""), 2)


def keywords(s: str) -> tuple[list[str], list[str], list[str]]:
    return s.split(sep="a"), s.rsplit(maxsplit=1), s.splitlines(keepends=True)


def joins(s: str, xs: list[int]) -> str:
    return "-".join(s) + s.join(map(str, xs)) + "".join(c * 2 for c in s) + s.join(()) + s.join([])


def octet_arguments(data: bytes, n: int) -> tuple[int, int, bool]:
    return data.find(n), data.count(n), n in data


def buffer_methods(data: bytearray, other: bytes) -> tuple[bytearray, list[bytearray], int, str, bool]:
    return data.strip().upper(), data.split(b"a"), other.find(data), data.hex(), data.startswith(other)


def buffer_partition(data: bytearray) -> tuple[bytearray, bytearray, bytearray]:
    return data.partition(b"\0")


def encodings(s: str) -> list[bytes]:
    return [s.encode("ascii", "replace"), s.encode("latin-1", errors="ignore"), bytes(s, "UTF8", "replace")]


def strict_encoding(s: str) -> bytes:
    return s.encode()


def decodings(data: bytes) -> list[str]:
    return [data.decode("ascii", "replace"), data.decode(errors="ignore"), data.decode(errors="replace"), str(data, "latin-1")]


def strict_decoding(data: bytes) -> str:
    return data.decode()


def damaged_utf_8(s: str, at: int, b: int) -> str:
    data = bytearray(s.encode(errors="ignore") + "\u00e9\u20ac\U0001f600".encode())
    data[at % len(data)] = b % 256
    return data.decode()


def to_int(x: int | bool | float | str | bytes) -> int:
    return int(x)


def to_float(x: int | bool | float | str) -> float:
    return float(x)


def fancy_numerals(n: int) -> list[int]:
    return [int(f" {n:+_} "), int(hex(n), 0), int(bin(n), base=2), int(f"{n:X}", 16)]


def mixed_arithmetic(x: float, n: int, p: bool) -> list[float]:
    return [x + n, n - x, p * x, -x, +x, abs(x), x / 2, n / 7, x // 3, n % 2.5]


def mixed_order(x: float, n: int) -> list[bool]:
    return [x < n, n < x, x == n, n != x, x >= n, float(n) == n, not x]


def sums(xs: list[float]) -> float | int:
    return sum(xs) + sum(x * 0.1 for x in xs)


def translation(s: str) -> str:
    return s.translate(str.maketrans("ab", "ba", string.digits)) + s.translate({97: "xy"}).translate(s.maketrans("x", "z"))


def constants() -> tuple[list[str], list[float]]:
    names = [string.printable, string.hexdigits, string.octdigits, string.ascii_letters]
    return names, [math.pi, math.e, math.tau, math.inf, math.nan]
