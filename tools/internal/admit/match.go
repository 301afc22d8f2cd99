package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// matcher is a lowered pattern: a test that changes nothing, and the assignments to make once all of it has held.
type matcher struct {
	test  *ir.Node
	binds []func() *ir.Node
}

func (l *lowerer) match(s *syntax.Match) *ir.Node {
	var subject *local
	if name, ok := s.Subject.(*syntax.Name); ok { // testing the name itself narrows it
		subject = l.scope.lookup(name.ID)
		for _, c := range s.Cases {
			closure.Stores(&syntax.MatchCase{Pattern: c.Pattern, Guard: c.Guard}, func(bound string, _ syntax.Node) {
				if bound == name.ID {
					subject = nil
				}
			})
		}
	}
	start := l.expr(s.Subject)
	if subject == nil || start.Op == ir.Block {
		if l.subjects[s] == nil {
			l.subjects[s] = &local{stores: 1}
		}
		subject = l.subjects[s]
		start = l.assign(subject, s.Span, start, nil)
	}
	if l.env == nil {
		return start
	}
	return then([]*ir.Node{start}, l.cases(subject, s.Cases))
}

func (l *lowerer) cases(subject *local, cases []*syntax.MatchCase) *ir.Node {
	if len(cases) == 0 {
		return ir.NewNone()
	}
	c := cases[0]
	l.span = spanOf(c.Pattern)
	closure.Stores(c.Pattern, func(name string, _ syntax.Node) {
		if countReads(c.Pattern, name) > 0 {
			panic(l.refusal("unsupported-pattern", "use another name", "this pattern both reads and binds `%s`", name))
		}
	})
	m := l.pattern(c.Pattern, l.read(subject))
	if !l.readsOnly(m.test) {
		panic(l.refusal("unsupported-pattern", "use if statements", "this pattern changes its subject"))
	}
	cond, no := m.test, l.narrow(l.env, m.test, false)
	binds, yes := l.under(l.narrow(l.env, cond, true), func() *ir.Node { return l.bindMatch(m) })
	if c.Guard != nil && yes != nil {
		guard, holds, fails := l.test(c.Guard)
		cond, binds, yes, no = and(cond, then([]*ir.Node{binds}, guard)), ir.NewNone(), holds, l.merge(no, fails)
	}
	body, yes := l.under(yes, func() *ir.Node { return l.sequence([]*ir.Node{binds, l.block(c.Body)}) })
	rest, no := l.under(no, func() *ir.Node { return l.cases(subject, cases[1:]) })
	l.env = l.merge(yes, no)
	return branches(cond, body, rest)
}

func (l *lowerer) bindMatch(m matcher) *ir.Node {
	stmts := make([]*ir.Node, len(m.binds))
	for i, bind := range m.binds {
		stmts[i] = bind()
	}
	return l.sequence(stmts)
}

func (m matcher) and(next matcher) matcher {
	return matcher{and(m.test, next.test), slices.Concat(m.binds, next.binds)}
}

// either matches the first of the alternatives that does.
func (l *lowerer) either(alternatives []matcher) matcher {
	alternatives = slices.DeleteFunc(alternatives, func(m matcher) bool { return isBool(m.test, false) })
	if len(alternatives) == 0 {
		return matcher{test: ir.NewBool(false)}
	}
	first, rest := alternatives[0], l.either(alternatives[1:])
	out := matcher{test: or(first.test, rest.test), binds: first.binds}
	if len(alternatives) > 1 && len(first.binds) > 0 {
		out.binds = []func() *ir.Node{func() *ir.Node {
			before := l.env
			a, afterA := l.under(before, func() *ir.Node { return l.bindMatch(first) })
			b, afterB := l.under(before, func() *ir.Node { return l.bindMatch(rest) })
			l.env = l.merge(afterA, afterB)
			return branches(first.test, a, b)
		}}
	}
	return out
}

