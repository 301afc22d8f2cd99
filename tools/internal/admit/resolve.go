package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// bindings gives types to type variables.
type bindings map[string]*ir.Type

// resolve returns the exact types that sh stands for.
func (l *lowerer) resolve(sh *shape, bound bindings) *ir.Type {
	switch sh.form {
	case variableForm:
		if t := bound[sh.name]; t != nil {
			return t
		}
		return ir.Never
	case classForm:
		return l.domain(sh.class)
	case unknownForm:
		if sh.why != nil {
			panic(sh.why)
		}
		if sh.name == "" {
			panic(l.refusal("missing-annotation", "annotate it", "this parameter has no annotation"))
		}
		panic(l.refusal("unsupported-any", "list the types that it can have", "`%s` does not say which types are meant", sh.name))
	case exactForm, literalForm, indexForm:
		return sh.typ
	}
	args := make([]*ir.Type, len(sh.args))
	for i, a := range sh.args {
		args[i] = l.resolve(a, bound)
	}
	switch sh.form {
	case unionForm:
		return ir.UnionOf(args...)
	case abstractForm:
		if slices.ContainsFunc(args, isUnseen) {
			panic(l.unseenUse(nil))
		}
		t := l.concrete(sh.name, args)
		l.suppose(sh.name + " stands for " + t.String() + " alone")
		return t
	}
	if slices.ContainsFunc(args, isUnseen) && l.unit.origin != ir.Prelude {
		panic(l.unseenUse(nil))
	}
	if sh.typ.IsMap() {
		l.checkKey(args[0])
		if sh.typ.Kind != ir.KDict {
			args = append(args, ir.None)
		}
	}
	t := ir.MakeType(sh.typ.Kind, args, sh.typ.Decl)
	if sh.name == "MutableSequence" || sh.name == "MutableSet" {
		l.suppose(sh.name + " stands for " + t.String() + " alone")
	}
	return t
}

// plainKey reports whether values of t are equal, and hash alike, exactly when they are identical.
func (l *lowerer) plainKey(t *ir.Type) bool {
	return !t.Contains(func(m *ir.Type) bool {
		if m.Kind == ir.KRecord {
			eq, _ := l.comparedFields(m)
			return !eq || m.Mutable()
		}
		return m.Mutable() || m.Kind == ir.KFloat || m.Kind == ir.KFrozenSet || has(m, ir.Bool) && has(m, ir.Int)
	})
}

// checkKey refuses to declare a map whose keys the model would keep apart and Python would not.
func (l *lowerer) checkKey(t *ir.Type) {
	if l.unit.origin != ir.Prelude && !l.plainKey(t) {
		panic(l.refusal("unsupported-key", "use int, str, bytes, tuples of them, enumerations or frozen records", "keys of type %s are not modelled", t))
	}
}

// concrete returns the built-in containers that an abstract one stands for.
func (l *lowerer) concrete(name string, args []*ir.Type) *ir.Type {
	sequences := ir.UnionOf(ir.ListOf(args[0]), ir.VarTupleOf(args[0]))
	sets := ir.UnionOf(ir.SetOf(args[0]), ir.FrozenSetOf(args[0]))
	switch {
	case name == "Mapping":
		l.checkKey(args[0])
		return ir.DictOf(args[0], args[1])
	case name == "AbstractSet":
		l.checkKey(args[0])
		return sets
	case name == "Sequence" || name == "Reversible" || !l.plainKey(args[0]):
		return sequences
	}
	return ir.UnionOf(sequences, sets)
}

// suppose records a hypothesis that the verdict must state.
func (l *lowerer) suppose(sentence string) {
	if l.unit.origin != ir.Prelude {
		add(&l.needs.hypotheses, sentence)
	}
}

// unify binds the variables of sh so that values of type t fit it, as far as they can.
func (l *lowerer) unify(sh *shape, t *ir.Type, bound bindings) {
	if !sh.has(variableForm) {
		return
	}
	switch sh.form {
	case variableForm:
		if old := bound[sh.name]; old != nil {
			t = join(old, t)
		}
		bound[sh.name] = t
	case unionForm:
		for _, a := range sh.args {
			if !a.has(variableForm, unknownForm) {
				t = without(t, l.resolve(a, nil))
			}
		}
		for _, a := range sh.args {
			l.unify(a, t, bound)
		}
	default:
		for _, m := range t.Members() {
			fixed := sh.form == containerForm && sh.typ.Kind == ir.KTuple
			switch {
			case m.Kind == ir.KRecord || len(m.Args) < len(sh.args):
			case m.Kind == ir.KTuple && !fixed:
				l.unify(sh.args[0], join(m.Args...), bound)
			case sh.form == abstractForm || m.Kind == sh.typ.Kind:
				for i, a := range sh.args {
					l.unify(a, m.Args[i], bound)
				}
			}
		}
	}
}

// withinLimits reports whether each variable of sh is bound to one of its constraints, which it settles on.
func (l *lowerer) withinLimits(sh *shape, bound bindings) bool {
	return !sh.any(func(v *shape) bool {
		t := bound[v.name]
		if v.form != variableForm || v.bound || len(v.args) == 0 || t == nil {
			return false
		}
		return !slices.ContainsFunc(v.args, func(limit *shape) bool {
			if limit.has(unknownForm) {
				return true
			}
			allowed := l.resolve(limit, nil)
			if t.Widens(allowed) {
				bound[v.name] = allowed
			}
			return t.Widens(allowed)
		})
	})
}

// sample binds the variables of sh to the types at which a generic function is proved on its own.
func (l *lowerer) sample(sh *shape, bound bindings) {
	sh.any(func(v *shape) bool {
		if v.form != variableForm || bound[v.name] != nil {
			return false
		}
		t, limited := ir.Int, len(v.args) > 0 && (v.args[0].form != unknownForm || v.args[0].why != nil) && !v.args[0].has(variableForm)
		switch {
		case l.unit.origin == ir.Prelude:
			if limited && !v.bound {
				t = l.held(v.args[0], nil)
			}
		case limited && v.bound:
			t = l.held(v.args[0], nil)
			l.suppose("the type variable " + v.name + " is at its bound, " + t.String() + "; a caller proves the instance that it uses")
		case l.s.abstracts:
			t = anyType()
		default:
			if limited {
				t = l.held(v.args[0], nil)
			}
			sentence := "the type variable " + v.name + " is " + t.String()
			l.suppose(sentence)
			add(&l.s.samples, sentence)
		}
		bound[v.name] = t
		return false
	})
}
