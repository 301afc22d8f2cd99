"""Between str and bytes.

Admission turns the name of an encoding into its number, which is also the first
code point that a one-byte encoding lacks. UTF-8 beyond ASCII is native.
"""

from base import codes, from_codes, from_octets, models, native
from chars import is_ascii_space
from numerals import digit_for, digit_of

ASCII = 128
LATIN_1 = 256
UTF_8 = 0


def encodable(c: int, encoding: int) -> bool:
    return not 0xD800 <= c <= 0xDFFF if encoding == UTF_8 else c < encoding


@native("utf8.encode")
def utf8_encoded(s: str) -> bytes:
    return "".join(c if encodable(ord(c), UTF_8) else "\ufffd" for c in s).encode()


@native("utf8.valid")
def is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


@native("utf8.decode")
def utf8_decoded(data: bytes, replace: bool) -> str:
    return data.decode(errors="replace" if replace else "ignore")


#@ ensures len(s) <= len(result) <= 4 * len(s)
#@ ensures result.isascii() == s.isascii() == (len(result) == len(s))
#@ ensures s.isascii() ==> codes(result) == codes(s)
def to_utf8(s: str) -> bytes:
    if s.isascii():
        return from_octets(codes(s))
    out = utf8_encoded(s)
    if len(s) < len(out) <= 4 * len(s) and not out.isascii():
        return out
    return b"\x80" + from_octets([0 for _ in s])


#@ ensures len(result) <= len(data)
#@ ensures data.isascii() ==> codes(result) == codes(data)
def from_utf8(data: bytes, replace: bool) -> str:
    if data.isascii():
        return from_codes(codes(data))
    return utf8_decoded(data, replace)[: len(data)]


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
        if errors == "strict" and not (data.isascii() or is_utf8(data)):
            raise UnicodeDecodeError("", b"", 0, 0, "")
        return from_utf8(data, errors == "replace")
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
        [16 * digit_of(points[2 * i], 16) + digit_of(points[2 * i + 1], 16) for i in range(len(points) // 2)]
    )


@models("bytes.fromhex")
def bytes_fromhex(s: str, /) -> bytes:
    if not any(is_ascii_space(c) for c in codes(s)):
        return packed_nibbles(codes(s))
    if not s.isascii():
        raise ValueError
    return b"".join([packed_nibbles(codes(word)) for word in from_octets(codes(s)).split()])
