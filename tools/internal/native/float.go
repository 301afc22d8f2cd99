package native

import (
	"math"
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// floatOp is the operations that IEEE 754, or CPython's own code, fixes exactly.
func (c call) floatOp(op string) (ir.Value, error) {
	switch op {
	case "from_code":
		return FloatFromCode(c.integer(0)), nil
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
		return sum(c.args[0].(ir.Seq), c.py.Minor)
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
	case "code":
		return big.NewInt(FloatCode(x)), nil
	case "sqrt":
		return math.Sqrt(x), nil
	case "floor":
		return toInt(math.Floor(x)), nil
	case "nearest":
		return toInt(math.RoundToEven(x)), nil
	}
	return undefined(op)
}

func binary(op string, x, y float64) (ir.Value, error) {
	switch op {
	case "add":
		return x + y, nil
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

// FloatCode numbers the floats in order: 0 is +0.0, -1 is -0.0, and every NaN is
// one past infinity. Provers know a float as this integer.
func FloatCode(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return FloatCode(math.Inf(1)) + 1
	case math.Signbit(x):
		return -1 - FloatCode(-x)
	}
	return int64(math.Float64bits(x))
}

// FloatFromCode inverts [FloatCode]. Any code beyond the infinities is NaN.
func FloatFromCode(code *big.Int) float64 {
	switch {
	case !code.IsInt64():
		return math.NaN()
	case code.Sign() < 0:
		return -math.Float64frombits(uint64(-1 - code.Int64()))
	}
	return math.Float64frombits(code.Uint64())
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

// sum adds floats, and integers that are exact as floats, as the built-in does.
// Since 3.12 it carries the rounding error of each float along, by Neumaier's
// method, and since 3.14 that of each integer too.
func sum(items ir.Seq, minor int) (ir.Value, error) {
	var total, lost float64
	floats := 0
	for _, item := range items {
		if v, ok := item.(ir.Variant); ok {
			item = v.Value
		}
		x, isFloat := item.(float64)
		if isFloat {
			floats++
		} else {
			x, _ = item.(*big.Int).Float64()
		}
		next := total + x
		switch {
		case !isFloat && (math.Abs(x) >= 1<<53 || floats == 0 && math.Abs(next) >= 1<<53):
			return nil, ErrUnknown
		case minor < 12, !isFloat && minor < 14, isFloat && floats == 1:
		case math.Abs(total) >= math.Abs(x):
			lost += (total - next) + x
		default:
			lost += (x - next) + total
		}
		total = next
	}
	if lost != 0 && finite(lost) {
		total += lost
	}
	return total, nil
}
