// Package clause turns a contract, as it is written, into plain Python. It works
// from syntax, so what replay and guards run does not depend on how admission
// lowered the clause.
package clause

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Contract is what the source says of one function.
type Contract struct {
	Func              *ir.Func
	Def               *syntax.FunctionDef
	Requires, Ensures []*Clause
	Mutates           []string // the parameters that may change
	// Imports are the contract import lines that the clauses need, as statements.
	Imports []string
}

// Clause is a requires, an ensures, or a class invariant that acts as one.
type Clause struct {
	*syntax.Clause
	File   string
	Module string // whose names it uses
	Class  string // the class that it is written in, as [Mangle] takes it
	// Self is, for a class invariant, the parameter that `self` stands for, or [Result].
	Self string
}

// Position returns where the clause is written.
func (c *Clause) Position() ir.Pos {
	return ir.Pos{File: c.File, Line: c.From.Line, Col: c.From.Col, EndLine: c.To.Line, EndCol: c.To.Col}
}

// Of returns the contract of f.
func Of(files *closure.Files, f *ir.Func) (*Contract, error) {
	c := &Contract{Func: f}
	var imports []syntax.Stmt
	for file, tree := range Trees(files.Module(f.Module)) {
		def := FindDef(tree, f, file)
		if def == nil {
			continue
		}
		if c.Def == nil {
			c.Def = def
		}
		imports = append(imports, tree.ContractImports...)
		for _, written := range def.Clauses {
			c.add(&Clause{Clause: written, File: file.Path, Module: f.Module, Class: strings.TrimSuffix(strings.TrimSuffix(f.Name, ".setter"), def.Name)})
		}
	}
	if c.Def == nil {
		return nil, fmt.Errorf("the definition of %s was not found", f.ID)
	}
	c.Requires = append(classInvariants(files, f, f.Requires), c.Requires...)
	c.Ensures = append(c.Ensures, classInvariants(files, f, f.Ensures)...)
	c.keepImports(imports)
	// A buffer policy or a class invariant can give leave too, so admission says which.
	for _, p := range f.Params {
		if p.Mutates {
			c.Mutates = append(c.Mutates, p.Var.Name)
		}
	}
	return c, nil
}

// Instance returns, for an __init__, its name for the instance that it makes; else "".
func (c *Contract) Instance() string {
	if args := c.Def.Args.All(); strings.HasSuffix(c.Func.Name, ".__init__") && len(args) > 0 {
		return args[0].Arg
	}
	return ""
}

// Trees yields the Python files of a module that parse, the source first.
func Trees(m *closure.Module) func(yield func(*closure.File, *syntax.Module) bool) {
	return func(yield func(*closure.File, *syntax.Module) bool) {
		if m == nil {
			return
		}
		for _, file := range []*closure.File{m.Source, m.Proofs, m.Contracts} {
			if file == nil {
				continue
			}
			if tree, err := file.Parse(); err == nil && !yield(file, tree) {
				return
			}
		}
	}
}

// FindDef returns the def of f in a file of its module, or nil.
func FindDef(tree *syntax.Module, f *ir.Func, file *closure.File) (found *syntax.FunctionDef) {
	var visit func(n syntax.Node, prefix string)
	exact := false
	visit = func(n syntax.Node, prefix string) {
		switch n := n.(type) {
		case *syntax.FunctionDef:
			// A property and its setter share a name, so the position decides if it can.
			if prefix+n.Name == strings.TrimSuffix(f.Name, ".setter") && !exact {
				found = n
				exact = f.Pos != nil && f.Pos.File == file.Path && syntax.FirstLine(n) <= f.Pos.Line && f.Pos.Line <= n.To.Line
			}
		case *syntax.ClassDef:
			for _, s := range n.Body {
				visit(s, prefix+n.Name+".")
			}
		case syntax.Expr:
		default:
			syntax.Children(n, func(child syntax.Node) { visit(child, prefix) })
		}
	}
	visit(tree, "")
	return found
}

func (c *Contract) add(clause *Clause) {
	switch clause.Kind {
	case syntax.Requires:
		c.Requires = append(c.Requires, clause)
	case syntax.Ensures, syntax.GhostEnsures:
		c.Ensures = append(c.Ensures, clause)
	}
}

