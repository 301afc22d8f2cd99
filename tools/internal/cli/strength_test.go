package cli_test

import "testing"

func TestStrength(t *testing.T) {
	r := newFolder(t)
	r.write("m.py", `# @ requires len(xs) > 0
# @ ensures True
def last(xs: list[int]) -> int:
    return xs[len(xs) - 1]

# @ ensures result == x + 1
def exact(x: int) -> int:
    return x + 1

`+provedSource+"\n"+wrongSource)
	// xs[len(xs) + 1] and xs[len(xs) - 0] only crash, which earns nothing.
	r.veripy("strength --function last m.py", 0, "score 0%: 0 caught, 2 survived; not counted: 2 crashed",
		"with `2` in place of `1`, the contract is still proved", "last([0, 1]) returned 1, and the mutant returned 0")
	r.veripy("strength --min-score 100 --function exact m.py", 0, "score 100%: 5 caught, 0 survived")
	r.veripy("strength --min-score 50 --function up m.py", 1, "the contract of up scores 40%, under 50%")
	r.veripy("strength --function same m.py", 1, "REFUTED")
	r.veripy("strength --min-score 101 m.py", 2, "from 0 to 100")
}
