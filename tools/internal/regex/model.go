package regex

import (
	"fmt"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Model makes the IR functions that stand for a pattern's operations. The body
// of each runs the matcher, and its contract is derived from the pattern's
// structure. No prover checks these contracts: they are part of the translation,
// and this package's tests check them against the matcher.
type Model struct {
	*Pattern
	// InClass returns the formula that says that the code point c is in k.
	InClass func(k Class, c *ir.Node) *ir.Node
}

// Start returns where a group starts, from the spans of a match.
func Start(spans *ir.Node, group int) *ir.Node {
	return &ir.Node{Op: ir.Field, Type: ir.Int, N: 2 * group, Args: []term{spans}}
}

// End returns where a group ends, from the spans of a match.
func End(spans *ir.Node, group int) *ir.Node {
	return &ir.Node{Op: ir.Field, Type: ir.Int, N: 2*group + 1, Args: []term{spans}}
}

// Text returns the type of the pattern's subjects.
func (p *Pattern) Text() *ir.Type {
	if p.Flags&Bytes != 0 {
		return ir.Bytes
	}
	return ir.Str
}

// Spans returns the type that holds the start and end of each group.
func (p *Pattern) Spans() *ir.Type {
	return ir.TupleOf(slices.Repeat([]*ir.Type{ir.Int}, 2*len(p.Groups))...)
}

// function returns a function that applies the native operation re.name to the
// pattern, its flags and the parameters; and the terms for those and the result.
func (m *Model) function(name string, result *ir.Type, params ...*ir.Var) (*ir.Func, []term) {
	f := &ir.Func{
		ID:     fmt.Sprintf("re:%s%x/%d", name, m.Source, m.Flags),
		Module: "re", Name: name, Spelling: "re." + name, Origin: ir.Prelude, Contract: true,
		Result: &ir.Var{Name: "result", Type: result},
	}
	for _, v := range params {
		f.Params = append(f.Params, &ir.Param{Var: v})
	}
	loads := each(params, (*ir.Var).Load)
	pattern := []term{ir.NewConst(ir.Str, ir.StrValue(m.Source)), number(int(m.Flags))}
	f.Body = ir.New(ir.Return, ir.Never, &ir.Node{Op: ir.Native, Type: result, Name: "re." + name, Args: slices.Concat(pattern, loads)})
	return f, append(loads, f.Result.Load())
}

func ensuring(f *ir.Func, facts ...term) *ir.Func {
	for _, t := range facts {
		f.Ensures = append(f.Ensures, &ir.Clause{Expr: t})
	}
	return f
}

func (m *Model) subject() *ir.Var { return &ir.Var{Name: "string", Type: m.Text()} }

// found says that spans describe a match in text.
func (m *Model) found(text, spans term) term {
	lo, hi := Start(spans, 0), End(spans, 0)
	return and(le(number(0), lo), le(hi, length(text)), tiling{m, text, spans}.matches(m.root, lo, hi, true))
}

// occurs implies that a match starts in text before limit, which is at most len(text)+1.
func (m *Model) occurs(text, limit term) term {
	t, root := tiling{Model: m, text: text}, trimmed(m.root, false)
	if edge(root, false, textStart) {
		return and(lt(number(0), limit), t.from(root, number(0), length(text)))
	}
	return exists(number(0), limit, func(lo term) term { return t.from(root, lo, length(text)) })
}

// FindFunc returns the function from a subject to the [Pattern.Spans] of its
// match, all -1 if there is none.
func (m *Model) FindFunc(mode Mode) *ir.Func {
	f, terms := m.function(mode.String(), m.Spans(), m.subject())
	text, spans := terms[0], terms[1]
	zero, size, start := number(0), length(text), Start(spans, 0)
	var placed, possible term
	switch t := (tiling{Model: m, text: text}); mode {
	case Search:
		placed, possible = not(m.occurs(text, start)), m.occurs(text, plus(size, 1))
	case Match:
		placed, possible = eq(start, zero), t.from(m.root, zero, size)
	case FullMatch:
		placed, possible = and(eq(start, zero), eq(End(spans, 0), size)), t.matches(m.root, zero, size, false)
	}
	missing := lt(start, zero)
	return ensuring(f, or(missing, and(m.found(text, spans), placed)), implies(missing, not(possible)))
}

// separator returns the set s if the pattern is s or s+, and whether it is s+.
func (p *Pattern) separator() (s *set, run bool) {
	n := p.root
	for n.kind == capture {
		n = n.parts[0]
	}
	if run = n.kind == repeat && n.min == 1 && n.max == unbounded && !n.lazy; run {
		n = n.parts[0]
	}
	if n.kind != single {
		return nil, false
	}
	return n.set, run
}

// FindAllFunc returns the function from a subject and a limit to the spans that
// [Pattern.FindAll] gives.
func (m *Model) FindAllFunc() *ir.Func {
	f, terms := m.function("finditer", ir.ListOf(m.Spans()), m.subject(), &ir.Var{Name: "count", Type: ir.Int})
	text, limit, all := terms[0], terms[1], terms[2]
	zero, count := number(0), length(all)
	return ensuring(f,
		forall(zero, count, func(k term) term { return m.found(text, item(all, k)) }),
		forall(zero, count, func(k term) term {
			return forall(plus(k, 1), count, func(j term) term { return le(End(item(all, k), 0), Start(item(all, j), 0)) })
		}),
		implies(lt(zero, limit), le(count, limit)),
		le(ir.New(ir.Mul, ir.Int, number(m.root.shortest), count), length(text)),
		implies(and(le(zero, limit), eq(count, zero)), not(m.occurs(text, plus(length(text), 1)))))
}

// every says that body holds of each element of s.
func every(s term, body func(x term) term) term {
	return forall(number(0), length(s), func(i term) term { return body(item(s, i)) })
}

// untouched implies that no match is found in text.
func (m *Model) untouched(text term) term {
	first := shapeOf(m.root, map[*node][]*node{}).first
	return and(ir.NewBool(m.root.shortest > 0), every(text, func(c term) term { return not(m.among(first, c)) }))
}

// GapsFunc returns the function from a subject and a limit to the texts before,
// between and after the matches.
func (m *Model) GapsFunc() *ir.Func {
	f, terms := m.function("split", ir.ListOf(m.Text()), m.subject(), &ir.Var{Name: "count", Type: ir.Int})
	text, limit, gaps := terms[0], terms[1], terms[2]
	zero, one := number(0), number(1)
	characters := func(body func(c term) term) term {
		return every(gaps, func(gap term) term { return every(gap, body) })
	}
	ensuring(f,
		le(one, length(gaps)),
		implies(lt(zero, limit), le(length(gaps), plus(limit, 1))),
		every(gaps, func(gap term) term { return le(length(gap), length(text)) }),
		characters(func(c term) term { return has(text, c) }),
		implies(m.untouched(text), eq(length(gaps), one)),
		implies(eq(length(gaps), one), eq(item(gaps, zero), text)))
	if s, _ := m.separator(); s != nil {
		ensuring(f, implies(eq(limit, zero), characters(func(c term) term { return not(m.member(s, c)) })))
	}
	return f
}

// SubFunc returns the function from a subject, a literal replacement and a
// count to the result of sub.
func (m *Model) SubFunc() *ir.Func {
	f, terms := m.function("sub", m.Text(), m.subject(), &ir.Var{Name: "repl", Type: m.Text()}, &ir.Var{Name: "count", Type: ir.Int})
	text, repl, limit, result := terms[0], terms[1], terms[2], terms[3]
	zero := number(0)
	ensuring(f,
		every(result, func(c term) term { return or(has(repl, c), has(text, c)) }),
		implies(le(length(repl), number(m.root.shortest)), le(length(result), length(text))),
		implies(and(ir.NewBool(m.root.longest < unbounded), le(number(m.root.longest), length(repl))), le(length(text), length(result))),
		implies(and(lt(zero, length(repl)), lt(zero, length(text))), lt(zero, length(result))))
	ensuring(f, implies(m.untouched(text), eq(result, text)))
	s, run := m.separator()
	if s == nil {
		return f
	}
	in := func(c term) term { return m.member(s, c) }
	everywhere := eq(limit, zero)
	oneForOne := and(everywhere, eq(length(repl), number(1)))
	replaced := func(c term) term { return ir.New(ir.Cond, ir.Int, in(c), item(repl, zero), c) }
	pointwise := and(eq(length(result), length(text)), forall(zero, length(text), func(i term) term {
		return eq(item(result, i), replaced(item(text, i)))
	}))
	ensuring(f, implies(everywhere, every(result, func(c term) term { return or(has(repl, c), not(in(c))) })))
	if !run {
		return ensuring(f, implies(oneForOne, pointwise))
	}
	apart := func(s term) term {
		return neighbours(s, zero, length(s), func(a, b term) term { return not(and(in(a), in(b))) })
	}
	ends := func(at func(s term) term) term { return eq(item(result, at(result)), replaced(item(text, at(text)))) }
	return ensuring(f,
		implies(oneForOne, apart(result)),
		implies(and(oneForOne, apart(text)), pointwise),
		implies(and(oneForOne, lt(zero, length(text))), and(
			ends(func(term) term { return zero }),
			ends(func(s term) term { return plus(length(s), -1) }))))
}
