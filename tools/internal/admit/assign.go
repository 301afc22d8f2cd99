package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// target returns the local that a statement binds.
func (l *lowerer) target(name string) *local {
	x := l.scope.names[name]
	if x == nil {
		panic(l.refusal("unsupported-global", "pass the value in, and return the new one", "`%s` is not a local, so assigning it changes state outside the call", name))
	}
	return x
}

func (l *lowerer) assignment(s *syntax.Assign) *ir.Node {
	if name, ok := s.Targets[0].(*syntax.Name); ok && len(s.Targets) == 1 {
		if n := l.storeIterable(name, s.Value); n != nil {
			return n
		}
		if call, ok := s.Value.(*syntax.Call); ok && l.staticIfAny(call.Func) != nil && l.exceptionClass(call.Func) != nil {
			making, class := l.makeException(call)
			l.set(l.target(name.ID), &binding{static: made{class}})
			return making
		}
		if meaning := l.callable(name.ID, s.Value); meaning != nil {
			l.set(l.target(name.ID), &binding{static: meaning})
			return ir.NewNone()
		}
	}
	_, unpacks := s.Targets[0].(*syntax.Tuple)
	if unpacks && len(s.Targets) == 1 && l.isFused(s.Value) && (!l.isLazy(s.Value) || l.readsOnly(l.listOf(s.Value))) {
		return l.unpackIterator(s.Targets[0], s.Value)
	}
	value := l.anyExpr(s.Value)
	if len(s.Targets) == 1 {
		return l.bind(s.Targets[0], value)
	}
	return l.with1(value, func(value *ir.Node) *ir.Node {
		return l.bindAll(s.Targets, slices.Repeat([]*ir.Node{value}, len(s.Targets)))
	})
}

// unpackIterator lowers `a, b = iterator`. Python stops one item past the targets.
func (l *lowerer) unpackIterator(target, value syntax.Expr) *ir.Node {
	targets, star := elements(target)
	if star >= 0 || quiet(l.listOf(value)) {
		return l.bind(target, l.listOf(value))
	}
	it := l.iterate(value)
	taken := l.with1(lesser(it.count, ir.NewInt(int64(len(targets)+1))), func(count *ir.Node) *ir.Node {
		i := temp(ir.Int)
		var item *ir.Node
		l.within(nil, func() *ir.Node {
			item = it.at(i.Load())
			return nil
		})
		return ir.NewBinder(ir.Build, ir.ListOf(item.Type), i, ir.NewInt(0), count, item)
	})
	return l.bind(target, then(it.setup, taken))
}

// callable returns the function, class or module that e is, or nil if it is a value.
func (l *lowerer) callable(name string, e syntax.Expr) entity {
	if lambda, ok := e.(*syntax.Lambda); ok {
		return l.nestedFunction(lambda, lambdaDef(name, lambda))
	}
	switch meaning := l.staticIfAny(e).(type) {
	case *class, *module:
		return meaning
	case *function:
		if meaning.kind == plainFunction || meaning.kind == staticMethod {
			return meaning
		}
	case library:
		if _, why := l.attempt(func() *ir.Node { return l.entityValue(meaning, name) }); why != nil && (closure.IsBuiltin(string(meaning)) || l.onlyCalled(name)) {
			return meaning
		}
	}
	return nil
}

// staticIfAny is static, but leaves a refusal to whatever lowers e next.
func (l *lowerer) staticIfAny(e syntax.Expr) (meaning entity) {
	_, _ = l.attempt(func() *ir.Node {
		meaning = l.static(e)
		return nil
	})
	return meaning
}

// onlyCalled reports whether the local name is read, and only to be called.
func (l *lowerer) onlyCalled(name string) bool {
	uses := slices.DeleteFunc(closure.Mentions(l.inst.fn.def)[name], func(m *closure.Mention) bool {
		use, ok := m.Node.(*syntax.Name)
		return !ok || use.Ctx != syntax.Load
	})
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(m *closure.Mention) bool {
		call, ok := m.Parent.Node.(*syntax.Call)
		return !ok || call.Func != m.Node
	})
}

