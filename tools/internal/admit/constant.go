package admit

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// constant is a name that a module or class body assigns once. It is evaluated
// only if code reads it, since it may instead be a type alias.
type constant struct {
	*global
	value *ir.Node
	why   *diag.Diagnostic
	doing bool

	receiver  *constant     // if it is a bound method
	builders  []syntax.Stmt // see table.go
	changedBy map[*module]*diag.Diagnostic
}

// typeVar is a type variable, with the annotations that limit it.
type typeVar struct {
	name   string
	unit   *unit
	limits []syntax.Expr // its constraints, or else its bound
	bound  bool
}

// newType is the result of typing.NewType.
type newType struct {
	unit *unit
	base syntax.Expr
}

// logger is the result of logging.getLogger.
type logger struct{}

// soleValue returns what g is assigned, unless that is unpacked or shared with another name.
func (g *global) soleValue() syntax.Expr {
	if s, ok := g.Stmt.(*syntax.Assign); ok && (len(s.Targets) > 1 || closure.Dotted(s.Targets[0]) == "") {
		return nil
	}
	if _, ok := g.Stmt.(*syntax.TypeAlias); ok { // at run time it is a wrapper, not the type
		return nil
	}
	return closure.AssignedValue(g.Stmt)
}

// aliasedType is soleValue for annotations, which see through a `type` statement.
func (g *global) aliasedType() syntax.Expr {
	if s, ok := g.Stmt.(*syntax.TypeAlias); ok {
		return s.Value
	}
	return g.soleValue()
}

// inStatement returns a lowerer for the statement that binds g.
func (s *Session) inStatement(g *global) *lowerer {
	l := s.lowerer(g.unit, g.Stmt, &g.needs)
	l.class = g.owner
	return l
}

// defineValue returns the meaning of an assigned name.
func (l *lowerer) defineValue(g *global) entity {
	switch e := g.soleValue().(type) {
	case *syntax.Lambda:
		if g.owner == nil {
			return l.function(g, lambdaDef(g.Name, e))
		}
	case *syntax.Name, *syntax.Attribute:
		meaning := l.static(e)
		l.checkImportOrder(g.Stmt)
		switch meaning := meaning.(type) {
		case *module, *class, *typeVar, *newType, logger:
			return meaning
		case library, *function:
			if g.owner == nil { // in a class, it might be bound as a method
				return meaning
			}
		}
	case *syntax.Call:
		switch name := l.external(e.Func); {
		case name == "typing.TypeVar" && len(e.Args) > 0:
			v := &typeVar{name: g.Name, unit: l.unit, limits: e.Args[1:]}
			for _, k := range e.Keywords {
				if k.Arg == "bound" {
					v.limits, v.bound = []syntax.Expr{k.Value}, true
				}
			}
			return v
		case name == "typing.NewType" && len(e.Args) == 2:
			return &newType{l.unit, e.Args[1]}
		case name == "logging.getLogger":
			return logger{}
		}
	}
	return &constant{global: g}
}

// constantValue returns the value of c, which it computes on first use.
func (l *lowerer) constantValue(c *constant) *ir.Node {
	if c.doing {
		panic(l.refusal("cyclic-definition", "", "`%s` is defined in terms of itself", c.Name))
	}
	if c.value == nil && c.why == nil {
		top := l.s.inStatement(c.global)
		c.doing = true
		c.why = top.guard(func() { c.value = top.compute(c) })
		c.doing = false
	}
	if c.why != nil {
		panic(l.because(c.why, "the constant `"+c.Name+"`"))
	}
	value := *c.value
	return &value
}

// boundReceiver returns the object whose method the constant c is.
func (l *lowerer) boundReceiver(c *constant, method *syntax.Attribute) *ir.Node {
	if c.receiver == nil {
		b := *c.Binding
		b.Stmt = &syntax.Assign{Span: spanOf(c.Stmt), Targets: []syntax.Expr{&syntax.Name{ID: c.Name}}, Value: method.Value}
		c.receiver = &constant{global: &global{Binding: &b, unit: c.unit, owner: c.owner}}
		add(&c.needs.parts, &c.receiver.needs)
	}
	value := l.constantValue(c.receiver)
	if holdsMutable(value.Type) {
		panic(l.refusal("mutated-constant", "call the method on the constant", "`%s` is a method of a mutable object", c.Name))
	}
	return value
}