func (c *Contract) buffers() (names []string) {
	for _, p := range c.Func.Params {
		if p.Var.Type == ir.ByteArray {
			names = append(names, p.Var.Name)
		}
	}
	return names
}

// Calls returns the calls in a clause of the function with this plain name.
func Calls(c *Clause, name string) (calls []*syntax.Call) {
	syntax.Walk(c.Exprs[0], func(n syntax.Node) {
		if call, ok := n.(*syntax.Call); ok && callee(call) == name {
			calls = append(calls, call)
		}
	})
	return calls
}

func callee(call *syntax.Call) string {
	if name, ok := call.Func.(*syntax.Name); ok {
		return name.ID
	}
	return ""
}

// classInvariants finds the class invariants among the admitted clauses of f,
// since it is admission that decides which apply, and to which argument.
func classInvariants(files *closure.Files, f *ir.Func, admitted []*ir.Clause) (out []*Clause) {
	for _, a := range admitted {
		subject := subjectOf(f, a)
		if subject == nil || a.Expr.Pos == nil {
			continue
		}
		self := subject.Name
		if subject == f.Result {
			self = Result
		}
		modules := []string{f.Module}
		for _, t := range subject.Type.Members() {
			modules = append(modules, t.Decl.Module)
		}
		for _, module := range slices.Compact(modules) {
			if c := invariantAt(files.Module(module), a.Expr.Pos); c != nil {
				c.Self = self
				out = append(out, c)
				break
			}
		}
	}
	return out
}

// subjectOf returns the first instance, passed or returned, that a clause reads.
func subjectOf(f *ir.Func, c *ir.Clause) (subject *ir.Var) {
	c.Expr.Any(func(n *ir.Node) bool {
		isRecord := func(t *ir.Type) bool { return t.Kind == ir.KRecord }
		if n.Op == ir.Load && slices.ContainsFunc(n.Type.Members(), isRecord) &&
			(n.Var == f.Result || slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return p.Var == n.Var })) {
			subject = n.Var
		}
		return subject != nil
	})
	return subject
}

func invariantAt(m *closure.Module, pos *ir.Pos) (found *Clause) {
	for file, tree := range Trees(m) {
		if file.Path != pos.File {
			continue
		}
		syntax.Inspect(tree, func(n syntax.Node) bool {
			if class, ok := n.(*syntax.ClassDef); ok {
				for _, c := range class.Clauses {
					if c.From.Line <= pos.Line && pos.Line <= c.To.Line {
						found = &Clause{Clause: c, File: file.Path, Module: m.Name, Class: class.Name + "."}
					}
				}
			}
			_, isDef := n.(*syntax.FunctionDef)
			return !isDef
		})
	}
	return found
}

// keepImports keeps one statement for each imported name that a clause uses.
func (c *Contract) keepImports(imports []syntax.Stmt) {
	if len(imports) == 0 {
		return
	}
	used := map[string]bool{}
	for _, clause := range slices.Concat(c.Requires, c.Ensures) {
		syntax.Walk(c.Plain(clause), func(n syntax.Node) {
			if name, ok := n.(*syntax.Name); ok {
				used[name.ID] = true
			}
		})
	}
	keep := func(names []*syntax.Alias, one func([]*syntax.Alias) syntax.Stmt) {
		for i, a := range names {
			if first, _, _ := strings.Cut(a.Name, "."); used[a.Asname] || a.Asname == "" && used[first] {
				c.Imports = append(c.Imports, syntax.Unparse(one(names[i:i+1])))
			}
		}
	}
	for _, s := range imports {
		switch s := s.(type) {
		case *syntax.Import:
			keep(s.Names, func(names []*syntax.Alias) syntax.Stmt { return &syntax.Import{Names: names} })
		case *syntax.ImportFrom:
			keep(s.Names, func(names []*syntax.Alias) syntax.Stmt {
				return &syntax.ImportFrom{Module: s.Module, Level: s.Level, Names: names}
			})
		}
	}
}
