package witness

import (
	"math/big"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/regex"
)

// maxLiterals bounds each pool, so that a large table does not drown the rest.
const maxLiterals = 96

// literals are the constants of a program, by type, and of the parts of each.
type literals struct {
	values   map[*ir.Type][]ir.Value
	codes    []rune // the characters of its strings
	patterns []*regex.Pattern
}

// collectLiterals reads funcs and their callees. The prelude's constants are
// the same for every program, and the sampler's own tables stand for them.
func collectLiterals(python ir.Python, funcs []*ir.Func) *literals {
	l := &literals{values: map[*ir.Type][]ir.Value{}}
	funcs = slices.Clone(funcs)
	for i := 0; i < len(funcs); i++ {
		funcs[i].Walk(func(n *ir.Node) bool {
			if n.Op == ir.Const {
				l.add(n.Type, n.Value)
			} else if n.Op == ir.Contains || n.Op == ir.Eq {
				l.addCode(n)
			} else if n.Op == ir.Call && n.Func.Origin != ir.Prelude && !slices.Contains(funcs, n.Func) {
				funcs = append(funcs, n.Func)
			} else if n.Op == ir.Call && n.Func.Module == "re" {
				l.addPatterns(python, n.Func)
			}
			return true
		})
	}
	return l
}

// addCode finds the character in a test such as `"_" in s`, which is lowered to its code.
func (l *literals) addCode(test *ir.Node) {
	ofText := func(n *ir.Node) bool { return isText(n.Type) || len(n.Args) == 2 && isText(n.Args[0].Type) }
	for i, a := range test.Args {
		if code, ok := a.Value.(*big.Int); ok && a.Type == ir.Int && ofText(test.Args[1-i]) && code.Sign() >= 0 && code.BitLen() <= 21 {
			l.add(ir.Str, ir.Seq{big.NewInt(min(code.Int64(), maxCode(ir.Str)))})
		}
	}
}

// addPatterns finds the patterns that a function of module re matches with.
func (l *literals) addPatterns(python ir.Python, f *ir.Func) {
	for _, g := range ir.Closure(f) {
		g.Body.Walk(func(n *ir.Node) bool {
			if n.Op == ir.Native && strings.HasPrefix(n.Name, "re.") && n.Args[0].Op == ir.Const {
				flags := regex.Flags(n.Args[1].Value.(*big.Int).Int64())
				if p, err := regex.Compile(n.Args[0].Value.(ir.Seq).Runes(), flags, python.Minor); err == nil && !slices.Contains(l.patterns, p) {
					l.patterns = append(l.patterns, p)
				}
			}
			return true
		})
	}
}

func (l *literals) add(t *ir.Type, v ir.Value) {
	if t == ir.ByteArray {
		t = ir.Bytes
	}
	pool := l.values[t]
	if t == ir.None || t == ir.Bool || len(pool) >= maxLiterals || slices.ContainsFunc(pool, func(w ir.Value) bool { return ir.Identical(v, w) }) {
		return
	}
	if t.Kind != ir.KUnion && !t.Contains(func(u *ir.Type) bool { return !passable(u) }) {
		l.values[t] = append(pool, v)
	}
	switch v := v.(type) {
	case ir.Variant:
		l.add(v.Type, v.Value)
	case ir.Map:
		for i := range v.Keys[:min(len(v.Keys), maxLiterals)] {
			l.add(t.Args[0], v.Keys[i])
			l.add(t.Args[1], v.Values[i])
		}
	case ir.Seq:
		for i, e := range v[:min(len(v), maxLiterals)] {
			if !isText(t) {
				l.add(part(t, i), e)
			} else if c := rune(e.(*big.Int).Int64()); !slices.Contains(l.codes, c) {
				l.codes = append(l.codes, c)
			}
		}
		if t.IsSeq() && len(v) > 2 {
			l.add(ir.Int, big.NewInt(int64(len(v))))
		}
	}
}
