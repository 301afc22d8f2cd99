package syntax

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
)

// checkPattern checks the pattern of a case, which may match everything only if it is last.
func checkPattern(p Pattern, last bool) { bindings{}.pattern(p, last) }

// bindings holds the names that a pattern binds.
type bindings map[string]bool

func (b bindings) bind(n Node, name string) {
	if name == "" {
		return
	}
	if bindable(n, name); b[name] {
		reject(n, "multiple assignments to name '%s' in pattern", name)
	}
	b[name] = true
}

func (b bindings) each(patterns []Pattern) {
	for _, p := range patterns {
		b.pattern(p, true)
	}
}

func (b bindings) pattern(p Pattern, last bool) {
	switch p := p.(type) {
	case *MatchAs:
		if p.Pattern != nil {
			b.pattern(p.Pattern, last)
		} else if !last {
			reject(p, "'%s' matches everything, and makes the remaining patterns unreachable", Unparse(p))
		}
		b.bind(p, p.Name)
	case *MatchStar:
		b.bind(p, p.Name)
	case *MatchSequence:
		starred := false
		for _, item := range p.Patterns {
			if _, ok := item.(*MatchStar); ok {
				if starred {
					reject(item, "multiple starred names in sequence pattern")
				}
				starred = true
			}
		}
		b.each(p.Patterns)
	case *MatchMapping:
		var keys nameSet
		for _, key := range p.Keys {
			if value, literal := literalKey(key); literal && !keys.add(value) {
				reject(key, "mapping pattern checks duplicate key")
			}
		}
		b.each(p.Patterns)
		b.bind(p, p.Rest)
	case *MatchClass:
		var attrs nameSet
		for i, attr := range p.KwdAttrs {
			if bindable(p.KwdPatterns[i], attr); !attrs.add(attr) {
				reject(p.KwdPatterns[i], "attribute name repeated in class pattern: %s", attr)
			}
		}
		b.each(p.Patterns)
		b.each(p.KwdPatterns)
	case *MatchOr:
		var first bindings
		for i, choice := range p.Patterns {
			names := bindings{}
			if names.pattern(choice, last && i+1 == len(p.Patterns)); i == 0 {
				first = names
			} else if !maps.Equal(first, names) {
				reject(choice, "alternative patterns bind different names")
			}
		}
		for _, name := range slices.Sorted(maps.Keys(first)) {
			b.bind(p, name)
		}
	}
}

// literalKey returns a text that two literals share if they are equal in Python.
func literalKey(e Expr) (key string, literal bool) {
	if c, ok := e.(*Constant); ok {
		switch c.Value.(type) {
		case nil, []rune, []byte:
			return Unparse(c), true
		}
	}
	re, im := numberOf(e)
	if re == nil {
		return "", false
	}
	exact := func(f *big.Float) string { return when(f.Sign() != 0, f.Text('p', 0)) }
	return fmt.Sprint(exact(re), ",", exact(im)), true
}

// numberOf returns the parts of a numeric literal of a pattern, or nil.
func numberOf(e Expr) (re, im *big.Float) {
	switch e := e.(type) {
	case *UnaryOp:
		re, im = numberOf(e.Operand)
		return re.Neg(re), im.Neg(im)
	case *BinOp:
		re, _ = numberOf(e.Left)
		if _, im = numberOf(e.Right); e.Op == Sub {
			im.Neg(im)
		}
	case *Constant:
		re, im = new(big.Float), new(big.Float)
		switch v := e.Value.(type) {
		case bool:
			if v {
				re.SetInt64(1)
			}
		case *big.Int:
			re.SetInt(v)
		case float64:
			re.SetFloat64(v)
		case complex128:
			im.SetFloat64(imag(v))
		}
	}
	return re, im
}
