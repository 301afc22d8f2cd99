package admit

// A value whose type is not modelled does not keep a function out, if all that
// the function does is hold it: in a local or an attribute, as an argument or a
// result. It is an unseen object, of which only `is None` can be asked. Any
// other use is refused, so a proof holds whatever the object is.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Unseen returns the type of the objects that admitted code cannot look into. `object()` makes one.
func Unseen() *ir.Type {
	return ir.RecordOf(ir.Decl{Module: "builtins", Name: "object", Flavor: ir.Internal, Names: []string{"identity"}}, ir.Int)
}

// NotImplemented returns the type of Python's constant of that name.
func NotImplemented() *ir.Type {
	return ir.RecordOf(ir.Decl{Module: "builtins", Name: "NotImplemented", Flavor: ir.Internal})
}

// isUnseen reports whether a value of t may itself be an unseen object or NotImplemented.
func isUnseen(t *ir.Type) bool {
	return slices.ContainsFunc(t.Members(), func(m *ir.Type) bool { return m.Decl.Module == "builtins" && m.Decl.Flavor == ir.Internal })
}

// expr lowers e. It may be called again on the same e. A place is lowered as a place.
func (l *lowerer) expr(e syntax.Expr) *ir.Node {
	n := l.anyExpr(e)
	if isUnseen(n.Type) {
		panic(l.unseenUse(e))
	}
	return n
}

// unseenUse returns the refusal of a use of e's value, with the reason why its type is not modelled if that is at hand.
func (l *lowerer) unseenUse(e syntax.Expr) *diag.Diagnostic {
	var cause *diag.Diagnostic
	switch e := e.(type) {
	case *syntax.Name:
		for i := 0; l.inst != nil && i < len(l.inst.fn.params); i++ {
			if p := l.inst.fn.params[i]; p.name == e.ID {
				cause = p.shape.unmodelled()
			}
		}
	case *syntax.Attribute:
		if c, ok := l.dynamicClass(e.Value).(*class); ok {
			for _, a := range c.attributes {
				if a.name == l.mangle(e.Attr) {
					cause = a.unmodelled
				}
			}
		}
	}
	if cause != nil {
		return dependent(cause, *l.unit.pos(e), "the type of `"+closure.Dotted(e)+"`")
	}
	return l.refusal("unsupported-any", "annotate it with the built-in types or classes that it can have",
		"a value whose type is not modelled can only be stored, passed on, returned or compared with None")
}

// unmodelled returns why some part of sh is unknown, or nil.
func (sh *shape) unmodelled() (why *diag.Diagnostic) {
	sh.any(func(part *shape) bool {
		why = part.why
		return why != nil
	})
	return why
}

// held returns the type of a parameter or attribute, in which each alternative that is not modelled is an unseen object.
func (l *lowerer) held(sh *shape, bound bindings) (t *ir.Type) {
	switch {
	case sh.form == unionForm:
		t = ir.Never
		for _, a := range sh.args {
			t = ir.UnionOf(t, l.held(a, bound))
		}
		return t
	case sh.form == unknownForm && sh.why == nil && sh.name == "":
		return l.resolve(sh, bound)
	case sh.form == unknownForm && (sh.why == nil || sh.name == "Any"):
		l.needs.holdsAnything = true
		return ir.UnionOf(Unseen(), ir.None)
	}
	outer := l.frame
	why := catch(func() { t = l.resolve(sh, bound) })
	if l.frame = outer; why == nil {
		return t
	}
	sh.why = why
	if sh.form == classForm && sh.class.protocol {
		if l.needs.holdsAnything = true; sh.class.acceptsNone() {
			return ir.UnionOf(Unseen(), ir.None)
		}
	}
	return Unseen()
}

// acceptsNone reports whether None has every member that the protocol c asks for.
func (c *class) acceptsNone() bool {
	const members = "__bool__ __class__ __doc__ __eq__ __format__ __ge__ __gt__ __hash__ __le__ __lt__ __ne__ __repr__ __slots__ __str__"
	all := true
	for _, k := range c.lineage() {
		for _, s := range k.def.Body {
			closure.Stores(s, func(name string, _ syntax.Node) { all = all && oneOf(members, name) })
		}
		all = all && k.borrowed == nil
	}
	return all
}

// tested returns the classes and scalar types that fn tests its parameter name for.
func (l *lowerer) tested(fn *function, name string) *ir.Type {
	t := ir.Never
	syntax.Walk(fn.def, func(n syntax.Node) {
		call, ok := n.(*syntax.Call)
		if !ok || closure.Dotted(call.Func) != "isinstance" || len(call.Args) != 2 || closure.Dotted(call.Args[0]) != name {
			return
		}
		t = ir.UnionOf(t, l.passing(fn, call.Args[1]))
	})
	return t
}

