"""Module re, apart from the matcher."""

import re

PAIR = re.compile(r"(?P<key>[a-z]+)(?:(\W)(?P<rest>.*))?", re.I | re.S)


def groups(s: str) -> tuple[str, str, str | None, tuple[str, str | None, str | None]] | None:
    m = PAIR.search(s)
    return m and (m[0], m.group("key"), m.group(3), m.groups())


def defaults(s: str) -> str:
    m = re.match(PAIR, s)
    return f"{m.groups('-')}{m.groupdict()}{m.group(1, 2)}" if m else ""


def spans(s: str) -> list[tuple[int, int]]:
    return [m.span(2) for m in PAIR.finditer(s)] + [(m.start(), m.end()) for m in re.finditer("a*", s)]


def found(s: str) -> tuple[list[str], list[str], list[tuple[str, str, str]]]:
    return re.findall(r"\w?", s), re.findall(r"(a)|\d", s), PAIR.findall(s)


def pieces(s: str, n: int) -> tuple[list[str], list[str], list[str | None]]:
    return re.split(r"\s*", s), re.split("([ab])", s, maxsplit=n), re.split(r"(a)|(b)", s)


def literal_replacement(s: str, n: int) -> str:
    return re.sub(r"\W+", "-", s) + re.sub("a|", r"\n", s, count=n) + re.sub("A", s.replace("\\", ""), s, flags=re.I)


def template_replacement(s: str) -> str:
    return PAIR.sub(r"\g<rest>\2\1!", s)


def doubled(s: str) -> str:
    return re.sub(r"\w", lambda m: m.group() * 2, s)


def stored(s: str) -> bool:
    pattern = re.compile(r"^\w*$", re.MULTILINE)
    return pattern.fullmatch(s) is not None


def octets(data: bytes) -> tuple[list[bytes], bytes]:
    return re.findall(rb"[^\w]+", data), re.sub(rb"\0", b"-", data)
