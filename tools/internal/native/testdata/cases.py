"""Prints seeded calls of native operations, each with the result that CPython gives."""

import json
import math
import operator
import random
import struct
import sys

ROUNDS = int(sys.argv[1])
R = random.Random(sys.version_info.minor)
EDGES = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 0.1, 2.675, 1e-4, 1e-5, 1e15, 1e16, 1e22, 9.9995, 5e-324]
EDGES += [sys.float_info.min, sys.float_info.max, math.inf, math.nan, 0.25, 4.0, 100.0, 1e300]


def real():
    x = R.choice(
        [
            R.choice(EDGES),
            R.choice(EDGES),
            float(R.randrange(20)),
            R.randrange(100000) / 1000,
            R.random() * 10 ** R.randrange(-20, 20),
            struct.unpack("d", R.randbytes(8))[0],
        ]
    )
    return R.choice([x, x, -x])


def integer():
    return R.choice([1, -1]) * (R.getrandbits(R.choice([0, 4, 12, 40, 54, 70, 1020])))


def text(*parts, most=5):
    return "".join(R.choices(parts, k=R.randrange(most + 1)))


def spec(types, precise):
    def maybe(*options):
        return R.choice(["", R.choice(options)])

    head = maybe("<", ">", "^", "=", "*<", "0=", "é^", "0>") + maybe("+", "-", " ")
    head += (maybe("", "z") if precise else "") + maybe("#", "") + maybe("0")
    precision = maybe(".0", ".1", ".2", ".5", ".17", ".30") if precise else ""
    return head + maybe("1", "4", "8", "12") + maybe(",", "_") + precision + maybe(*types)


def wire(value):
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        return hex(value)
    if isinstance(value, float):
        return struct.unpack("Q", struct.pack("d", value))[0]
    return [wire(ord(x) if isinstance(value, str) else x) for x in value]


def case(name, operation, *args):
    """Prints the case unless it raises, which the prelude rules out first."""
    try:
        result = operation(*args)
    except (ArithmeticError, ValueError):
        return False
    print(json.dumps([name, f"{args!a:.200}", wire(args), wire(result)]))
    return True


def parse(family, operation, *args):
    valid = case(family + ".parse", operation, *args)
    case(family + ".valid", lambda *_: valid, *args)


def recase(s, how):
    return [s.lower, s.upper, s.casefold, s.swapcase, s.title, s.capitalize][how]()


def kind(c):
    s = chr(c)
    tests = [s.isdecimal(), s.isdigit(), s.isnumeric() and not s.isalpha(), s.isnumeric(), s.isalpha()]
    return tests.index(True) + 1 if any(tests) else 0


def circular(x, which):
    return [math.sin, math.cos, math.tan, math.asin, math.acos, math.atan][which](x)


for _ in range(ROUNDS):
    for op in ["add", "mul", "floordiv", "mod"]:
        case("float." + op, getattr(operator, op), real(), real())
    case("float.div", operator.truediv, real(), real())
    case("float.fmod", math.fmod, real(), real())
    case("float.ratio", operator.truediv, integer(), integer())
    case("float.from_int", float, integer())
    case("float.floor", math.floor, real())
    case("float.nearest", round, real())
    case("float.sqrt", math.sqrt, real())
    case("float.round_to", round, real(), R.choice([0, 1, 2, 3, -1, -2, 15, 323, 400, -308, -400]))
    terms = [R.choice([real(), R.random(), 1e16, -1e16, R.randrange(9)]) for _ in range(R.randrange(6))]
    case("float.sum", sum, [*terms, R.random()])
    case("float.format", format, real(), spec("eEfFgG%", True))
    case("float.format", format, real(), "")
    case("int.format", format, integer(), spec("dboxX", False))
    for op in ["pow", "hypot", "atan2"]:
        case("math." + op, getattr(math, op), real(), real())
    case("math.exp", math.exp, real())
    case("math.log", lambda x, b: {0: math.log, 2: math.log2, 10: math.log10}[b](x), real(), R.choice([0, 2, 10]))
    case("math.circular", circular, real(), R.randrange(6))
    noise = ["_", " ", "-", "+", "\x1c", "\n", "\xa0", "\u0663", "\u00b2", "\0", "\u212a"]
    parse("int", int, text(*"0011279fZ" * 3, "0x", "0B", "0o", *noise), R.choice([10, 10, 0, 0, 2, 8, 16, 36, 1, 37]))
    parse("float", float, text(*"0159..eE" * 4, "inf", "inity", "NaN", "0x", "p", "e999", *noise))
    wide = chr(R.randrange(R.choice([0x250, 0x2200, 0x20000, 0x110000])))
    s = text(*"aZ '\"\\.\t\x7f\xe9ßİΣΣǅŉﬁ\u0345\xad\ud800", wide, wide, wide)
    case("str.recase", recase, s, R.randrange(6))
    case("str.repr", repr, s)
    case("str.escape", lambda s: s.encode("ascii", "backslashreplace").decode(), s)
    case("ucd.kind", kind, ord(wide))
    data = bytes(R.choices(b"a'\"\x80\x90\xa0\xbf\xbd\xc0\xc2\xe0\xed\xef\xf0\xf4\xff", k=R.randrange(6)))
    case("str.bytes_repr", lambda b: repr(b)[1:], data)
    case("utf8.repair", lambda b, r: b.decode(errors="replace" if r else "ignore"), data, R.random() < 0.5)

for digits in ["1" * 4300, "1" * 4301, "0" * 4301, " 1_" + "1" * 4299]:
    for base in [10, 16, 0]:
        parse("int", int, digits, base)
