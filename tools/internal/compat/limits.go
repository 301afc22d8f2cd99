package compat

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/compat/source"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// noteLimits records what callers can see of the versions that their models leave out.
func (c *Change) noteLimits(p *pair, homes [2]source.Name, defs [2]*syntax.FunctionDef) {
	old, updated := c.versions[0], c.versions[1]
	limit := func(code, message string) { p.limit = report.Errorf(p.updated.Pos, code, "%s", message) }
	sameBodies := func() bool { return old.shape(homes[0], p.old) == updated.shape(homes[1], p.updated) }
	p.sameShape = !product.Partial(p.old) || sameBodies()
	isGeneric := func(hypothesis string) bool { return strings.Contains(hypothesis, "type variable") }
	exits := func(e ir.Exception) bool { return e.Class.Extends(ir.Builtin("SystemExit")) }
	suppresses := func(g *ir.Func) bool { return g.Body == nil && strings.HasSuffix(g.Name, "suppress") }
	switch {
	case slices.ContainsFunc(p.old.Raises, exits):
		limit(product.CodeUnmodelled, "the status that SystemExit carries is not modelled")
	case slices.ContainsFunc(slices.Concat(product.Reached(p.old), product.Reached(p.updated)), suppresses):
		limit(product.CodeUnmodelled, "a context manager that swallows exceptions is not modelled")
	case strings.HasPrefix(source.Kind(defs[1]), source.Generator):
		limit(product.CodeUnmodelled, "the model of a generator has only all that it yields, and not what happens between two items")
		p.identicalSuffices = sameBodies()
	case slices.ContainsFunc(slices.Concat(p.old.Hypotheses, p.updated.Hypotheses), isGeneric):
		limit(product.CodeUnmodelled, "a generic function is compared at one type, which says nothing of the others")
		p.identicalSuffices = sameBodies()
	}
	if old.tree.ClassMayVary(homes[0], defs[0]) || updated.tree.ClassMayVary(homes[1], defs[1]) {
		limit(product.CodeUnmodelled, "a class method is compared for its own class, but a subclass can call it too")
		p.identicalSuffices = false
	}
	if listed := updated.tree.Annotations(homes[1], defs[1]); !p.updated.Contract && strings.Contains(listed, "Literal") &&
		(defs[0] == nil || listed != old.tree.Annotations(homes[0], defs[0])) {
		limit(codeType, "the annotations have changed, and a Literal may now admit fewer values")
		p.identicalSuffices = false
	}
	if why := c.beyondSteps(p, homes, defs[0]); why != "" {
		limit(product.CodeUnmodelled, why)
		p.identicalSuffices = false
	}
	ir.TupleOf(p.old.Result.Type, parameterTypes(p.old)).Contains(func(t *ir.Type) bool {
		if name := (source.Name{Module: t.Decl.Module, Name: t.Decl.Name}); t.Kind == ir.KEnum && old.tree.Members(name) != updated.tree.Members(name) {
			limit(codeSchema, "the members of the enum "+name.Name+" may have other values")
			p.identicalSuffices = false
		}
		return false
	})
}

// shape returns the source of f, which is at home, apart from how its locals are spelt.
func (v *version) shape(home source.Name, f *ir.Func) string {
	var reached []source.Name // an overriding method need not be named
	for _, g := range product.Reached(f) {
		if g.Origin == ir.User {
			reached = append(reached, source.Name{Module: g.Module, Name: g.Name})
		}
	}
	parameterTypes(f).Contains(func(t *ir.Type) bool { // nor need the class of an argument
		reached = append(reached, source.Name{Module: t.Decl.Module, Name: t.Decl.Name})
		return false
	})
	return v.tree.Shape(home, reached...)
}

