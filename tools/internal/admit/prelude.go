package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prelude"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// preludeModule returns the prelude's file of that name, or nil.
func (s *Session) preludeModule(name string) *module {
	if m := s.preludes[name]; m != nil {
		return m
	}
	file := prelude.Load().File(name)
	if file == nil {
		return nil
	}
	m := &module{Module: &closure.Module{Name: "prelude", Source: file.Python()}}
	m.source = s.unit(m, m.Source, ir.Prelude)
	m.source.rank, m.imported, s.preludes[name] = file.Rank, []*module{m}, m
	return m
}

// preludeDef returns the prelude's def of that name, or nil.
func (s *Session) preludeDef(name string) *function {
	def := prelude.Load().Defs[name]
	if def == nil {
		return nil
	}
	u := s.preludeModule(def.File.Name).source
	if b := u.scope.Names[name]; b != nil && u.globals[b] != nil && u.globals[b].meaning != nil {
		return u.globals[b].meaning.(*function)
	}
	l := s.lowerer(u, fileStart(), &needs{})
	return l.meaning(l.find(u, name)).(*function)
}

// prelude calls the prelude def of that name.
func (l *lowerer) prelude(name string, args ...*ir.Node) *ir.Node {
	fn := l.s.preludeDef(name)
	if fn == nil {
		panic("the prelude has no " + name)
	}
	return l.overloaded(name, []*function{fn}, nil, l.synthesize(nil, args), true)
}

// models returns the definitions of a built-in. The prelude sees only those that rank no higher than itself.
func (l *lowerer) models(name string) (fns []*function) {
	for _, def := range prelude.Load().Models[name] {
		if l.unit.origin == ir.Prelude && def.File.Rank > l.unit.rank && l.inst != nil && len(l.inst.typeArgs) == 0 {
			break
		}
		fns = append(fns, l.s.preludeDef(def.Name))
	}
	return fns
}

// model calls the first def that @models(name) and accepts args, splitting unions if need be. It returns nil if there is none.
func (l *lowerer) model(name string, args ...*ir.Node) *ir.Node {
	return l.overloaded(name, l.models(name), nil, l.synthesize(nil, args), false)
}

// needModel is model, but refuses if there is none.
func (l *lowerer) needModel(name string, args ...*ir.Node) *ir.Node {
	return l.modelCall(name, nil, l.synthesize(nil, args))
}

// modelCall is model for the arguments of a call, after recv unless that is nil. It refuses if there is no model.
func (l *lowerer) modelCall(name string, recv *ir.Node, call *syntax.Call) *ir.Node {
	fns := l.models(name)
	if len(fns) > 0 {
		return l.overloaded(name, fns, recv, call, true)
	}
	code := "unsupported-library"
	if recv != nil {
		code = "unsupported-method"
	} else if closure.IsBuiltin(name) {
		code = "unsupported-builtin"
	}
	panic(l.refusal(code, "see docs/python.md for what is modelled, or call a wrapper whose contract a .contracts.pyi file assumes", "`%s` is not modelled", name))
}

