"""Answers, for each case on standard input, what re does with it."""

import json
import re
import sys
import warnings


def spans(match):
    return match and [n for span in match.regs for n in span]


def answer(case):
    text = (lambda s: s.encode("latin-1")) if case["Bytes"] else str
    try:
        pattern = re.compile(text(case["Source"]), case["Flags"])
    except (re.error, ValueError):
        return None
    found, replaced = [], []
    for subject in map(text, case["Subjects"]):
        modes = [pattern.search, pattern.match, pattern.fullmatch]
        found.append([spans(m(subject)) for m in modes] + list(map(spans, pattern.finditer(subject))))
        try:
            result = pattern.sub(text(case["Template"]), subject)
            replaced.append(result.decode("latin-1") if case["Bytes"] else result)
        except (re.error, IndexError):
            replaced.append(None)
    return {"Found": found, "Replaced": replaced}


warnings.simplefilter("ignore")
json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