// byMember matches value, for each of its types in among, as each says.
func (l *lowerer) byMember(value *ir.Node, among *ir.Type, each func(*ir.Node) matcher) matcher {
	var alternatives []matcher
	for _, m := range among.Members() {
		inner := each(value.As(m))
		if !isBool(inner.test, false) {
			alternatives = append(alternatives, matcher{test: is(value, m)}.and(inner))
		}
	}
	return l.either(alternatives)
}

func (l *lowerer) capture(name string, at syntax.Span, value *ir.Node) matcher {
	m := matcher{test: ir.NewBool(true)}
	if name != "" {
		m.binds = append(m.binds, func() *ir.Node {
			n := l.assign(l.target(name), at, value, nil)
			delete(l.origins, n.Var) // one capture is lowered for each class of the subject, and each may give another constant
			return n
		})
	}
	return m
}

// pattern lowers p on value, which may be evaluated any number of times.
func (l *lowerer) pattern(p syntax.Pattern, value *ir.Node) matcher {
	if value.Type == ir.Never {
		return matcher{test: ir.NewBool(false)}
	}
	if isUnseen(value.Type) && looksInto(p) {
		panic(l.unseenUse(nil))
	}
	switch p := p.(type) {
	case *syntax.MatchValue:
		return matcher{test: l.truth(l.compare(syntax.Eq, value, l.expr(p.Value)))}
	case *syntax.MatchSingleton:
		return matcher{test: l.compare(syntax.Is, value, scalar(p.Value))}
	case *syntax.MatchAs:
		if p.Pattern == nil {
			return l.capture(p.Name, p.Span, value)
		}
		return l.byMember(value, value.Type, func(value *ir.Node) matcher { return l.pattern(p.Pattern, value).and(l.capture(p.Name, p.Span, value)) })
	case *syntax.MatchOr:
		alternatives := make([]matcher, len(p.Patterns))
		for i, alternative := range p.Patterns {
			alternatives[i] = l.pattern(alternative, value)
		}
		return l.either(alternatives)
	case *syntax.MatchSequence:
		l.checkBuiltinSubject(value.Type)
		return l.byMember(value, value.Type, func(value *ir.Node) matcher { return l.sequencePattern(p, value) })
	case *syntax.MatchMapping:
		l.checkBuiltinSubject(value.Type)
		dicts := filter(value.Type, func(t *ir.Type) bool { return t.Kind == ir.KDict })
		return l.byMember(value, dicts, func(value *ir.Node) matcher { return l.mappingPattern(p, value) })
	case *syntax.MatchClass:
		if _, ok := l.static(p.Cls).(*constant); ok {
			panic(l.refusal("unsupported-pattern", "write one pattern for each class, joined by |", "`%s` is not one class", syntax.Unparse(p.Cls)))
		}
		return l.byMember(value, l.instancesOf(p.Cls, value.Type, false), func(value *ir.Node) matcher { return l.classPattern(p, value) })
	}
	panic(l.refusal("unsupported-pattern", "", "this pattern is not modelled"))
}

// looksInto reports whether p itself asks more of its subject than whether it is None.
func looksInto(p syntax.Pattern) bool {
	switch p := p.(type) {
	case *syntax.MatchAs, *syntax.MatchOr:
		return false
	case *syntax.MatchSingleton:
		return p.Value != nil
	}
	return true
}

// checkBuiltinSubject refuses a sequence or mapping pattern that would run the methods of its subject.
func (l *lowerer) checkBuiltinSubject(t *ir.Type) {
	l.checkParticular(t)
	for _, m := range t.Members() {

		if l.isCollection(l.s.classes[m]) {
			panic(l.refusal("unsupported-pattern", "match on a list or dict of its items", "`%s` may be a Sequence or Mapping, whose methods this pattern would call", m))
		}
	}
}