func (l *lowerer) annotatedAssignment(s *syntax.AnnAssign) *ir.Node {
	name, isName := s.Target.(*syntax.Name)
	switch {
	case s.Value == nil && (isName || l.underConstruction(s.Target) != nil):
		return ir.NewNone()
	case s.Value == nil:
		panic(l.refusal("unsupported-statement", "remove it", "an annotation of this target, with no value, is not modelled"))
	case !isName || l.isFused(s.Value) || l.callable(name.ID, s.Value) != nil:
		return l.assignment(&syntax.Assign{Targets: []syntax.Expr{s.Target}, Value: s.Value})
	}
	value := l.anyExpr(s.Value)
	hint := l.hint(s.Annotation)
	return l.assign(l.target(name.ID), name.Span, l.asAnnotated(value, hint), hint)
}

// bind returns the statement target = value.
func (l *lowerer) bind(target syntax.Expr, value *ir.Node) *ir.Node {
	if value.Type == ir.Never || l.env == nil {
		l.env = nil
		return value
	}
	if closure.Dotted(target) == "" && isUnseen(value.Type) {
		panic(l.unseenUse(nil))
	}
	switch t := target.(type) {
	case *syntax.Name:
		return l.assign(l.target(t.ID), t.Span, value, nil)
	case *syntax.Attribute:
		if x := l.underConstruction(t); x != nil {
			return l.initialise(x, t.Span, l.mangle(t.Attr), value)
		}
		return l.with1(value, func(value *ir.Node) *ir.Node {
			return l.each(t.Value, func(base *ir.Node) *ir.Node { return l.storeAttribute(base, t.Attr, value) })
		})
	case *syntax.Subscript:
		return l.with1(value, func(value *ir.Node) *ir.Node {
			return l.each(t.Value, func(base *ir.Node) *ir.Node { return l.storeItem(base, t.Slice, value) })
		})
	}
	targets, star := elements(target)
	return l.unpack(value, len(targets), star, func(parts []*ir.Node) *ir.Node { return l.bindAll(targets, parts) })
}

func (l *lowerer) bindAll(targets []syntax.Expr, values []*ir.Node) *ir.Node {
	stmts := make([]*ir.Node, len(targets))
	for i, t := range targets {
		stmts[i] = l.bind(t, values[i])
	}
	return l.sequence(stmts)
}

func (l *lowerer) storeItem(base *ir.Node, index syntax.Expr, value *ir.Node) *ir.Node {
	if l.hasDunder(base.Type, "__setitem__") {
		return l.dunder(base, "__setitem__", l.expr(index), value)
	}
	return l.storeSubscript(base, index, value)
}

// elements returns the targets in a tuple or list target, and which is starred, or -1.
func elements(target syntax.Expr) (targets []syntax.Expr, star int) {
	if t, ok := target.(*syntax.Tuple); ok {
		targets = slices.Clone(t.Elts)
	} else {
		targets = slices.Clone(target.(*syntax.List).Elts)
	}
	star = -1
	for i, t := range targets {
		if s, ok := t.(*syntax.Starred); ok {
			targets[i], star = s.Value, i
		}
	}
	return targets, star
}

// unpack takes value apart into count parts, of which the star-th is a list of the rest, and evaluates body.
func (l *lowerer) unpack(value *ir.Node, count, star int, body func(parts []*ir.Node) *ir.Node) *ir.Node {
	fixed := func(fields []*ir.Node) *ir.Node {
		spare := len(fields) - count
		if star < 0 && spare != 0 || spare < -1 {
			return raise("ValueError")
		}
		return l.with(l.starParts(fields, count, star), body)
	}
	if value.Op == ir.Block && value.Type == value.Args[len(value.Args)-1].Type {
		last := len(value.Args) - 1
		return then(value.Args[:last], l.unpack(value.Args[last], count, star, body))
	}
	if value.Op == ir.MakeProduct && value.Type.Kind == ir.KTuple {
		return l.with(value.Args, fixed)
	}
	return l.split(value, func(value *ir.Node) *ir.Node {
		switch t := value.Type; {
		case t == ir.None || isNumeric(t):
			return raise("TypeError")
		case isTuple(t):
			return l.with(fields(value), fixed)
		}
		return l.with1(l.listOf(l.quote(value)), func(list *ir.Node) *ir.Node { return l.unpackList(list, count, star, body) })
	})
}

