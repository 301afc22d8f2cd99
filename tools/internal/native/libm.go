package native

import (
	"math"
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// mathOp is the functions that CPython takes from the platform's C library.
// Libraries round differently, but agree on the special values of C99 and
// wherever the true result is itself a float. Only those cases are computed.
func (c call) mathOp(op string) (ir.Value, error) {
	var result float64
	var known bool
	switch op {
	case "pow":
		result, known = pow(c.float(0), c.float(1))
	case "hypot":
		result, known = hypot(c.float(0), c.float(1))
	case "atan2":
		y, x := c.float(0), c.float(1)
		result, known = y, y == 0 && x > 0
	case "log_int": // of an integer too large for a float
	case "log":
		result, known = logarithm(c.float(0), c.small(1))
	case "exp":
		x := c.float(0)
		result, known = math.Exp(x), x == 0 || !(math.Abs(x) < 800)
	case "circular":
		const cos, acos = 1, 4
		switch x := c.float(0); c.small(1) {
		case cos:
			result, known = 1, x == 0
		case acos:
			result, known = 0, x == 1
		default:
			result, known = x, x == 0
		}
	default:
		return undefined(op)
	}
	if !known {
		return nil, ErrUnknown
	}
	return result, nil
}

func logarithm(x float64, base int) (float64, bool) {
	if x == 1 || !finite(x) {
		return math.Log(x), true
	}
	switch base {
	case 2:
		fraction, exponent := math.Frexp(x)
		return float64(exponent - 1), fraction == 0.5
	case 10:
		const lastExactPower = 22
		n := math.Round(math.Log10(x))
		return n, 0 < n && n <= lastExactPower && x == math.Pow10(int(n))
	}
	return 0, false
}

func pow(x, y float64) (float64, bool) {
	rough := math.Pow(x, y)
	if x == 0 || y == 0 || math.Abs(x) == 1 || !finite(x) || !finite(y) || math.IsNaN(rough) {
		return rough, true
	}
	// Go's Log is imprecise on subnormal numbers, which Log2 scales first.
	if bits := y * math.Log2(math.Abs(x)); math.Abs(bits) > 1200 && math.Abs(math.Abs(x)-1) > 1e-3 {
		return rough, true // far past overflow or underflow
	}
	for y != math.Floor(y) {
		root := math.Sqrt(x)
		if square := exactly(root); square.Mul(square, square).Cmp(exactly(x)) != 0 {
			return 0, false
		}
		x, y = root, 2*y
	}
	if math.Abs(y) > 1200 {
		return 0, false
	}
	base, n := exactly(x), big.NewInt(int64(math.Abs(y)))
	if y < 0 {
		base.Inv(base)
	}
	return base.SetFrac(new(big.Int).Exp(base.Num(), n, nil), new(big.Int).Exp(base.Denom(), n, nil)).Float64()
}

func hypot(x, y float64) (float64, bool) {
	length := math.Hypot(x, y)
	if !finite(x) || !finite(y) || !finite(length) {
		return length, !finite(x) || !finite(y)
	}
	a, b, c := exactly(x), exactly(y), exactly(length)
	return length, a.Add(a.Mul(a, a), b.Mul(b, b)).Cmp(c.Mul(c, c)) == 0
}

func exactly(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }
