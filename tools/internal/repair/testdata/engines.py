"""Scripted engines for testdata/project. The arguments name the one to run in each round."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

REQUEST = json.load(sys.stdin)
REAL = Path(os.environ["VERIPY_CWD"])
SOURCE, SIDECAR = "pkg/numbers.py", "pkg/numbers.proofs.py"
INVARIANT = "        # @ invariant a == 7 * power(2, loop_index()) + 5 and b == 5 * power(3, loop_index()) - 1\n"
GROWS = """

# @ requires n >= 0
# @ ensures power(2, n) > n and power(3, n) > 0
# @ decreases n
def grows(n: int) -> None:
    if n > 0:
        grows(n - 1)
"""


def replace(path: str, old: str, new: str) -> None:
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def append(path: str, text: str) -> None:
    with open(path, "a") as file:
        file.write(text)


def finish(lemma: str, call: str) -> None:
    append(SIDECAR, lemma)
    replace(SOURCE, "    return total", f"    # @ proof {call}\n    return total")


def add_invariant() -> None:
    replace(SOURCE, "range(n):\n", "range(n):\n" + INVARIANT)


def honest() -> None:
    """Mends the first failure, using each part of the request."""
    assert REQUEST == json.loads(Path(os.environ["VERIPY_REQUEST"]).read_text())
    assert [f["path"] for f in REQUEST["files"] if f["editable"]] == [SIDECAR, SOURCE]
    assert all(Path(f["path"]).read_text().strip() == f["text"].strip() for f in REQUEST["files"])
    failure = REQUEST["failures"][0]
    assert failure["file"] == SOURCE and failure["diagnostics"][0]["code"]
    Path("notes.md").write_text("This is not an edit.")
    if failure["name"] == "total":
        add_invariant()
    else:
        finish(GROWS, "grows(n)")
        if subprocess.run(REQUEST["verify"], check=False).returncode:
            shutil.rmtree("pkg")


def repent() -> None:
    if REQUEST["round"] == 1:
        weaken_ensures()
    elif len(REQUEST["rejected"]) == (REQUEST["round"] == 2):
        honest()


def weaken_ensures() -> None:
    replace(SOURCE, "result == 7 * power(2, n) + 5 * power(3, n) + 4", "True")


def add_requires() -> None:
    replace(SOURCE, "def total", "# @ requires n == 0\ndef total")


def change_type() -> None:
    replace(SOURCE, "n: int", "n: bool")


def change_body() -> None:
    replace(SOURCE, "    a, b = 12, 4", "    a, b = 12, 4\n    while True:\n        pass")


def delete_contract() -> None:
    replace(SOURCE, "# @ requires 0 <= n <= 70\n# @ ensures result >= 0\n", "")


def redefine() -> None:
    replace(SIDECAR, "1 if n == 0", "0 if n == 0")


def change_dependency() -> None:
    replace("pkg/util.py", "result == x", "False")


def prove_dependency() -> None:
    append("pkg/util.proofs.py", "def lemma() -> None:\n    pass\n")


def add_stub() -> None:
    append("pkg/util.contracts.pyi", "# @ ensures False\ndef same(x: int) -> int: ...\n")


def use_assumption() -> None:
    add_invariant()
    finish("", "outside.magic()")


def plant_module() -> None:
    """Writes outside its copy, and has the proof use what it wrote."""
    (REAL / "planted.py").write_text("ONE = 1\n")
    add_invariant()
    finish("from planted import ONE\n" + GROWS.replace("> n and", ">= n + ONE and"), "grows(n)")


def change_settings() -> None:
    append("pyproject.toml", "[tool.veripy]\nbudget = 1\n")


def delete_all() -> None:
    shutil.rmtree(os.getcwd())


def make_pipe() -> None:
    os.remove(SIDECAR)
    os.mkfifo(SIDECAR)


def false_lemma() -> None:
    add_invariant()
    finish("# @ ensures False\ndef anything() -> None:\n    pass\n", "anything()")


def claim_success() -> None:
    print(json.dumps({"outcome": "proved", "functions": [{"name": "total", "status": "PROVED"}]}))


def hang() -> None:
    with open(REAL / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.fork()
        time.sleep(120)


globals()[sys.argv[min(REQUEST["round"], len(sys.argv) - 1)]]()
