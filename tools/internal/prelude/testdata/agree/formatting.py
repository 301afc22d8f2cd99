"""F-strings, format, % and repr."""

from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple


@dataclass(frozen=True)
class Point:
    x: int
    label: str


class Pair(NamedTuple):
    left: int
    right: float


class Colour(Enum):
    RED = 1
    GREEN = "g"


@dataclass(frozen=True)
class Tag:
    name: str

    def __str__(self) -> str:
        return "#" + self.name

    def __repr__(self) -> str:
        return f"<{self.name}>"


class Level(IntEnum):
    LOW = 1


class Word(StrEnum):
    YES = "y"


class Mixed(str, Enum):
    NO = "n"


class Counted(int, Enum):
    ONE = 1


def enumerations(c: Colour, a: Level, b: Word, m: Mixed, n: Counted) -> str:
    return f"{c:>14} {a} {a!r} {a:03d} {int(a)} {b} {b!r} {b:>3} {m} {m!r} {m:>9} {n} {n!s}" + "%s %s" % (a, m)


def scalars(n: int, x: float, s: str, b: bytes, p: bool, o: int | None) -> str:
    return f"{n} {x} {s} {s!r} {s!a} {b!r} {p} {o} {n=} {{}}"


def containers(xs: list[str], t: tuple[int, ...], d: dict[str, list[float]], one: tuple[bool]) -> str:
    return str(xs) + repr(t) + f"{d}{one}{()}{[]}" + ascii(xs)


def small_sets(xs: list[int]) -> str:
    return f"{set(xs[:1])} {frozenset(xs[:1])}"


def buffers(data: bytearray) -> str:
    return repr(data) + str(bytearray(b"'")) + str(bytearray(b"'\""))


def instances(p: Point, q: Pair, c: Colour, t: Tag) -> str:
    return f"{p} {q!r} {c} {c!r} {t} {t!r} {[t, t]} {p!s:>30}"


def integer_specs(n: int) -> list[str]:
    return [f"{n:5}|{n:<5d}|{n:*^6}|{n:05}|{n:+}|{n: d}|{n:=+7}|{n:<05}", f"{n:#x} {n:#010b} {n:o} {n:#X} {n:,} {n:09_x}"]


def bool_specs(p: bool) -> str:
    return f"{p:d} {p:>5} {p!s:>5} {p:.1f}"


def float_specs(x: float, n: int) -> str:
    return f"{x:.2f} {x:10.3e} {x:g} {x:,.1%} {x:+08.1f} {x:.3} {n:.1f}"


def text_specs(s: str) -> str:
    return f"{s:5}|{s:>5}|{s:-^6}|{s:.2}|{s:05s}|{s!r:>8.3}" + format(s, "<3") + format(s)


def computed_specs(s: str, n: int, x: float, k: int) -> str:
    w = k % 7
    return f"{s:>{w}}|{s:.{w}}|{n:0{w}d}|{n:{w},}|{x:{w + 3}.{w}f}" + format(n, f"0{w}b")


def method(n: int, s: str, p: Point, xs: list[int]) -> str:
    return "{} {!r:>6} {{{name}}}".format(n, s, name=s) + "{1:03d}{0.x}{0.label}{1:{2}}{3[0]}".format(p, n, 4, xs)


def percent_integers(n: int, p: bool) -> str:
    return "%d %5i %-5d| %05d %+d % d %.3d %08.3d %#x %X %#o %d %s %%" % (n, n, n, n, n, n, n, n, n, n, n, p, p)


def percent_floats(x: float, n: int) -> str:
    return "%f %.2f %8.1e %g %#g %-8.1f| %+08.2f %.f %.1f" % (x, x, x, x, x, x, x, x, n)


def percent_truncates(x: float) -> str:
    return "%d" % x


def percent_text(s: str, xs: list[int], q: Pair, o: str | None) -> str:
    return "%s %r %5s %-5s| %.2s %05s" % (s, s, s, s, s, s) + "%s" % xs + "%s/%s" % q + "%s" % o


def percent_character(c: str | int) -> str:
    return "%c|%-3c|" % (c, c)


def percent_mapping(d: dict[str, int]) -> str:
    return "%(a)d" % d + "%(b)5s" % {"b": d}