// fields returns the fields of an evaluated product.
func fields(product *ir.Node) []*ir.Node {
	parts := make([]*ir.Node, len(product.Type.Args))
	for i := range parts {
		parts[i] = field(product, i)
	}
	return parts
}

// starParts gathers the spare items into a list at index star, if there is one.
func (l *lowerer) starParts(items []*ir.Node, count, star int) []*ir.Node {
	if star < 0 {
		return items
	}
	end := star + len(items) - count + 1
	spare := &syntax.List{Elts: l.synthesize(nil, items[star:end]).Args}
	return slices.Concat(items[:star], []*ir.Node{l.display(spare)}, items[end:])
}

func (l *lowerer) unpackList(list *ir.Node, count, star int, body func(parts []*ir.Node) *ir.Node) *ir.Node {
	fits := hasLength(list, count, star)
	return then([]*ir.Node{when(not(fits), raise("ValueError"))}, l.with(listParts(list, count, star), body))
}

// hasLength returns whether a sequence has count elements, or enough if one part is starred.
func hasLength(seq *ir.Node, count, star int) *ir.Node {
	length := ir.New(ir.Len, ir.Int, seq)
	if star < 0 {
		return ir.New(ir.Eq, ir.Bool, length, ir.NewInt(int64(count)))
	}
	return ir.New(ir.Le, ir.Bool, ir.NewInt(int64(count-1)), length)
}

// listParts returns the parts of a sequence of a fitting length.
func listParts(seq *ir.Node, count, star int) []*ir.Node {
	parts, elem := make([]*ir.Node, count), seq.Type.Elem()
	fromEnd := func(k int) *ir.Node { return ir.New(ir.Sub, ir.Int, ir.New(ir.Len, ir.Int, seq), ir.NewInt(int64(k))) }
	for i := range parts {
		switch index := ir.NewInt(int64(i)); {
		case i == star:
			if parts[i] = ir.New(ir.Slice, seq.Type, seq, index, fromEnd(count-1-i)); seq.Type != ir.ListOf(elem) {
				parts[i] = ir.New(ir.Copy, ir.ListOf(elem), parts[i])
			}
		case star >= 0 && i > star:
			parts[i] = ir.New(ir.Item, elem, seq, fromEnd(count-i))
		default:
			parts[i] = ir.New(ir.Item, elem, seq, index)
		}
	}
	return parts
}

// bindIn evaluates value, binds the names of target to it in a new scope, as a
// comprehension does, and evaluates body there.
func (l *lowerer) bindIn(target syntax.Expr, value *ir.Node, body func() *ir.Node) *ir.Node {
	before := l.env
	defer func() { l.env = before }()
	switch t := target.(type) {
	case *syntax.Name:
		return l.with1(value, func(value *ir.Node) *ir.Node {
			if value.Op == ir.Load && value.Var.Name == "" {
				value.Var.Name, l.inner[value.Var] = t.ID, true
			}
			return l.within(map[string]*binding{t.ID: standIn(value)}, func() *ir.Node {
				l.scope.names[t.ID].quantified = true
				return body()
			})
		})
	case *syntax.Tuple, *syntax.List:
		targets, star := elements(target)
		return l.unpack(value, len(targets), star, func(parts []*ir.Node) *ir.Node { return l.bindAllIn(targets, parts, body) })
	}
	panic(l.refusal("unsupported-target", "use a name", "a comprehension can bind only names"))
}

func (l *lowerer) bindAllIn(targets []syntax.Expr, values []*ir.Node, body func() *ir.Node) *ir.Node {
	if len(targets) == 0 {
		return body()
	}
	return l.bindIn(targets[0], values[0], func() *ir.Node { return l.bindAllIn(targets[1:], values[1:], body) })
}

