package compat

import (
	"slices"
	"strings"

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
	sameBodies := func() bool { return slices.Equal(old.shapes(p.old), updated.shapes(p.updated)) }
	p.sameShape = !product.Partial(p.old) || sameBodies()
	isGeneric := func(hypothesis string) bool { return strings.Contains(hypothesis, "type variable") }
	switch {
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
	types := []*ir.Type{p.old.Result.Type}
	for _, param := range p.old.Params {
		types = append(types, param.Var.Type)
	}
	ir.TupleOf(types...).Contains(func(t *ir.Type) bool {
		if name := (source.Name{Module: t.Decl.Module, Name: t.Decl.Name}); t.Kind == ir.KEnum && old.tree.Members(name) != updated.tree.Members(name) {
			limit(codeSchema, "the members of the enum "+name.Name+" may have other values")
			p.identicalSuffices = false
		}
		return false
	})
}

// shapes returns the bodies of f and of the user's functions that it reaches.
func (v *version) shapes(f *ir.Func) (bodies []string) {
	for _, g := range product.Reached(f) {
		if g.Origin == ir.User {
			bodies = append(bodies, v.tree.Shape(source.Name{Module: g.Module, Name: g.Name}))
		}
	}
	return bodies
}
