package cli_test

import "testing"

func TestDifftest(t *testing.T) {
	r := newFolder(t)
	r.write("m.py", wrongSource+`
def first(xs: list[int]) -> int:
    return xs.pop(0)

def forever(n: int) -> int:
    while True:
        n += 1

async def refused() -> None:
    pass
`)
	r.veripy("difftest --inputs 20 --function same --function first m.py", 0, "calls agree", "2 admitted")
	r.veripy("difftest --inputs 2 m.py", 1, "no call could be compared: the step limit was reached", "unsupported-async")
	r.veripy("difftest --function first --python python3.11 m.py", 2, "but the model is of 3.12")
	r.veripy("difftest --inputs 0 m.py", 2, "--inputs must be")
}