// beyondSteps returns why equal calls of unmodelled code may still do different things, or "".
func (c *Change) beyondSteps(p *pair, homes [2]source.Name, oldDef *syntax.FunctionDef) string {
	old, updated := c.versions[0].tree, c.versions[1].tree
	effectful := product.Effectful(p.old)
	before, after := old.Setup(homes[0].Module), updated.Setup(homes[1].Module)
	if before != after && (effectful || strings.Contains(before+after, "set_int_max_str_digits")) {
		return "the top-level statements that call or configure other libraries have changed"
	} else if !effectful {
		return ""
	}
	if class := c.changedUnseenClass(p.old, homes[0], oldDef); class != "" {
		return "an argument may hold a " + class + ", which is not modelled and has changed"
	}
	reached := slices.Concat(product.Reached(p.old), product.Reached(p.updated))
	handles := slices.ContainsFunc(reached, func(g *ir.Func) bool {
		return g.Origin == ir.User && g.Body != nil && g.Body.Has(ir.Handler, ir.Finally)
	})
	switch habits := old.Habits(homes[0]); {
	case habits&source.ImportsAbove != 0:
		return "a relative import leaves the top package; name the folder that it is imported from with --path"
	case habits&source.ImportsByName != 0:
		return "a module is imported by a call, and what is taken from it is not compared"
	case habits&source.ReadsLocals != 0:
		return "unmodelled code looks at the locals of its caller, which are not compared"
	case habits&source.ReadsException != 0 && handles:
		return "unmodelled code looks at the exception being handled, which is not compared"
	case habits&source.Swallows != 0 && slices.ContainsFunc(reached, func(g *ir.Func) bool { return g.Name == "<exit>" }):
		return "a context manager that swallows exceptions is not modelled"
	}
	return ""
}

// changedUnseenClass returns a class that has changed, and whose methods the old version
// may run without a model of them, on an object that it is passed. It returns "" if there is none.
func (c *Change) changedUnseenClass(f *ir.Func, home source.Name, def *syntax.FunctionDef) string {
	old, updated := c.versions[0].tree, c.versions[1].tree
	passed := parameterTypes(f)
	if def == nil || !holdsUnseen(passed) {
		return ""
	}
	// An operation on an object runs special methods and the one that it names. Other code may run any.
	called := func(method string) bool {
		return slices.ContainsFunc(product.Reached(f), func(g *ir.Func) bool {
			operation := strings.HasPrefix(g.Name, "<") || g.Module == "builtins" && slices.Contains([]string{"bool", "iter", "len", "isinstance"}, g.Name)
			takers := g.Params
			if operation && strings.HasPrefix(g.Name, "<call>") {
				takers, operation = takers[1:], false
			}
			return g.Body == nil && (strings.HasSuffix(g.Name, ">."+method) ||
				!operation && slices.ContainsFunc(takers, func(p *ir.Param) bool { return holdsUnseen(p.Var.Type) }))
		})
	}
	var modelled []source.Name
	passed.Contains(func(t *ir.Type) bool {
		if t.Decl.Name != "" {
			modelled = append(modelled, old.Lineage(source.Name{Module: t.Decl.Module, Name: t.Decl.Name})...)
		}
		return false
	})
	for _, class := range old.ParameterClasses(home, def) {
		if own := class.Module == home.Module && strings.HasPrefix(home.Name, class.Name+"."); !slices.Contains(modelled, class) &&
			(!own || !isConstructor(f)) && !old.Same(updated, class) && old.ClassShape(class, called, home) != updated.ClassShape(class, called, home) {
			return class.Name
		}
	}
	return ""
}

func holdsUnseen(t *ir.Type) bool {
	return t.Contains(func(u *ir.Type) bool { return u == admit.Unseen() })
}

func isConstructor(f *ir.Func) bool { return strings.HasSuffix(f.Name, ".__init__") }

// parameterTypes returns a tuple of the types of f's parameters.
func parameterTypes(f *ir.Func) *ir.Type {
	var types []*ir.Type
	for _, param := range f.Params {
		types = append(types, param.Var.Type)
	}
	return ir.TupleOf(types...)
}
