package closure

import (
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Stores calls visit for each name that running n may bind or delete in the
// scope that n is in, with the node that does it.
func Stores(n syntax.Node, visit func(name string, at syntax.Node)) {
	named := func(name string, at syntax.Node) {
		if name != "" && name != "*" {
			visit(name, at)
		}
	}
	var walk func(syntax.Node)
	walk = func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Name:
			if n.Ctx != syntax.Load {
				visit(n.ID, n)
			}
		case *syntax.FunctionDef:
			visit(n.Name, n)
			header(n, walk)
			return
		case *syntax.ClassDef:
			visit(n.Name, n)
			header(n, walk)
			return
		case *syntax.Lambda:
			walk(n.Args)
			return
		case *syntax.Clause, *syntax.Proof:
			return
		case *syntax.Comprehension:
			walk(n.Iter)
			for _, cond := range n.Ifs {
				walk(cond)
			}
			return
		case *syntax.Alias:
			named(BoundName(n), n)
		case *syntax.ExceptHandler:
			named(n.Name, n)
		case *syntax.MatchAs:
			named(n.Name, n)
		case *syntax.MatchStar:
			named(n.Name, n)
		case *syntax.MatchMapping:
			named(n.Rest, n)
		}
		syntax.Children(n, walk)
	}
	walk(n)
}

// header visits the children of a def, class or lambda that run in the scope around it.
func header(n syntax.Node, visit func(syntax.Node)) {
	syntax.Children(n, func(child syntax.Node) {
		if _, inside := child.(syntax.Stmt); !inside {
			visit(child)
		}
	})
}

// BoundName returns the name that one item of an import statement binds.
func BoundName(a *syntax.Alias) string {
	if a.Asname != "" {
		return a.Asname
	}
	top, _, _ := strings.Cut(a.Name, ".")
	return top
}

// Locals returns how many places bind each local of a function.
func Locals(def *syntax.FunctionDef) map[string]int {
	locals := map[string]int{}
	for _, p := range def.Args.All() {
		locals[p.Arg]++
	}
	for _, s := range def.Body {
		Stores(s, func(name string, _ syntax.Node) { locals[name]++ })
	}
	Statements(def.Body, func(s syntax.Stmt) {
		switch s := s.(type) {
		case *syntax.Global:
			for _, name := range s.Names {
				delete(locals, name)
			}
		case *syntax.Nonlocal:
			for _, name := range s.Names {
				delete(locals, name)
			}
		}
	})
	return locals
}

// Statements visits, in order, the statements of one scope at every depth.
func Statements(body []syntax.Stmt, visit func(syntax.Stmt)) {
	var walk func(syntax.Node)
	walk = func(n syntax.Node) {
		if s, ok := n.(syntax.Stmt); ok {
			visit(s)
		}
		switch n.(type) {
		case *syntax.If, *syntax.For, *syntax.While, *syntax.Try, *syntax.ExceptHandler, *syntax.With, *syntax.Match, *syntax.MatchCase:
			syntax.Children(n, walk)
		}
	}
	for _, s := range body {
		walk(s)
	}
}

// Dotted returns the text of a name or of a chain of attributes of one, or "".
func Dotted(e syntax.Node) string {
	switch e := e.(type) {
	case *syntax.Name:
		return e.ID
	case *syntax.Attribute:
		if base := Dotted(e.Value); base != "" {
			return base + "." + e.Attr
		}
	}
	return ""
}

// lastName returns the last part of a dotted name, or "".
func lastName(e syntax.Node) string {
	name := Dotted(e)
	return name[strings.LastIndexByte(name, '.')+1:]
}
