package eval

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// word is an integer that is allocated together with its one digit.
type word struct {
	n     big.Int
	digit [1]big.Word
}

func (w *word) set(n int64) *big.Int {
	w.digit[0] = big.Word(max(n, -n))
	if w.n.SetBits(w.digit[:]); n < 0 {
		w.n.Neg(&w.n)
	}
	return &w.n
}

var (
	commonOnce sync.Once
	common     [256]word
)

func small(n int64) *big.Int {
	switch {
	case 0 <= n && n < int64(len(common)):
		commonOnce.Do(func() {
			for i := range common {
				common[i].set(int64(i))
			}
		})
		return &common[n].n
	case bits.UintSize < 64:
		return big.NewInt(n)
	}
	return new(word).set(n)
}

// half returns n if no operation on two such numbers can overflow.
func half(n *big.Int) (int64, bool) {
	v := n.Int64()
	return v, n.IsInt64() && -1<<31 < v && v < 1<<31
}

func (m *machine) arithmetic(n *ir.Node, a, b ir.Value) ir.Value {
	if (n.Op == ir.FloorDiv || n.Op == ir.Mod) && m.decide(m.equal(b, small(0)), n) {
		m.raise(n)
		return nil
	}
	return m.integers(n.Op, a, b)
}

// integers applies op, whose divisor is not zero.
func (m *machine) integers(op ir.Op, a, b ir.Value) ir.Value {
	x, ok := a.(*big.Int)
	y, both := b.(*big.Int)
	if !ok || !both {
		return m.derive(op, m.integers(op, concrete(a).(*big.Int), concrete(b).(*big.Int)), a, b)
	}
	switch op {
	case ir.Lt:
		return x.Cmp(y) < 0
	case ir.Le:
		return x.Cmp(y) <= 0
	}
	i, ok := half(x)
	j, both := half(y)
	if !ok || !both {
		return m.large(op, x, y)
	}
	switch op {
	case ir.Add:
		return small(i + j)
	case ir.Sub:
		return small(i - j)
	case ir.Mul:
		return small(i * j)
	}
	q, r := i/j, i%j
	if r != 0 && (r < 0) != (j < 0) {
		q, r = q-1, r+j
	}
	if op == ir.Mod {
		return small(r)
	}
	return small(q)
}

func (m *machine) large(op ir.Op, x, y *big.Int) *big.Int {
	switch op {
	case ir.Add:
		return m.fit(new(big.Int).Add(x, y))
	case ir.Sub:
		return m.fit(new(big.Int).Sub(x, y))
	}
	m.spend(len(x.Bits()) * len(y.Bits()) / 32)
	if op == ir.Mul {
		return m.fit(new(big.Int).Mul(x, y))
	}
	q, r := new(big.Int).QuoRem(x, y, new(big.Int))
	if r.Sign() != 0 && r.Sign() != y.Sign() {
		q.Sub(q, small(1))
		r.Add(r, y)
	}
	if op == ir.Mod {
		return r
	}
	return m.fit(q)
}

// fit accounts for a new integer.
func (m *machine) fit(n *big.Int) *big.Int {
	if n.BitLen() > m.Size {
		giveUp("an integer is too large")
	}
	m.spend(1 + len(n.Bits())/6)
	return n
}
