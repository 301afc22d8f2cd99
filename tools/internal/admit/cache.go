package admit

// A cache is modelled as absent. That holds if equal arguments are the same
// value, over every list of types at which the function may be called.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// checkCached refuses a cache that could be told from no cache.
func (l *lowerer) checkCached() {
	fn, f := l.inst.fn, l.inst.f
	if holdsMutable(f.Result.Type) || isUnseen(f.Result.Type) || slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return !l.plainKey(p.Var.Type) }) {
		panic(l.refusal("unsupported-cache", "take int, str or tuples of them, and return an immutable value", "the cache of `%s` could be observed", f.Name))
	}
	for i, p := range fn.explicit() {
		if (i > 0 || !fn.takesSelf()) && l.confusable(p, f.Params[i].Var.Type) {
			panic(l.refusal("unsupported-cache", "annotate it with one type, and pass exactly that", "the cache of `%s` may take `%s` for an equal value of another type, as True for 1", f.Name, p.name))
		}
	}
	l.suppose("the cache of " + f.Name + " holds only results for arguments of the declared types")
}

// confusable reports whether an argument of type t for p may equal one of another type that is admitted for p.
func (l *lowerer) confusable(p *parameter, t *ir.Type) bool {
	if p.shape.has(unknownForm, variableForm, abstractForm) {
		return t.Contains(l.equalsAnotherType)
	}
	declared := l.s.around(l.inst.fn, l.inst.fn.unit).declaredType(p, nil)
	if !t.Widens(declared) {
		return true
	}
	return declared.Contains(func(m *ir.Type) bool {
		return without(m, ir.None).Kind == ir.KUnion && m.Contains(l.equalsAnotherType)
	})
}

// equalsAnotherType reports whether a value of t equals an int, a str or a tuple without being exactly one.
func (l *lowerer) equalsAnotherType(t *ir.Type) bool {
	return t == ir.Bool || t == ir.Float || l.mixin(t) != nil || t.Kind == ir.KRecord && isTuple(t)
}

// checkCacheOptions refuses an lru_cache(...) that may be given a function to cache in place
// of a size or, if it runs inside a function, whose arguments may raise.
func (l *lowerer) checkCacheOptions(call *syntax.Call, nested bool) {
	for _, e := range l.arguments(call, "maxsize?", "typed?") {
		if e == nil {
			continue
		}
		_, lambda := e.(*syntax.Lambda)
		_, function := l.staticIfAny(e).(*function)
		if !nested && !lambda && !function && l.classOf(e) == nil {
			continue
		}
		if n := l.expr(e); !total(n) || !n.Type.Widens(ir.UnionOf(ir.Int, ir.Bool, ir.None)) {
			panic(l.refusal("unsupported-cache", "pass a number or None", "this option of the cache is not modelled"))
		}
	}
}