// passing returns the modelled types whose values pass an isinstance test, in fn, for these classes.
func (l *lowerer) passing(fn *function, classes syntax.Expr) *ir.Type {
	if tuple, ok := classes.(*syntax.Tuple); ok {
		t := ir.Never
		for _, e := range tuple.Elts {
			t = ir.UnionOf(t, l.passing(fn, e))
		}
		return t
	}
	sh := l.shape(classes)
	if of := l.typeOperand(classes); fn.takesSelf() && closure.Dotted(of) == fn.params[0].name {
		sh = l.classShape(fn.class)
	}
	if sh.typ == ir.Int {
		return ir.UnionOf(ir.Int, ir.Bool)
	}
	return without(l.held(sh, nil), Unseen())
}

// unseenTest is a place where an unseen object is taken to be no instance of a class.
type unseenTest struct {
	// own is set if the object is a parameter, whose type holds every instance of the class besides.
	// That makes the answer right for an argument of the declared type, but not for one that a caller has mixed with others.
	own *instance
	why *diag.Diagnostic
}

// checkUnseenTests refuses the entry in if it may test an object that can be anything at all, and get a wrong answer.
func (r *reach) checkUnseenTests(in *instance) *diag.Diagnostic {
	for _, test := range r.unseenTests {
		if r.holdsAnything && (test.own != in || in.recursive) {
			return test.why
		}
	}
	return nil
}

// isInstance returns isinstance(n, classes) for an evaluated n. An unseen
// object is taken to be no instance only if the model has those that are.
func (l *lowerer) isInstance(n *ir.Node, classes syntax.Expr) *ir.Node {
	seen := filter(n.Type, func(m *ir.Type) bool { return !isUnseen(m) })
	if seen != n.Type {
		stored := l.origin(n)
		for stored.Op == ir.Cast {
			stored = stored.Args[0]
		}
		parts := []syntax.Expr{classes}
		if tuple, ok := classes.(*syntax.Tuple); ok {
			parts = tuple.Elts
		}
		modelled := filter(stored.Type, func(m *ir.Type) bool { return !isUnseen(m) })
		if l.s.options.Opaque || slices.ContainsFunc(parts, func(e syntax.Expr) bool {
			name := l.external(e)
			return l.instancesOf(e, modelled, false) == ir.Never || l.classOf(e) == nil && !slices.Contains([]string{"int", "bool", "float", "str", "bytes", "bytearray"}, name)
		}) {
			panic(l.unseenUse(classes))
		}
		l.suppose("an object whose type is not modelled is no instance of " + syntax.Unparse(classes))
		test := &unseenTest{why: l.refusal("unsupported-any", "test the parameter itself, in the function that has the contract",
			"this value may be an object whose type is not modelled, so its class is not known")}
		if stored.Op == ir.Load && l.param(stored.Var) != nil && l.passing(l.inst.fn, classes).Widens(stored.Type) {
			test.own = l.inst
		}
		l.needs.unseenTests = append(l.needs.unseenTests, test)
	}
	return is(n, l.instancesOf(classes, seen, false))
}

// implemented returns the result of an operator's method, given what NotImplemented leads to, which may be nil.
func (l *lowerer) implemented(result, otherwise *ir.Node) *ir.Node {
	if !has(result.Type, NotImplemented()) {
		return result
	}
	return l.split(result, func(n *ir.Node) *ir.Node {
		if n.Type != NotImplemented() {
			return n
		}
		if otherwise == nil {
			panic(l.refusal("unsupported-operator", "call a method by name", "what follows when an operator's method returns NotImplemented is not modelled"))
		}
		return otherwise
	})
}

// doubtful returns what [ir.Func.Doubtful] holds for in.
func (s *Session) doubtful(in *instance) (doubts []ir.Doubt) {
	anything := func(a *shape) bool {
		return !a.doubtful && (a.form == unknownForm && a.why == nil || a.form == variableForm)
	}
	sure := func(sh *shape) bool {
		return slices.ContainsFunc(sh.alternatives(), func(a *shape) bool { return a.typ == ir.None || anything(a) })
	}
	for i, p := range in.fn.explicit() {
		if p.shape.any(func(a *shape) bool { return a.doubtful }) && !sure(p.shape) && (p.value == nil || p.value.Type != ir.None) {
			doubts = append(doubts, ir.Doubt{Name: p.name, Type: ir.None})
		}
		if t := in.f.Params[i].Var.Type; isUnseen(t) && !slices.ContainsFunc(p.shape.alternatives(), anything) {
			if tested := without(t, s.around(in.fn, in.fn.unit).declaredType(p, in.typeArgs)); tested != ir.Never {
				doubts = append(doubts, ir.Doubt{Name: p.name, Type: tested})
			}
		}
		in.f.Params[i].Var.Type.Contains(func(t *ir.Type) bool {
			if c := s.classes[t]; c != nil {
				for _, a := range c.attributes {
					if a.unmodelled != nil && a.unmodelled.Code != "missing-annotation" && (a.shape == nil || !sure(a.shape)) && !a.givenNone && (a.initial == nil || a.initial.Type != ir.None) {
						add(&doubts, ir.Doubt{Name: c.name + "." + a.name, Type: ir.None})
					}
				}
			}
			return false
		})
	}
	return doubts
}
