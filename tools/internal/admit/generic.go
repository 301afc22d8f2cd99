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
	why := abstract.fault
	if why == nil {
		why = l.s.extraGap(abstract.f, in.f)
	}
	if why != nil {
		refuse(why.Pos, "a value of a type variable can only be held and compared for equality: "+why.Message)
	}
	twin := l.s.twin
	compared, optional, inClass := twin.does(abstract.f, comparesAny), twin.does(abstract.f, anyOrNone), twin.does(abstract.f, anyInClass)
	for _, t := range given {
		if compared && !twin.lowerer(l.unit, l.span, &needs{}).plainKey(t) || optional && has(t, ir.None) {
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

// gap is a place that the model does not describe.
type gap struct {
	at            ir.Pos
	code, message string
}

func (s *Session) gapsOf(f *ir.Func, found func(gap)) {
	if in := s.instances[f]; in != nil && in.note != nil {
		found(gap{*f.Pos, "assumed", in.note.Message})
	}
	f.Walk(func(n *ir.Node) bool {
		if n.Op == ir.Stuck && n.Name != "internal" {
			found(gap{*cmp.Or(n.Pos, f.Pos), n.Name, n.Value.(string)})
		}
		return true
	})
}

// extraGap returns a gap that abstract has, in the twin session, and that sample has not; or nil.
func (s *Session) extraGap(abstract, sample *ir.Func) *diag.Diagnostic {
	known, _ := s.gaps.Of(sample)
	gaps, _ := s.twin.gaps.Of(abstract)
	for _, g := range gaps {
		if !slices.ContainsFunc(known, func(k gap) bool { return k.at == g.at && k.code == g.code }) {
			return &diag.Diagnostic{Pos: g.at, Message: g.message}
		}
	}
	return nil
}

// usesOfAny finds what f itself does with values of [anyType].
func usesOfAny(f *ir.Func, found func(trait)) {
	variable := anyType()
	note := func(t *ir.Type) bool {
		if has(t, variable) && has(t, ir.None) {
			found(anyOrNone)
		} else if t.Kind == ir.KRecord && slices.ContainsFunc(t.Args, holdsAny) {
			found(anyInClass)
		}
		return false
	}
	for _, p := range f.Params {
		p.Var.Type.Contains(note)
	}
	f.Walk(func(n *ir.Node) bool {
		switch n.Type.Contains(note); n.Op {
		case ir.Eq, ir.Contains, ir.Has, ir.Lookup, ir.Put, ir.Remove:
			if holdsAny(n.Args[1].Type) {
				found(comparesAny)
			}
		}
		return true
	})
}
