package closure

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Effects is what any code of a module, run or not, visibly does to names
// that it does not own.
type Effects struct {
	// Globals holds the names that a function declares global and binds, with a place where.
	Globals map[string]syntax.Node
	// Dynamic is a write through globals(), or an exec at import, if there is one.
	Dynamic syntax.Node
	// Patches are the assignments and deletions of attributes.
	Patches []Patch
	// Imports holds every import statement, at any depth.
	Imports []syntax.Stmt
}

// Patch is a write of the attribute Attr of Base. Attr is "" if it is computed.
type Patch struct {
	Base syntax.Expr
	Attr string
	At   syntax.Node
	In   *syntax.FunctionDef // the innermost function around it, or nil
}

// EffectsOf scans a module.
func EffectsOf(tree *syntax.Module) *Effects {
	e := &Effects{Globals: map[string]syntax.Node{}}
	var in *syntax.FunctionDef
	var walk func(syntax.Node)
	walk = func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.FunctionDef:
			outer := in
			in = n
			defer func() { in = outer }()
		case *syntax.Import:
			e.Imports = append(e.Imports, n)
		case *syntax.ImportFrom:
			e.Imports = append(e.Imports, n)
		case *syntax.Global:
			e.global(n, in)
		case *syntax.Attribute:
			if n.Ctx != syntax.Load {
				e.Patches = append(e.Patches, Patch{n.Value, n.Attr, n, in})
			} else if slices.Contains([]string{"update", "setdefault", "pop", "clear", "__setitem__"}, n.Attr) {
				e.namespaceWrite(n.Value, nil, in)
			}
		case *syntax.Subscript:
			if n.Ctx != syntax.Load {
				e.namespaceWrite(n.Value, n.Slice, in)
			}
		case *syntax.Assign:
			if isNamespace(n.Value, in) {
				e.Dynamic = n
			}
		case *syntax.Call:
			switch name := lastName(n.Func); {
			case (name == "setattr" || name == "delattr" || name == "__setattr__") && len(n.Args) >= 2:
				attr, _ := String(n.Args[1])
				e.Patches = append(e.Patches, Patch{n.Args[0], attr, n, in})
			case Dotted(n.Func) == "exec" && (in == nil && len(n.Args) == 1 || len(n.Args) > 1 && isNamespace(n.Args[1], in)):
				e.Dynamic = n
			}
		}
		syntax.Children(n, walk)
	}
	walk(tree)
	return e
}

func (e *Effects) global(n *syntax.Global, in *syntax.FunctionDef) {
	bound := map[string]syntax.Node{}
	if in != nil {
		for _, s := range in.Body {
			Stores(s, func(name string, at syntax.Node) { bound[name] = at })
		}
	}
	for _, name := range n.Names {
		if at := bound[name]; at != nil {
			e.Globals[name] = at
		} else if in == nil || !slices.Contains(in.Body, syntax.Stmt(n)) {
			e.Globals[name] = n // perhaps in a class body
		}
	}
}

func isNamespace(e syntax.Expr, in *syntax.FunctionDef) bool {
	call, ok := e.(*syntax.Call)
	if !ok || len(call.Args) > 0 {
		return false
	}
	name := Dotted(call.Func)
	return name == "globals" || in == nil && (name == "vars" || name == "locals")
}

// namespaceWrite records a write to the dictionary dict, if that holds attributes.
func (e *Effects) namespaceWrite(dict, key syntax.Expr, in *syntax.FunctionDef) {
	name, _ := String(key)
	switch d := dict.(type) {
	case *syntax.Attribute:
		if d.Attr == "__dict__" {
			e.Patches = append(e.Patches, Patch{d.Value, name, d, in})
		}
	case *syntax.Call:
		switch {
		case isNamespace(d, in) && name != "":
			e.Globals[name] = d
		case isNamespace(d, in):
			e.Dynamic = d
		case Dotted(d.Func) == "vars" && len(d.Args) == 1:
			e.Patches = append(e.Patches, Patch{d.Args[0], name, d, in})
		}
	}
}

// Mention is an occurrence of an identifier, with the nodes around it.
type Mention struct {
	Node   syntax.Node
	Parent *Mention
}

// Mentions indexes the names and attributes under root by identifier.
func Mentions(root syntax.Node) map[string][]*Mention {
	index := map[string][]*Mention{}
	var parent *Mention
	var walk func(syntax.Node)
	walk = func(n syntax.Node) {
		m := &Mention{n, parent}
		switch n := n.(type) {
		case *syntax.Clause, *syntax.Proof, *syntax.Constant:
			return
		case *syntax.Name:
			index[n.ID] = append(index[n.ID], m)
		case *syntax.Attribute:
			index[n.Attr] = append(index[n.Attr], m)
		}
		parent = m
		syntax.Children(n, walk)
		parent = m.Parent
	}
	walk(root)
	return index
}

// Shadowed reports whether a function around m has a local of this name that is not an import.
func (m *Mention) Shadowed(name string) bool {
	for ; m.Parent != nil; m = m.Parent {
		def, ok := m.Parent.Node.(*syntax.FunctionDef)
		if _, inBody := m.Node.(syntax.Stmt); ok && inBody && HasLocal(def, name) {
			return true
		}
	}
	return false
}

// HasLocal reports whether def has a local of this name that no import binds.
func HasLocal(def *syntax.FunctionDef, name string) bool {
	imported := false
	Statements(def.Body, func(s syntax.Stmt) {
		switch s.(type) {
		case *syntax.Import, *syntax.ImportFrom:
			Stores(s, func(bound string, _ syntax.Node) { imported = imported || bound == name })
		}
	})
	return !imported && Locals(def)[name] > 0
}
