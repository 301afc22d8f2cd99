"""Prints the nanoseconds that a call takes: bare, guarded, and under typeguard."""

import timeit

import guarded
import timed
import typeguard

if hasattr(typeguard, "config"):  # Since 3.0, it checks only the first item unless told otherwise.
    typeguard.config.collection_check_strategy = typeguard.CollectionCheckStrategy.ALL_ITEMS

for name, args, bad in (("clamp", (5, 0, 9), (5, 0, 9.0)), ("head", (list(range(1000)),), ([*range(999), ""],))):
    original = getattr(timed, name)
    checkers = getattr(guarded, name), typeguard.typechecked(original)
    for checker in checkers:
        try:
            checker(*bad)
        except Exception as error:
            assert "is not" in str(error) or "must be" in str(error), error
        else:
            raise AssertionError(f"{checker} does not check every value")
    timers = [timeit.Timer("f(*args)", globals={"f": f, "args": args}) for f in (original, *checkers)]
    count = 2000 if name == "clamp" else 10
    rounds = [[t.timeit(count) / count * 1e9 for t in timers] for _ in range(30)]
    print(name, *map(min, zip(*rounds)))
