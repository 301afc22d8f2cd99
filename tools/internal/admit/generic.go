package admit

import (
	"cmp"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// A generic function is proved at a sample, int, so that its counterexamples can
// be run. That proof holds at other types only if the function does nothing with
// such a value but hold it and compare it for equality: any values can then be
// numbered, and the run on the numbers is the same run. To see whether that is so,
// a second session admits the function at a type that supports nothing else.
//
// None is the one value that can be told apart without looking into it. If the
// function can tell, the sample is int | None.

// anyType returns what a type variable stands for in a session that abstracts.
func anyType() *ir.Type {
	return ir.RecordOf(ir.Decl{Module: "typing", Name: "TypeVar", Flavor: ir.Internal, Names: []string{"identity"}}, ir.Int)
}

func holdsAny(t *ir.Type) bool {
	variable := anyType()
	return t.Contains(func(m *ir.Type) bool { return m == variable })
}

func (l *lowerer) isAny(t *ir.Type) bool { return l.s.abstracts && t == anyType() }

// checkParticular refuses an operation that depends on what its operands are, if one is of a type variable.
func (l *lowerer) checkParticular(types ...*ir.Type) {
	if l.s.abstracts && has(ir.UnionOf(types...), anyType()) {
		panic(l.refusal("unsupported-type-variable", "", "this depends on its type"))
	}
}

// generalise returns the instance whose proof covers every type that the variables of in can stand for, and what that proof supposes.
func (l *lowerer) generalise(in *instance, def *syntax.FunctionDef, classes []*syntax.ClassDef) (*instance, []string) {
	if len(l.s.samples) == 0 || in.f.Origin == ir.Assumed {
		return in, nil
	}
	abstract, given := l.abstractInstance(def, classes)
	if abstract == nil {
		return in, nil
	}
	refuse := func(at ir.Pos, message string) {
		panic(&diag.Diagnostic{Code: "unsupported-type-variable", Pos: at, Message: message, Hint: "give the variable a bound, or annotate with the types themselves"})
	}
	if why := cmp.Or(abstract.fault, l.s.twin.extraGap(abstract.f, in.f)); why != nil {
		refuse(why.Pos, "a value of a type variable can only be held and compared for equality: "+why.Message)
	}
	compared, optional, inClass := uses(abstract.f)
	for _, t := range given {
		if compared && !l.s.twin.lowerer(l.unit, l.span, &needs{}).plainKey(t) || optional && has(t, ir.None) {
			refuse(*in.f.Pos, "comparing values of a type variable is not modelled where it stands for "+t.String())
		}
	}
	for _, group := range in.f.Aliasings() { // a list of the sample cannot be a list[str], but a list[T] can
		for i, j := range group {
			p, q := abstract.f.Params[i].Var, abstract.f.Params[j].Var
			if in.f.Params[i].Var.Type != in.f.Params[j].Var.Type && (holdsAny(p.Type) || holdsAny(q.Type)) {
				panic(l.refusal("unsupported-alias", "add `requires "+q.Name+" is not "+p.Name+"`", "`%s` and `%s` may be one object, of two types", q.Name, p.Name))
			}
		}
	}
	supposed := "a type variable stands for any type"
	if compared {
		supposed += " whose values can be hashed, do not change, and equal themselves, as a NaN does not"
	}
	if optional && inClass { // a class has one layout
		supposed += ", but never for None"
	} else if optional {
		typeArgs := bindings{}
		for name, t := range abstract.typeArgs {
			if t == anyType() {
				typeArgs[name] = ir.UnionOf(ir.Int, ir.None)
			}
		}
		in = l.s.instantiate(in.fn, l.s.requestAt(in.fn, typeArgs))
		l.s.settle(in.f)
	}
	return in, []string{supposed}
}

// abstractInstance lowers a def with its type variables at [anyType], and returns the type arguments that
// its annotations give to classes. It returns nil if no argument can hold other values than the sample's.
func (l *lowerer) abstractInstance(def *syntax.FunctionDef, classes []*syntax.ClassDef) (*instance, []*ir.Type) {
	if l.s.twin == nil {
		l.s.twin = New(l.s.files, l.s.python, l.s.options)
		l.s.twin.abstracts = true
	}
	s := l.s.twin
	u := s.module(l.unit.module.Name).units()[slices.Index(l.unit.module.units(), l.unit)]
	v := &variation{lowerer: s.lowerer(u, l.span, &needs{})}
	fn := v.defined(def, classes)
	r := s.declaredRequest(fn)
	for i, p := range fn.explicit() {
		if i == 0 && fn.takesSelf() {
			v.value(nil, r.types[i], false)
		} else {
			v.value(p.shape, r.types[i], false)
		}
	}
	if !v.found {
		return nil, nil
	}
	in := s.instantiate(fn, r)
	s.settle(in.f)
	return in, v.given
}

// variation looks for the parts of arguments that are of a type variable, and are not declared to be int.
type variation struct {
	*lowerer
	found bool
	given []*ir.Type
}

// value looks in a t that is declared as sh, which may be nil. If atInt, its own variables are int.
func (v *variation) value(sh *shape, t *ir.Type, atInt bool) {
	switch c := v.s.classes[t]; {
	case !t.Contains(v.isAny):
	case sh != nil:
		sh.any(func(part *shape) bool {
			if bound := (bindings{}); part.form == variableForm && !atInt {
				v.sample(part, bound)
				v.found = v.found || v.isAny(bound[part.name])
			} else if part.form == classForm {
				for _, m := range v.held(part, nil).Members() {
					v.object(v.s.classes[m], part, atInt)
				}
			}
			return false
		})
	case c != nil:
		v.object(c, nil, false)
	default:
		v.found = v.found || v.isAny(t) && !atInt
		for _, part := range t.Args {
			v.value(nil, part, atInt)
		}
	}
}

// object looks in an instance of c, which may be nil, that is declared as sh, which may be too.
func (v *variation) object(c *class, sh *shape, atInt bool) {
	if c == nil {
		return
	}
	pinned := map[*class]bool{}
	if sh != nil {
		pinned[sh.class] = v.allInt(sh, atInt)
	}
	for _, k := range c.lineage() {
		in := v.s.lowerer(k.unit, k.def, &needs{})
		in.class, in.scope = k.global.owner, k.scope
		for _, e := range k.def.Bases {
			if base := in.shape(e); base.class != nil && v.allInt(base, pinned[k]) {
				pinned[base.class] = true
			}
		}
	}
	for _, a := range c.attributes {
		v.value(a.shape, a.typ, pinned[a.owner])
	}
}

// allInt notes the type arguments of a class, and reports whether each is int. If atInt, a variable is.
func (v *variation) allInt(sh *shape, atInt bool) bool {
	all := len(sh.typeArgs) > 0
	for _, a := range sh.typeArgs {
		all = all && (a.form == exactForm && a.typ == ir.Int || a.form == variableForm && atInt)
		bound := bindings{}
		if v.sample(a, bound); a.form != unknownForm {
			add(&v.given, v.held(a, bound))
		}
	}
	return all
}

// extraGap returns a place that the model of abstract does not describe, though that of sample does, or nil.
func (s *Session) extraGap(abstract, sample *ir.Func) (why *diag.Diagnostic) {
	type gap struct {
		in, code string
		at       ir.Pos
	}
	each := func(root *ir.Func, visit func(gap, *diag.Diagnostic)) {
		for _, f := range ir.Closure(root) {
			if in := s.instances[f]; f.Origin == ir.Assumed && in != nil {
				visit(gap{in: f.Module + ":" + f.Name}, in.note)
			} else if f.Origin == ir.Assumed {
				visit(gap{in: f.Module + ":" + f.Name}, nil)
			}
			f.Walk(func(n *ir.Node) bool {
				if n.Op == ir.Stuck && n.Name != "internal" {
					at := *cmp.Or(n.Pos, f.Pos)
					visit(gap{f.Module + ":" + f.Name, n.Name, at}, &diag.Diagnostic{Pos: at, Message: n.Value.(string)})
				}
				return true
			})
		}
	}
	known := map[gap]bool{}
	each(sample, func(g gap, _ *diag.Diagnostic) { known[g] = true })
	each(abstract, func(g gap, d *diag.Diagnostic) {
		if !known[g] {
			why = cmp.Or(why, d)
		}
	})
	return why
}

// uses reports whether f compares values of [anyType], whether it can tell one from None, and whether a class holds one.
func uses(f *ir.Func) (compared, optional, inClass bool) {
	variable := anyType()

	note := func(t *ir.Type) bool {
		optional = optional || has(t, variable) && has(t, ir.None)
		inClass = inClass || t.Kind == ir.KRecord && slices.ContainsFunc(t.Args, holdsAny)
		return false
	}
	for _, g := range ir.Closure(f) {
		for _, p := range g.Params {
			p.Var.Type.Contains(note)
		}
		g.Walk(func(n *ir.Node) bool {
			switch n.Type.Contains(note); n.Op {
			case ir.Eq, ir.Contains:
				compared = compared || holdsAny(n.Args[0].Type)
			case ir.Has, ir.Lookup, ir.Put, ir.Remove:
				compared = compared || holdsAny(n.Args[1].Type)
			}
			return true
		})
	}
	return compared, optional, inClass
}