func (l *lowerer) compute(c *constant) *ir.Node {
	if c.unit.origin == ir.Assumed {
		if e, ok := c.soleValue().(*syntax.Constant); ok && e.Value == (syntax.Ellipsis{}) {
			panic(l.refusal("unsupported-constant", "write its value in the stub", "the stub does not give the value of `%s`", c.Name))
		}
	}
	n := l.expr(closure.AssignedValue(c.Stmt))
	if s, ok := c.Stmt.(*syntax.Assign); ok && c.soleValue() == nil {
		i := slices.IndexFunc(s.Targets, func(t syntax.Expr) (binds bool) {
			closure.Stores(t, func(name string, _ syntax.Node) { binds = binds || name == c.Name })
			return binds
		})
		n = l.bindIn(s.Targets[i], n, func() *ir.Node { return l.read(l.scope.lookup(c.Name)) })
		if holdsMutable(n.Type) {
			panic(l.refusal("unsupported-constant", "assign it in a statement of its own", "`%s` may share a mutable object with another name", c.Name))
		}
	} else if s, ok := c.Stmt.(*syntax.AnnAssign); ok && incomplete(n.Type) {
		if hint := l.hint(s.Annotation); hint != nil && n.Type.Widens(hint) {
			n = as(n, image(n.Type, hint))
		}
	}
	first := c.Stmt // the earliest statement that n runs
	if holdsMutable(n.Type) && c.owner == nil && c.soleValue() != nil && slices.Contains(c.unit.tree.Body, c.Stmt) && c.unit.origin != ir.Prelude {
		if builders := l.s.builders(c, n.Type); builders != nil {
			l.checkImportOrder(c.Stmt)
			c.builders = builders
			n, first = l.build(c), builders[slices.IndexFunc(builders, func(s syntax.Stmt) bool { return s != c.Stmt })]
		}
	}
	value := l.evaluate(n, first)
	if holdsMutable(value.Type) {
		value.Name = c.unit.module.Name + "." + c.Name
		c.value = value
		add(&c.needs.shared, c)
	}
	return value
}

// evaluate returns the value that n has when the statement at is run on import.
func (l *lowerer) evaluate(n *ir.Node, at syntax.Node) *ir.Node {
	l.checkImportOrder(at)
	if n.Op == ir.Const {
		value := *n
		return &value
	}
	l.s.settleCalls(n, l)
	out := eval.Expr(n, eval.Options{Python: l.s.python})
	why := out.Reason
	switch {
	case out.Kind == eval.Raised:
		why = "it raises " + out.Exception.Class.Name
	case out.Kind == eval.Returned && out.Varied:
		why = "it depends on the order of a set"
	case out.Kind == eval.Returned:
		return ir.NewConst(eval.Member(n.Type, out.Value))
	}
	panic(l.refusal("unsupported-constant", "write its value out", "this cannot be computed: %s", why))
}

// checkImportOrder refuses code that runs on import and uses a built-in that the module shadows only later.
func (l *lowerer) checkImportOrder(at syntax.Node) {
	l.needs.walk(map[*needs]bool{}, func(n *needs) {
		for _, c := range n.shared {
			if k := len(c.builders); k > 0 && (c.unit == l.unit && at.Pos().Before(c.builders[k-1].Pos()) || l.mayInterrupt(c.unit)) {
				panic(l.refusal("mutated-constant", "move this below the statements that build it", "`%s` is still being built when this runs", c.Name))
			}
		}
		for _, g := range n.globals {
			if g.owner == nil && closure.IsBuiltin(g.Name) && (g.unit == l.unit && !g.Stmt.End().Before(at.End()) && g.Stmt != at || l.mayInterrupt(g.unit)) {
				panic(l.rebound(g.Name, g.unit, "it is still the built-in when this runs"))
			}
		}
	})
}