// overloaded calls the first of the prelude's fns that accepts the arguments.
// If none does, it refuses, or returns nil unless that is required.
func (l *lowerer) overloaded(name string, fns []*function, recv *ir.Node, call *syntax.Call, required bool) (out *ir.Node) {
	if len(fns) == 0 {
		return nil
	}
	takesIterable := func(i int, keyword string) bool {
		return slices.ContainsFunc(fns, func(fn *function) bool {
			params, k := l.s.signature(fn), i
			if keyword != "" {
				k = slices.IndexFunc(params, func(p *parameter) bool { return p.name == keyword })
			}
			return 0 <= k && k < len(params) && params[k].shape.isIterable()
		})
	}
	lower := func(i int, keyword string, e syntax.Expr) *ir.Node {
		if !takesIterable(i, keyword) {
			return l.expr(e)
		}
		if len(fns) > 1 { // another overload may want it as it is
			if n, why := l.attempt(func() *ir.Node { return l.expr(e) }); why == nil {
				return n
			}
		}
		return l.listOf(e)
	}
	none := l.refusal("unsupported-arguments", "convert the arguments to the types that docs/python.md lists", "")
	var choose func(args []argument) *ir.Node
	choose = func(args []argument) *ir.Node {
		for _, fn := range fns {
			if n := l.tryOverload(fn, args); n != nil {
				return n
			}
		}
		if i := slices.IndexFunc(args, func(a argument) bool { return a.value.Type.Kind == ir.KUnion }); i >= 0 {
			return l.split(args[i].value, func(n *ir.Node) *ir.Node {
				narrower := slices.Clone(args)
				narrower[i].value = n
				return choose(narrower)
			})
		}
		types := make([]string, len(args))
		for i, a := range args {
			types[i] = strings.TrimPrefix(a.keyword+"="+a.value.Type.String(), "=")
		}
		none.Message = "`" + name + "` is not modelled for (" + strings.Join(types, ", ") + ")"
		panic(none)
	}
	out, why := l.attempt(func() *ir.Node { return l.withArguments(recv, call, lower, choose) })
	if why != nil && (required || why != none) {
		panic(why)
	}
	return out
}

func (sh *shape) isIterable() bool { return sh.form == abstractForm && sh.name == "Iterable" }

// tryOverload returns the call of a prelude def on evaluated arguments, or nil if it does not accept them.
func (l *lowerer) tryOverload(fn *function, args []argument) *ir.Node {
	params := l.s.signature(fn)
	values, problem := l.place(params, args)
	if problem != "" {
		return nil
	}
	in := l.s.around(fn, fn.unit)
	r := request{typeArgs: bindings{}, declared: true}
	for i, p := range params {
		switch {
		case values[i] == nil:
			values[i] = l.defaulted(fn, p)
		case p.shape.has(indexForm) && has(values[i].Type, ir.Bool):
			if values[i].Type != ir.Bool {
				return nil
			}
			values[i] = l.integer(values[i])
		case p.shape.isIterable() && (values[i].Type.Kind != ir.KList || values[i].Type.Decl.Name != ""):
			list, why := l.attempt(func() *ir.Node { return l.listOf(l.quote(values[i])) })
			if why != nil || list.Type == ir.Never {
				return nil
			}
			values[i] = list
		}
		in.unify(p.shape, values[i].Type, r.typeArgs)
	}
	for i, p := range params {
		if !in.withinLimits(p.shape, r.typeArgs) {
			return nil
		}
		r.declared = r.declared && !p.shape.has(variableForm, abstractForm, unknownForm)
		t := in.preludeType(p.shape, values[i].Type, r.typeArgs)
		if t == nil || !values[i].Type.Widens(t) {
			return nil
		}
		r.types = append(r.types, t)
	}
	if !fn.intrinsic && fn.native == "" {
		return l.enter(l.s.instantiate(fn, r), values, nil)
	}
	for i, t := range r.types {
		values[i] = as(values[i], t)
	}
	if fn.intrinsic {
		return l.with(values, func(args []*ir.Node) *ir.Node { return l.intrinsic(fn.name, args) })
	}
	return &ir.Node{Op: ir.Native, Type: in.resolve(fn.result, r.typeArgs), Name: fn.native, Args: values}
}

// preludeType returns the type of a prelude parameter for an argument of type given, or nil.
func (l *lowerer) preludeType(sh *shape, given *ir.Type, bound bindings) *ir.Type {
	switch {
	case sh.form == unknownForm:
		return given
	case sh.isIterable():
		if sh.args[0].form == unknownForm {
			return given
		}
		return ir.ListOf(l.resolve(sh.args[0], bound))
	case sh.form != abstractForm || sh.name != "Sequence":
		return l.resolve(sh, bound)
	case given.Kind == ir.KTuple:
		return ir.VarTupleOf(l.resolve(sh.args[0], bound))
	case !given.IsSeq():
		return nil
	}
	if elem := l.resolve(sh.args[0], bound); given.Kind == ir.KList || given.Kind == ir.KVarTuple {
		return withArg(given, 0, elem)
	} else if elem != ir.Int {
		return nil
	}
	return given
}
