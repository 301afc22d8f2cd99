package compat

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/compat/source"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// noteLimits records what callers can see of the versions that their models leave out.
func (c *Change) noteLimits(p *pair, homes [2]source.Name, defs [2]*syntax.FunctionDef) {
	old, updated := c.versions[0], c.versions[1]
	limit := func(code, message string) { p.limit = report.Errorf(p.updated.Pos, code, "%s", message) }
	sameBodies := func() bool { return slices.Equal(old.shapes(p.old), updated.shapes(p.updated)) }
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

// compareClasses adds an entry to r for each public class that has changed in more than its methods' code.
func (c *Change) compareClasses(names [2]string, r *pb.Report) {
	old, updated := c.versions[0], c.versions[1]
	for _, was := range old.tree.Classes(names[0]) {
		now := source.Name{Module: names[1], Name: was.Name}
		oldHome, _, _ := old.tree.Resolve(was)
		home, _, _ := updated.tree.Resolve(now)
		if old.tree.Members(oldHome) == updated.tree.Members(home) {
			continue
		}
		f := updated.describe(now, home, nil)
		if home.Name == "" {
			f = old.describe(now, oldHome, nil)
			c.labelOld(f)
		} else {
			f.Line = int32(updated.tree.Line(home))
		}
		f.Status, f.Change = pb.Status_INCONCLUSIVE, c.digest([2]source.Name{oldHome, home})
		f.Diagnostics = []*pb.Diagnostic{report.Errorf(position(f), "class-changed",
			"the decorators, bases, fields or special methods of %s have changed, and what Python derives from them is not compared", was.Name)}
		r.Functions = append(r.Functions, f)
	}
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
