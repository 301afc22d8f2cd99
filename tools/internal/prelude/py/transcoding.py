"""Between str and bytes.

Admission turns the name of an encoding into its number, which is also the first
code point that a one-byte encoding lacks.

Bytes are valid UTF-8 if reading them without any check, and encoding what was
read, gives them back. So one round trip holds by definition, and a lemma proves
the other. Only the repair of invalid bytes is native.
"""

from base import codes, from_codes, from_octets, models, native, updated
from chars import is_ascii_space
from numerals import digit_for, digit_of

ASCII = 128
LATIN_1 = 256
UTF_8 = 0


def encodable(c: int, encoding: int) -> bool:
    return not 0xD800 <= c <= 0xDFFF if encoding == UTF_8 else c < encoding


# @ requires 0 <= c <= 0x10FFFF
def utf8_of(c: int) -> list[int]:
    if c < 0x80:
        return [c]
    if c < 0x800:
        return [0xC0 + c // 64, 0x80 + c % 64]
    if c < 0x10000:
        return [0xE0 + c // 64 // 64, 0x80 + c // 64 % 64, 0x80 + c % 64]
    return [
        0xF0 + c // 64 // 64 // 64,
        0x80 + c // 64 // 64 % 64,
        0x80 + c // 64 % 64,
        0x80 + c % 64,
    ]


# @ requires 0 <= n <= len(s)
# @ ensures n <= len(result) <= 4 * n and forall b in result :: 0 <= b < 256
# @ ensures (len(result) == n) == forall i in range(n) :: codes(s)[i] < 128
# @ ensures len(result) == n ==> forall i in range(n) :: result[i] == codes(s)[i]
# @ ensures len(result) > n ==> exists b in result :: b >= 128
# @ decreases n
def utf8_to(s: str, n: int) -> list[int]:
    return [] if n == 0 else utf8_to(s, n - 1) + utf8_of(codes(s)[n - 1])


# @ ensures codes(result) == utf8_to(s, len(s))
# @ ensures s.isascii() ==> codes(result) == codes(s)
def to_utf8(s: str) -> bytes:
    out: list[int] = []
    for i in range(len(s)):
        # @ invariant out == utf8_to(s, i)
        out += utf8_of(codes(s)[i])
    return from_octets(out)


def absorbed(points: list[int], b: int) -> list[int]:
    """Returns the code points after one more byte is read."""
    if 0x80 <= b < 0xC0 and len(points) > 0:
        return updated(points, len(points) - 1, points[-1] * 64 + b - 0x80)
    return [
        *points,
        b if b < 0xC0 else b - 0xC0 if b < 0xE0 else b - 0xE0 if b < 0xF0 else b - 0xF0,
    ]


# @ requires 0 <= n <= len(data)
# @ ensures len(result) <= n
# @ decreases n
def read_to(data: bytes, n: int) -> list[int]:
    return [] if n == 0 else absorbed(read_to(data, n - 1), data[n - 1])


# @ ensures result == read_to(data, len(data))
def read_unchecked(data: bytes) -> list[int]:
    points: list[int] = []
    for i in range(len(data)):
        # @ invariant points == read_to(data, i)
        points = absorbed(points, data[i])
    return points


# @ requires 0 <= at < len(data)
# @ ensures read_to(data, at + 1) == absorbed(read_to(data, at), data[at])
def reading_steps(data: bytes, at: int) -> None:
    pass


# @ requires 0 <= c <= 0x10FFFF and 0 <= at <= len(data) - len(utf8_of(c))
# @ requires forall i in range(4) :: i < len(utf8_of(c)) ==> data[at + i] == utf8_of(c)[i]
# @ ensures read_to(data, at + len(utf8_of(c))) == read_to(data, at) + [c]
def reading_a_character(data: bytes, at: int, c: int) -> None:
    reading_steps(data, at)
    if c >= 0x80:
        reading_steps(data, at + 1)
    if c >= 0x800:
        reading_steps(data, at + 2)
    if c >= 0x10000:
        reading_steps(data, at + 3)


# @ requires 0 < n <= len(s) and len(utf8_to(s, n)) <= len(data)
# @ requires forall i in range(len(utf8_to(s, n))) :: data[i] == utf8_to(s, n)[i]
# @ ensures len(utf8_to(s, n)) == len(utf8_to(s, n - 1)) + len(utf8_of(codes(s)[n - 1]))
# @ ensures forall i in range(len(utf8_to(s, n - 1))) :: data[i] == utf8_to(s, n - 1)[i]
# @ ensures forall i in range(4) :: i < len(utf8_of(codes(s)[n - 1])) ==> (
# @     data[len(utf8_to(s, n - 1)) + i] == utf8_of(codes(s)[n - 1])[i]
# @ )
def prefix_divides(s: str, n: int, data: bytes) -> None:
    pass


# @ requires 0 < n <= len(s)
# @ ensures s[: n - 1] + [s[n - 1]] == s[:n]
def prefix_grows(s: list[int], n: int) -> None:
    pass


# @ requires 0 <= n <= len(s) and len(utf8_to(s, n)) <= len(data)
# @ requires forall i in range(len(utf8_to(s, n))) :: data[i] == utf8_to(s, n)[i]
# @ ensures read_to(data, len(utf8_to(s, n))) == codes(s)[:n]
# @ decreases n
def reading_a_prefix(s: str, n: int, data: bytes) -> None:
    if n > 0:
        prefix_divides(s, n, data)
        reading_a_prefix(s, n - 1, data)
        reading_a_character(data, len(utf8_to(s, n - 1)), codes(s)[n - 1])
        prefix_grows(codes(s), n)


# @ trigger to_utf8(s), read_unchecked(data)
# @ requires data == to_utf8(s)
# @ ensures read_unchecked(data) == codes(s)
def reading_undoes_encoding(s: str, data: bytes) -> None:
    reading_a_prefix(s, len(s), data)


@native("utf8.repair")
def utf8_repaired(data: bytes, replace: bool) -> str:
    return data.decode(errors="replace" if replace else "ignore")


def from_utf8(data: bytes, errors: str) -> str:
    if data.isascii():
        return from_codes(codes(data))
    points = read_unchecked(data)
    if (
        all(0 <= c <= 0x10FFFF and encodable(c, UTF_8) for c in points)
        and to_utf8(from_codes(points)) == data
    ):
        return from_codes(points)
    if errors == "strict":
        raise UnicodeDecodeError("", b"", 0, 0, "")
    return utf8_repaired(data, errors == "replace")[: len(data)]


def encoded(s: str, encoding: int, errors: str) -> bytes:
    points = codes(s)
    if errors == "replace":
        points = [c if encodable(c, encoding) else 63 for c in points]
    elif errors == "ignore":
        points = [c for c in points if encodable(c, encoding)]
    elif not all(encodable(c, encoding) for c in points):
        raise UnicodeEncodeError("", "", 0, 0, "")
    return to_utf8(from_codes(points)) if encoding == UTF_8 else from_octets(points)


def decoded(data: bytes, encoding: int, errors: str) -> str:
    if encoding == UTF_8:
        return from_utf8(data, errors)
    if errors == "replace":
        return from_codes([c if c < encoding else 0xFFFD for c in data])
    if errors == "ignore":
        return from_codes([c for c in data if c < encoding])
    if not all(c < encoding for c in data):
        raise UnicodeDecodeError("", b"", 0, 0, "")
    return from_codes(codes(data))


@models("bytes.hex")
def bytes_hex(data: bytes, /) -> str:
    return from_codes(
        [
            digit_for(data[i // 2] // 16 if i % 2 == 0 else data[i // 2] % 16, False)
            for i in range(2 * len(data))
        ]
    )


def packed_nibbles(points: list[int]) -> bytes:
    if len(points) % 2 == 1 or not all(c < 128 and digit_of(c, 16) < 16 for c in points):
        raise ValueError
    return from_octets(
        [
            16 * digit_of(points[2 * i], 16) + digit_of(points[2 * i + 1], 16)
            for i in range(len(points) // 2)
        ]
    )


@models("bytes.fromhex")
def bytes_fromhex(s: str, /) -> bytes:
    if not any(is_ascii_space(c) for c in codes(s)):
        return packed_nibbles(codes(s))
    if not s.isascii():
        raise ValueError
    return b"".join([packed_nibbles(codes(word)) for word in from_octets(codes(s)).split()])