func (l *lowerer) sequencePattern(p *syntax.MatchSequence, value *ir.Node) matcher {
	count := len(p.Patterns)
	star := slices.IndexFunc(p.Patterns, func(p syntax.Pattern) bool { _, ok := p.(*syntax.MatchStar); return ok })
	m := matcher{test: ir.NewBool(false)}
	var parts []*ir.Node
	switch t := value.Type; {
	case t.Kind == ir.KList || t.Kind == ir.KVarTuple:
		m.test, parts = hasLength(value, count, star), listParts(value, count, star)
	case isTuple(t) && (len(t.Args) == count || star >= 0 && len(t.Args) >= count-1):
		m.test, parts = ir.NewBool(true), l.starParts(fields(value), count, star)
	default:
		return m
	}
	for i, part := range parts {
		if i == star {
			m = m.and(l.capture(p.Patterns[i].(*syntax.MatchStar).Name, spanOf(p.Patterns[i]), part))
		} else {
			m = m.and(l.pattern(p.Patterns[i], part))
		}
	}
	return m
}

func (l *lowerer) mappingPattern(p *syntax.MatchMapping, dict *ir.Node) matcher {
	m, rest := matcher{test: ir.NewBool(true)}, dict
	for i, e := range p.Keys {
		key := l.expr(e)
		if _, literal := e.(*syntax.Attribute); literal && len(p.Keys) > 1 || !key.Type.Widens(dict.Type.Elem()) || dict.Type.Decl.Name != "" || !l.plain(dict.Type.Elem()) {
			panic(l.refusal("unsupported-pattern", "use literal keys of the dictionary's key type", "this mapping pattern is not modelled on %s", dict.Type))
		}
		key = as(key, dict.Type.Elem())
		m = m.and(matcher{test: ir.New(ir.Has, ir.Bool, dict, key)}).and(l.pattern(p.Patterns[i], ir.New(ir.Lookup, dict.Type.Args[1], dict, key)))
		rest = ir.New(ir.Remove, dict.Type, rest, key)
	}
	return m.and(l.capture(p.Rest, p.Span, ir.New(ir.Copy, ir.DictOf(dict.Type.Args[0], dict.Type.Args[1]), rest)))
}

func (l *lowerer) classPattern(p *syntax.MatchClass, value *ir.Node) matcher {
	m := matcher{test: ir.NewBool(true)}
	names := p.KwdAttrs
	if c := l.classOf(p.Cls); c != nil && len(p.Patterns) > 0 {
		positional := l.matchArgs(c)
		if len(p.Patterns) > len(positional) || repeats(slices.Concat(positional[:len(p.Patterns)], names)) {
			panic(l.refusal("unsupported-pattern", "name the attributes", "`%s` does not take these positional patterns", c.name))
		}
		names = slices.Concat(positional[:len(p.Patterns)], names)
	} else if len(p.Patterns) > 0 {
		if !slices.Contains([]string{"bool", "bytearray", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"}, l.external(p.Cls)) ||
			len(p.Patterns) > 1 || len(names) > 0 || isObject(value.Type) {
			panic(l.refusal("unsupported-pattern", "use `as`", "this class pattern is not modelled"))
		}
		return l.pattern(p.Patterns[0], value)
	}
	for i, sub := range slices.Concat(p.Patterns, p.KwdPatterns) {
		part := l.attribute(value, names[i])
		if !total(part) && !part.IsPlace() || l.mangle(names[i]) != names[i] { // a pattern's names are not mangled
			panic(l.refusal("unsupported-pattern", "test it in a guard", "`%s` is not a plain attribute", names[i]))
		}
		m = m.and(l.pattern(sub, part))
	}
	return m
}

func repeats(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

// matchArgs returns the attributes that positional patterns stand for.
func (l *lowerer) matchArgs(c *class) (names []string) {
	if g := l.inherited(c, "__match_args__"); g != nil {
		l.needs.need(g)
		if tuple, ok := g.soleValue().(*syntax.Tuple); ok && g.owner == c && g.Unstable == "" {
			names, _ = closure.Strings(tuple)
		}
		return names
	}
	if l.recordType(c); c.kind == tupleClass || c.options["match_args"] {
		for _, a := range c.attributes {
			if !a.keywordOnly && !a.hidden["init"] {
				names = append(names, a.name)
			}
		}
	}
	return names
}
