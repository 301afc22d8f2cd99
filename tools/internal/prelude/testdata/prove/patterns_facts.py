"""Ordinary contracts about regular expressions, each of which is proved."""

import re

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
DATE = re.compile(r"(?P<year>\d{4})-(?P<month>\d{2})-(?P<day>\d{2})")
VERSION = re.compile(r"^v?(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?$")
SEPARATORS = re.compile(r"[-_.]+")


#@ ensures result <==> text.isascii() and text.isidentifier()
def is_name(text: str) -> bool:
    return NAME.fullmatch(text) is not None


#@ ensures result <==> text.isdecimal()
def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d+", text))


#@ ensures result is not None ==> 0 <= result <= 99 and len(text) == 10 and text[4] == "-"
def month(text: str) -> int | None:
    m = DATE.fullmatch(text)
    return None if m is None else int(m["month"])


#@ ensures result is None or 0 <= result <= 999
def patch_level(text: str) -> int | None:
    if m := VERSION.match(text):
        _, _, patch = m.groups()
        return None if patch is None else int(patch)
    return None


#@ ensures result <==> any(c.isspace() for c in text)
def has_space(text: str) -> bool:
    return re.search(r"\s", text) is not None


#@ ensures result == "" or result.isdecimal() and result in text
def first_number(text: str) -> str:
    m = re.search(r"\d+", text)
    return m.group() if m else ""


#@ ensures result ==> "@" in text and " " not in text and len(text) >= 5
def is_address(text: str) -> bool:
    return re.fullmatch(r"[^@\s]+@[^@\s]+\.[a-z]+", text) is not None


#@ ensures result ==> len(text) in (4, 7) and text.startswith("#")
def is_colour(text: str) -> bool:
    return re.fullmatch(r"#(?:[0-9a-f]{3}|[0-9a-f]{6})", text, re.I) is not None


#@ ensures result ==> "--" not in text and not text.startswith("-")
def is_slug(text: str) -> bool:
    return re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", text) is not None


#@ ensures result is not None ==> result[0] + "=" + result[1] == line
def assignment(line: str) -> tuple[str, str] | None:
    m = re.fullmatch(r"(\w+)=(.*)", line)
    return (m.group(1), m.group(2)) if m else None


#@ ensures "_" not in result and "." not in result
def canonical(name: str) -> str:
    return SEPARATORS.sub("-", name).lower()


#@ requires name.isascii()
#@ ensures "--" not in result and SEPARATORS.sub("-", result) == result
def collapsed(name: str) -> str:
    return SEPARATORS.sub("-", name).lower()


#@ ensures len(result) <= len(text) and forall c in result :: c.isdecimal()
def digits(text: str) -> str:
    return re.sub(r"\D", "", text)


#@ ensures len(result) >= 1 and forall part in result :: "," not in part
def fields(text: str) -> list[str]:
    return re.split(r"[,;]", text)


#@ ensures forall n in result :: 0 <= n <= 999
def small_numbers(text: str) -> list[int]:
    return [int(n) for n in re.findall(r"[0-9]{1,3}", text)]


#@ ensures forall at in result :: 0 <= at < len(text)
def word_starts(text: str) -> list[int]:
    return [m.start() for m in re.finditer(r"\w+", text)]
