package native

import (
	"math"
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// floatOp is the operations that IEEE 754, or CPython's own code, fixes exactly.
func (c call) floatOp(op string) (ir.Value, error) {
	switch op {
	case "from_int":
		x, _ := new(big.Float).SetInt(c.integer(0)).Float64()
		return x, nil
	case "ratio":
		return ratio(c.integer(0), c.integer(1)), nil
	case "valid":
		_, ok := parseFloat(c.numeral(0))
		return ok, nil
	case "parse":
		x, _ := parseFloat(c.numeral(0))
		return x, nil
	case "sum":
		return sum(c.float(0), c.args[1].(ir.Seq), c.py.Minor >= 12), nil
	case "format":
		return c.format()
	}
	if len(c.args) == 1 {
		return unary(op, c.float(0))
	}
	if op == "round_to" {
		return roundTo(c.float(0), c.small(1)), nil
	}
	return binary(op, c.float(0), c.float(1))
}

func unary(op string, x float64) (ir.Value, error) {
	switch op {
	case "rank":
		return big.NewInt(rank(x)), nil
	case "neg":
		return -x, nil
	case "abs":
		return math.Abs(x), nil
	case "sqrt":
		return math.Sqrt(x), nil
	case "negative":
		return math.Signbit(x) && !math.IsNaN(x), nil
	case "integral":
		return x == math.Floor(x), nil
	case "floor":
		return toInt(math.Floor(x)), nil
	case "round":
		return toInt(math.RoundToEven(x)), nil
	}
	return undefined(op)
}

func binary(op string, x, y float64) (ir.Value, error) {
	switch op {
	case "add":
		return x + y, nil
	case "sub":
		return x - y, nil
	case "mul":
		return x * y, nil
	case "div":
		return x / y, nil
	case "fmod":
		return math.Mod(x, y), nil
	case "floordiv":
		quotient, _ := divmod(x, y)
		return quotient, nil
	case "mod":
		_, rest := divmod(x, y)
		return rest, nil
	}
	return undefined(op)
}

// rank numbers the floats in order, with both zeros at 0 and NaN above infinity.
func rank(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return rank(math.Inf(1)) + 1
	case x < 0:
		return -rank(-x)
	}
	return int64(math.Float64bits(math.Abs(x)))
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func toInt(x float64) *big.Int {
	if !finite(x) {
		return new(big.Int)
	}
	n, _ := big.NewFloat(x).Int(nil)
	return n
}

// ratio is a / b, rounded once.
func ratio(a, b *big.Int) float64 {
	if b.Sign() == 0 {
		return math.NaN()
	}
	x, _ := new(big.Rat).SetFrac(a, b).Float64()
	if a.Sign() < 0 != (b.Sign() < 0) {
		return math.Copysign(x, -1)
	}
	return x
}

func divmod(x, y float64) (quotient, rest float64) {
	rest = math.Mod(x, y)
	near := (x - rest) / y
	if rest == 0 {
		rest = math.Copysign(0, y)
	} else if y < 0 != (rest < 0) {
		rest += y
		near--
	}
	if near == 0 {
		return math.Copysign(0, x/y), rest
	}
	if quotient = math.Floor(near); near-quotient > 0.5 {
		quotient++
	}
	return quotient, rest
}

// roundTo is round(x, digits), with infinity for an overflow.
func roundTo(x float64, digits int) float64 {
	const noneLost, allLost = 323, -308
	switch {
	case !finite(x) || digits > noneLost:
		return x
	case digits < allLost:
		return math.Copysign(0, x)
	}
	scale := new(big.Rat).SetInt(powerOfTen(max(digits, -digits)))
	if digits < 0 {
		scale.Inv(scale)
	}
	exact := new(big.Rat).SetFloat64(x)
	exact.Mul(exact, scale)
	whole, rest := new(big.Int).DivMod(exact.Num(), exact.Denom(), new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(exact.Denom()); half > 0 || half == 0 && whole.Bit(0) == 1 {
		whole.Add(whole, big.NewInt(1))
	}
	rounded, _ := exact.Quo(exact.SetInt(whole), scale).Float64()
	return math.Copysign(rounded, x)
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// sum adds items to total. Since 3.12, CPython carries the rounding error along,
// by Neumaier's method.
func sum(total float64, items ir.Seq, compensated bool) float64 {
	var lost float64
	for _, item := range items {
		x := item.(float64)
		next := total + x
		if math.Abs(total) >= math.Abs(x) {
			lost += (total - next) + x
		} else {
			lost += (x - next) + total
		}
		total = next
	}
	if compensated && lost != 0 && finite(lost) {
		return total + lost
	}
	return total
}
