package compat

// This file makes the entries that are for no public function: classes, private classes that callers meet, and modules.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/compat/source"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/model"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// compareClass adds an entry to r if a class has changed in more than its methods' code.
func (c *Change) compareClass(was, now source.Name, r *pb.Report) {
	old, updated := c.versions[0], c.versions[1]
	oldHome, _, _ := old.tree.Resolve(was)
	home, _, _ := updated.tree.Resolve(now)
	if c.comparedAtHome(was, oldHome, home) || oldHome == home && old.tree.Same(updated.tree, home) || old.tree.Members(oldHome) == updated.tree.Members(home) {
		return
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

// handedOut returns the classes of the objects that f may give to its caller.
func handedOut(f *ir.Func) (classes []source.Name) {
	visible := []*ir.Type{f.Result.Type}
	for _, param := range f.Params {
		if param.Writes {
			visible = append(visible, param.Var.Type)
		}
	}
	ir.TupleOf(visible...).Contains(func(t *ir.Type) bool {
		classes = append(classes, source.Name{Module: t.Decl.Module, Name: t.Decl.Name})
		return false
	})
	return classes
}

// compareHidden adds entries to r for the classes that no module exports, but whose objects callers get
// from pairs or from the names of a module, if they have changed. It returns pairs with those of their methods.
func (c *Change) compareHidden(pairs []*pair, r *pb.Report) []*pair {
	old, updated := c.versions[0].tree, c.versions[1].tree
	var todo []source.Name
	for _, names := range c.Modules {
		todo = append(todo, old.Instances(names[0])...)
	}
	for seen, known := map[source.Name]bool{}, 0; len(todo) > 0 || known < len(pairs); {
		if len(todo) == 0 {
			todo, known = handedOut(pairs[known].old), known+1
			continue
		}
		was := todo[0]
		i := slices.IndexFunc(c.Modules, func(names [2]string) bool { return names[0] == was.Module })
		if todo = todo[1:]; i < 0 || seen[was] {
			continue
		}
		seen[was] = true
		now := source.Name{Module: c.Modules[i][1], Name: was.Name}
		if old.Lineage(was) == nil || updated.Lineage(now) == nil || was == now && old.Same(updated, was) {
			continue
		}
		public := c.publicHomes()
		if public[was] {
			continue
		}
		c.compareClass(was, now, r)
		for _, method := range old.Methods(was) {
			// No caller makes one, and what a public class inherits has an entry already.
			name := source.Name{Module: was.Module, Name: was.Name + "." + method}
			if !public[name] && !slices.Contains([]string{"__init__", "__post_init__", "__new__"}, method) {
				pairs = append(pairs, c.triage(c.Modules[i], name.Name, r)...)
			}
		}
	}
	return pairs
}

// publicHomes returns where each public function and class of the old version is defined.
func (c *Change) publicHomes() map[source.Name]bool {
	if old := c.versions[0].tree; c.homes == nil {
		c.homes = map[source.Name]bool{}
		for _, names := range c.Modules {
			for _, public := range slices.Concat(old.Public(names[0]), old.Classes(names[0])) {
				home, _, _ := old.Resolve(public)
				c.homes[home] = true
			}
		}
	}
	return c.homes
}

// checkImport adds an entry to r if the new version of a module can no longer be imported.
func (c *Change) checkImport(names [2]string, r *pb.Report) {
	updated := c.versions[1]
	at, missing := updated.tree.BrokenImport(names[1], c.versions[0].tree, names[0])
	if at == nil {
		return
	}
	f := updated.describe(source.Name{Module: names[1], Name: report.ModuleEntry}, source.Name{}, nil)
	f.Line, f.Column = int32(at.Pos().Line), int32(at.Pos().Col)
	why := "this statement raises"
	if missing.Name != "" {
		why = missing.Name + " has been removed from " + missing.Module
	}
	f.Status, f.Change = pb.Status_INCONCLUSIVE, model.Digest([]byte(syntax.Unparse(at)))[:digestLength]
	f.Diagnostics = []*pb.Diagnostic{report.Errorf(position(f), "import-fails", "the module can no longer be imported: %s", why)}
	r.Functions = append(r.Functions, f)
}
