package vc

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

// length returns that of a sequence or map.
func (g *generator) length(s term) term {
	switch {
	case s.Sort.Kind == logic.MapSort:
		return g.Len(g.keys(s))
	case s.Op == logic.Slice && g.holds(g.Le(s.Args[1], s.Args[2])):
		return g.Sub(s.Args[2], s.Args[1])
	case s.Op == logic.Update:
		return g.length(s.Args[0])
	}
	return g.Len(s)
}

// keys returns those of m, as a display if they are all known.
func (g *generator) keys(m term) term {
	var keys []term
	rest := m
	for ; rest.Op == logic.Put && g.Has(rest.Args[0], rest.Args[1]) == g.False; rest = rest.Args[0] {
		keys = append(keys, rest.Args[1])
	}
	if rest.Op != logic.Empty {
		return g.Keys(m)
	}
	slices.Reverse(keys)
	return g.Seq(g.Keys(m).Sort, keys...)
}

func (g *generator) ensureIndex(n *ir.Node, s, i term) {
	length := g.length(s)
	if g.holds(g.NonNeg(i)) {
		g.ensure(n, g.Lt(i, length))
	} else {
		g.ensure(n, g.InRange(g.Neg(length), i, length))
	}
}

// position returns the valid index i of s as an offset from the start.
func (g *generator) position(s, i term) term {
	return g.Ite(g.decide(g.NonNeg(i)), i, g.Add(i, g.length(s)))
}

func (g *generator) index(n *ir.Node, s, i term) term {
	g.ensureIndex(n, s, i)
	if at := g.position(s, i); at.Op != logic.Ite || at == i || i.Free == 0 {
		return g.item(s, at)
	}
	return g.At(s, i) // which counts from the end too, and can be a trigger
}

// item returns s[i] for 0 <= i < len(s).
func (g *generator) item(s, i term) term {
	switch {
	case s.Op == logic.Slice:
		return g.item(s.Args[0], g.Add(s.Args[1], i))
	case s.Op == logic.Push && i == g.Len(s.Args[0]):
		return s.Args[1]
	case s.Op == logic.Update && i == s.Args[1]:
		return s.Args[2]
	}
	return g.At(s, i)
}

func (g *generator) update(s, i, value term) term {
	i = g.position(s, i)
	if s.Op == logic.Seq && i.IsNum() && g.InRange(g.Small(0), i, g.Len(s)) == g.True {
		elems := slices.Clone(s.Args)
		elems[i.Num.Int64()] = value
		return g.Seq(s.Sort, elems...)
	}
	return g.Raw(logic.Update, s.Sort, s, i, value)
}

// clamp returns the slice bound i on s as an offset from 0 to its length.
func (g *generator) clamp(i, s, omitted term) term {
	length := g.length(s)
	switch {
	case i.Sort != g.Int:
		return omitted
	case g.holds(g.And(g.NonNeg(i), g.Le(i, length))):
		return i
	case g.holds(g.Le(length, i)):
		return length
	case g.holds(g.InRange(g.Neg(length), i, g.Small(0))):
		return g.Add(i, length)
	}
	return g.Raw(logic.Clamp, g.Int, i, length)
}

// table returns the sequence of length max(n, 0) whose element i is elem. The
// same table is always the same term.
func (g *generator) table(sort *logic.Sort, n, i, elem term) term {
	if elem.Op == logic.At && elem.Args[1] == i && elem.Args[0].Free&i.Free == 0 && n == g.Len(elem.Args[0]) {
		return elem.Args[0]
	}
	free := (n.Free | elem.Free) &^ i.Free
	key := [2]term{g.Make(n, i), elem}
	if g.tables[key] == nil {
		g.tables[key] = g.Fresh("table", sort, slices.DeleteFunc(slices.Clone(g.bound), func(v term) bool { return v.Free&free == 0 })...)
	}
	s := g.tables[key]
	if s.Free != 0 || g.once(s) {
		for _, fact := range g.TableFacts(s, n, i, elem) {
			g.emit(truth, fact)
		}
	}
	g.learn(g.Eq(g.Len(s), g.Ite(g.decide(g.NonNeg(n)), n, g.Small(0))))
	return s
}

// shuffle returns an unknown arrangement of s.
func (g *generator) shuffle(s term) term {
	if s.Op == logic.Seq && len(s.Args) < 2 {
		return s
	}
	out := g.fresh("order", s.Sort)
	g.shuffles[out] = s
	for _, fact := range g.ShuffleFacts(out, s, len(g.bound)) {
		g.know(fact)
	}
	return out
}