// mayInterrupt reports whether this module may be imported while the other one, u, has only partly run.
func (l *lowerer) mayInterrupt(u *unit) bool {
	return u.module != l.unit.module && u.origin == ir.User && l.unit.origin == ir.User && l.s.files.MayLoad(u.module.Name, l.unit.module.Name)
}

// foldSteps bounds the evaluation of a constant expression inside a function.
const foldSteps = 20_000

// constant returns the value of n, if it is known now and evaluating n has no effect.
func (l *lowerer) constant(n *ir.Node) (ir.Value, bool) {
	if n = l.origin(n); n.Op == ir.Const {
		return n.Value, true
	}
	n = n.Rewrite(func(m *ir.Node) *ir.Node {
		if o := l.origin(m); o != m && o.Op == ir.Const {
			return o
		}
		return nil
	})
	own := map[*ir.Var]bool{}
	if n.Any(func(m *ir.Node) bool {
		if m.Op != ir.Load && m.Op != ir.Old && m.Var != nil {
			own[m.Var] = m.Op != ir.Assign || l.owners[m.Var] == nil
		} else if m.Loop != nil {
			own[m.Loop.Counter] = true
		}
		return m.Var != nil && !own[m.Var] || m.Op == ir.Raised || m.Op == ir.Call && m.Func.Origin != ir.Prelude || m.Op == ir.Call && l.s.instances[m.Func].busy
	}) {
		return nil, false
	}
	n.Walk(func(m *ir.Node) bool {
		if m.Op == ir.Const && m.Name != "" && l.inst != nil {
			add(&l.inst.f.Folded, m)
		}
		return true
	})
	out := eval.Expr(n, eval.Options{Python: l.s.python, Steps: foldSteps})
	return out.Value, out.Kind == eval.Returned && !out.Varied
}

// entityValue returns the value of a name whose meaning is known.
func (l *lowerer) entityValue(meaning entity, name string) *ir.Node {
	switch meaning := meaning.(type) {
	case *constant:
		value := l.constantValue(meaning)
		if meaning.owner != nil && l.isDescriptor(value.Type) {
			panic(l.refusal("unsupported-class-hook", "use a property", "`%s` is a descriptor", meaning.Name))
		}
		return value
	case known:
		value := *meaning.value
		return &value
	case *building:
		panic(l.refusal("unsupported-init", "assign every attribute first, and use self in a later statement", "self is used before the object is complete"))
	case *storedIterable:
		panic(l.storedIterator("`" + name + "`"))
	case unusable:
		panic(l.refusal("unsupported-name", "", "`%s` cannot be used here: %s", name, meaning))
	case caught, made:
		panic(l.refusal("unsupported-exception-value", "use it only in `raise`, in a message or in a logging call", "only the class of an exception is modelled"))
	case library:
		if n := l.textConstant(string(meaning)); n != nil {
			return n
		}
		switch meaning {
		case "__name__":
			panic(l.refusal("unsupported-name", "", "`__name__` depends on how the module is run"))
		case "NotImplemented":
			return ir.New(ir.MakeProduct, NotImplemented())
		case "typing.TYPE_CHECKING":
			return ir.NewBool(false)
		case "sys.maxsize":
			return ir.NewInt(1<<63 - 1)
		case "sys.maxunicode":
			return ir.NewInt(0x10FFFF)
		}
		if !closure.IsBuiltin(string(meaning)) {
			panic(l.refusal("unsupported-library", "pass its value as an argument", "`%s` is not modelled as a value", meaning))
		}
	}
	kind := "function"
	if _, ok := meaning.(*function); !ok {
		kind = "class"
	}
	panic(l.refusal("unsupported-"+kind+"-value", "call it directly, or pass it straight to a built-in such as map or sorted", "`%s` is used as a value", cmp.Or(name, "this")))
}
