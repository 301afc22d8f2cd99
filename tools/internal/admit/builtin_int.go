package admit

// Integer operators beyond + - * // and %. With a constant exponent, shift or
// mask they become plain arithmetic, which provers decide and which loads no
// prelude.

import (
	"math/big"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

const (
	maxUnrolledPower = 4    // the largest exponent that becomes a product
	maxConstantShift = 4096 // the largest shift that becomes a factor
	maxMaskRuns      = 4    // the most runs of ones in a mask that becomes a sum
)

func bigConst(n *big.Int) *ir.Node { return ir.NewConst(ir.Int, n) }

func twoTo(k int) *ir.Node { return bigConst(new(big.Int).Lsh(big.NewInt(1), uint(k))) }

// literalInt returns the value of an Int constant, or nil.
func literalInt(n *ir.Node) *big.Int {
	if n.Op != ir.Const || n.Type != ir.Int {
		return nil
	}
	return n.Value.(*big.Int)
}

func isLiteral(n *ir.Node, value int64) bool {
	v := literalInt(n)
	return v != nil && v.IsInt64() && v.Int64() == value
}

// knownInt returns the value of an Int, or of the operand that it stands in for, or nil.
func (l *lowerer) knownInt(n *ir.Node) *big.Int {
	if n.Type != ir.Int {
		return nil
	}
	v, _ := l.constant(l.origin(n))
	known, _ := v.(*big.Int)
	return known
}

// knownSmall is knownInt for a value that fits 32 bits.
func (l *lowerer) knownSmall(n *ir.Node) (int, bool) {
	if v := l.knownInt(n); v != nil && v.BitLen() < 32 {
		return int(v.Int64()), true
	}
	return 0, false
}

func plus(a, b *ir.Node) *ir.Node {
	switch x, y := literalInt(a), literalInt(b); {
	case x != nil && y != nil:
		return bigConst(new(big.Int).Add(x, y))
	case isLiteral(a, 0):
		return b
	case isLiteral(b, 0):
		return a
	}
	return ir.New(ir.Add, ir.Int, a, b)
}

func minus(a, b *ir.Node) *ir.Node {
	switch x, y := literalInt(a), literalInt(b); {
	case x != nil && y != nil:
		return bigConst(new(big.Int).Sub(x, y))
	case isLiteral(b, 0):
		return a
	}
	return ir.New(ir.Sub, ir.Int, a, b)
}

func times(a, b *ir.Node) *ir.Node {
	switch x, y := literalInt(a), literalInt(b); {
	case x != nil && y != nil:
		return bigConst(new(big.Int).Mul(x, y))
	case isLiteral(a, 1):
		return b
	case isLiteral(b, 1):
		return a
	}
	return ir.New(ir.Mul, ir.Int, a, b)
}

func floorDiv(a, b *ir.Node) *ir.Node {
	if isLiteral(b, 1) {
		return a
	}
	if x, y := literalInt(a), literalInt(b); x != nil && y != nil && y.Sign() > 0 {
		return bigConst(new(big.Int).Div(x, y))
	}
	return ir.New(ir.FloorDiv, ir.Int, a, b)
}

func floorMod(a, b *ir.Node) *ir.Node { return ir.New(ir.Mod, ir.Int, a, b) }

func below(a, b *ir.Node) *ir.Node {
	if x, y := literalInt(a), literalInt(b); x != nil && y != nil {
		return ir.NewBool(x.Cmp(y) < 0)
	}
	return ir.New(ir.Lt, ir.Bool, a, b)
}

func atMost(a, b *ir.Node) *ir.Node {
	if x, y := literalInt(a), literalInt(b); x != nil && y != nil {
		return ir.NewBool(x.Cmp(y) <= 0)
	}
	return ir.New(ir.Le, ir.Bool, a, b)
}

func identical(a, b *ir.Node) *ir.Node { return ir.New(ir.Eq, ir.Bool, a, b) }

// lesser and greater are min and max of two Ints that may be evaluated twice.
func lesser(a, b *ir.Node) *ir.Node  { return choose(below(b, a), b, a) }
func greater(a, b *ir.Node) *ir.Node { return choose(below(a, b), b, a) }

// intBinary lowers ** << >> & | and ^ on two Ints, or returns nil.
func (l *lowerer) intBinary(op syntax.Operator, a, b *ir.Node) *ir.Node {
	k, small := l.knownSmall(b)
	switch op {
	case syntax.Pow:
		return l.intPower(a, b)
	case syntax.LShift:
		if small && 0 <= k && k <= maxConstantShift {
			return times(a, twoTo(k))
		}
	case syntax.RShift:
		if small && 0 <= k && k <= maxConstantShift {
			return floorDiv(a, twoTo(k))
		}
	case syntax.BitAnd, syntax.BitOr, syntax.BitXor:
		return l.bitwise(op, a, b)
	}
	return nil
}

func (l *lowerer) intPower(a, b *ir.Node) *ir.Node {
	k, small := l.knownSmall(b)
	switch base := l.knownInt(a); {
	case !small:
		return nil
	case k < 0:
		if x := l.model("float", a); x != nil {
			return l.binary(syntax.Pow, x, b)
		}
	case base != nil && base.BitLen()*k <= maxConstantShift:
		return bigConst(new(big.Int).Exp(base, big.NewInt(int64(k)), nil))
	case k <= maxUnrolledPower:
		product := ir.NewInt(1)
		for range k {
			product = times(product, a)
		}
		return product
	}
	return nil
}

func (l *lowerer) bitwise(op syntax.Operator, a, b *ir.Node) *ir.Node {
	for _, pair := range [][2]*ir.Node{{a, b}, {b, a}} {
		x, mask := pair[0], l.knownInt(pair[1])
		if mask == nil {
			continue
		}
		if v := l.knownInt(x); v != nil {
			x = bigConst(v)
		}
		switch both := masked(x, mask); {
		case both == nil:
		case op == syntax.BitAnd:
			return both
		case op == syntax.BitOr:
			return minus(plus(x, bigConst(mask)), both)
		default:
			return minus(plus(x, bigConst(mask)), times(ir.NewInt(2), both))
		}
	}
	if op != syntax.BitOr {
		return nil
	}
	za, zb := l.trailingZeros(a), l.trailingZeros(b)
	if za < zb {
		a, b, za = b, a, zb
	}
	if za == 0 {
		return nil
	}
	return l.prelude("or_into_gap", a, b, twoTo(za))
}

// masked returns x & mask as arithmetic, or nil if that would be long.
func masked(x *ir.Node, mask *big.Int) *ir.Node {
	if v := literalInt(x); v != nil {
		return bigConst(new(big.Int).And(v, mask))
	}
	if mask.Sign() < 0 {
		if cleared := masked(x, new(big.Int).Not(mask)); cleared != nil {
			return minus(x, cleared)
		}
		return nil
	}
	sum, runs := ir.NewInt(0), 0
	for lo := 0; lo < mask.BitLen(); lo++ {
		hi := lo
		for mask.Bit(hi) == 1 {
			hi++
		}
		if hi == lo {
			continue
		}
		if runs++; runs > maxMaskRuns {
			return nil
		}
		sum = plus(sum, times(floorMod(floorDiv(x, twoTo(lo)), twoTo(hi-lo)), twoTo(lo)))
		lo = hi
	}
	return sum
}

// trailingZeros returns a k such that the form of n shows it to be a multiple of 2**k.
func (l *lowerer) trailingZeros(n *ir.Node) int {
	switch n = l.origin(n); {
	case literalInt(n) != nil:
		return int(literalInt(n).TrailingZeroBits())
	case n.Op == ir.Block && len(n.Args) > 0:
		return l.trailingZeros(n.Args[len(n.Args)-1])
	case n.Op == ir.Mul:
		return l.trailingZeros(n.Args[0]) + l.trailingZeros(n.Args[1])
	case n.Op == ir.Add, n.Op == ir.Sub, isPreludeCall(n, "or_into_gap"):
		return min(l.trailingZeros(n.Args[0]), l.trailingZeros(n.Args[1]))
	}
	return 0
}

func isPreludeCall(n *ir.Node, name string) bool {
	return n.Op == ir.Call && n.Func.Origin == ir.Prelude && n.Func.Name == name
}