// augmentedAssignment lowers `target op= value`, which changes a mutable object in place.
func (l *lowerer) augmentedAssignment(s *syntax.AugAssign) *ir.Node {
	apply := func(current *ir.Node, store func(*ir.Node) *ir.Node, storeFails bool) *ir.Node {
		inPlace := func(t *ir.Type) bool {
			return t.Mutable() && !isObject(t) || l.hasDunder(t, "__i"+dunderName(s.Op)+"__")
		}
		if !slices.ContainsFunc(current.Type.Members(), inPlace) {
			return store(l.binary(s.Op, current, l.expr(s.Value)))
		}
		return l.split(current, func(current *ir.Node) *ir.Node {
			switch {
			case !inPlace(current.Type):
				return store(l.binary(s.Op, current, l.expr(s.Value)))
			case isObject(current.Type) || storeFails:
				panic(l.refusal("unsupported-operator", "call a method instead", "%s= on this %s is not modelled", s.Op, current.Type))
			}
			// Storing the object back changes nothing, unless the right side has moved it.
			change := l.containerInPlace(s.Op, current, s.Value)
			if current.IsPlace() && (l.displaces(change, current) || change.Any(func(n *ir.Node) bool { return n.Op == ir.Assign && n.Var == current.Root() })) {
				panic(l.refusal("unsupported-operator", "compute the right side first", "the right side of %s= replaces its target", s.Op))
			}
			return change
		})
	}
	switch t := s.Target.(type) {
	case *syntax.Attribute:
		if l.underConstruction(t) == nil {
			return l.each(t.Value, func(base *ir.Node) *ir.Node {
				store := func(n *ir.Node) *ir.Node {
					return l.with1(n, func(n *ir.Node) *ir.Node { return l.storeAttribute(base, t.Attr, n) })
				}
				return apply(l.attribute(base, t.Attr), store, !base.Type.Mutable() || !slices.Contains(base.Type.Decl.Names, l.mangle(t.Attr)))
			})
		}
	case *syntax.Subscript:
		if _, ok := t.Slice.(*syntax.Slice); ok {
			panic(l.refusal("unsupported-operator", "write `xs[a:b] = xs[a:b] + ...`", "%s= on a slice is not modelled", s.Op))
		}
		return l.each(t.Value, func(base *ir.Node) *ir.Node {
			return l.with1(l.expr(t.Slice), func(index *ir.Node) *ir.Node {
				store := func(n *ir.Node) *ir.Node {
					return l.with1(n, func(n *ir.Node) *ir.Node { return l.storeItem(base, l.quote(index), n) })
				}
				return apply(l.item(base, l.quote(index)), store, !base.Type.Mutable() || isObject(base.Type))
			})
		})
	case *syntax.Name:
		l.target(t.ID)
	}
	return apply(l.expr(s.Target), func(n *ir.Node) *ir.Node { return l.bind(s.Target, n) }, false)
}

func (l *lowerer) deletion(targets []syntax.Expr) *ir.Node {
	var stmts []*ir.Node
	for _, target := range targets {
		stmts = append(stmts, l.at(target, func() *ir.Node {
			switch t := target.(type) {
			case *syntax.Name:
				check := l.expr(t)
				return then([]*ir.Node{check}, l.assign(l.target(t.ID), t.Span, ir.NewConst(ir.Unbound, nil), nil))
			case *syntax.Subscript:
				return l.each(t.Value, func(base *ir.Node) *ir.Node {
					if l.hasDunder(base.Type, "__delitem__") {
						return l.dunder(base, "__delitem__", l.expr(t.Slice))
					}
					return l.deleteSubscript(base, t.Slice)
				})
			case *syntax.Attribute:
				panic(l.refusal("unsupported-attribute", "set it to None", "deleting an attribute is not modelled"))
			}
			inner, _ := elements(target)
			return l.deletion(inner)
		}))
	}
	return l.sequence(stmts)
}
