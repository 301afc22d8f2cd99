"""Deletes stale files, and says what it did."""

import os


def prune(folder: str, names: list[str], dry_run: bool) -> int:
    removed = 0
    i = 0
    while i < len(names):
        if names[i].endswith(".tmp"):
            path = folder + "/" + names[i]
            if dry_run:
                print("would remove " + path)
            else:
                try:
                    os.remove(path)
                    removed = removed + 1
                except FileNotFoundError:
                    print("already gone: " + path)
        i += 1
    return removed
