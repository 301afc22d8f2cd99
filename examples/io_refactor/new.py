"""Deletes stale files, and says what it did."""

import os


def _remove(path: str) -> bool:
    try:
        os.remove(path)
    except FileNotFoundError:
        print(f"already gone: {path}")
        return False
    return True


def prune(folder: str, names: list[str], dry_run: bool) -> int:
    removed = 0
    for name in names:
        if not name.endswith(".tmp"):
            continue
        path = f"{folder}/{name}"
        if dry_run:
            print(f"would remove {path}")
        elif _remove(path):
            removed += 1
    return removed
