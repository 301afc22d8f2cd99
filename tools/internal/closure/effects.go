package closure

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Effects is what any code of a module, run or not, visibly does to names
// that it does not own.
type Effects struct {
	// Globals holds the names that a function declares global and binds, with a place where.
	Globals map[string]syntax.Node
	// Dynamic is a write through globals() or its escape, or an exec or eval at import, if there is one.
	Dynamic syntax.Node
	// Patches are the assignments and deletions of attributes.
	Patches []Patch
	// Imports holds every import statement, at any depth.
	Imports []syntax.Stmt
	// Methods holds the nodes that bind each name in a class body.
	Methods map[string][]syntax.Node
	// Unbound holds, by the method's name, the calls of the form a.m(b, ...) in which a and b may be classes.
	Unbound map[string][]*syntax.Call
}

// Patch is a write of the attribute Attr of Base. Attr is "" if it is computed.
type Patch struct {
	Base  syntax.Expr
	Attr  string
	At    syntax.Node
	Where *Mention // At, or the node that it is part of, with those around it
	// Forced marks a write that goes round __setattr__, so that a frozen object takes it too.
	Forced bool
}

// Fields is the Attr of a patch that may write any attribute of an instance, but none of a class or module.
const Fields = "__dict__"

// scanner gathers the effects of a module.
type scanner struct {
	*Effects
	path  []syntax.Node
	chain []*Mention          // for a prefix of path
	in    *syntax.FunctionDef // the innermost function on the path, or nil
}

// EffectsOf scans a module.
func EffectsOf(tree *syntax.Module) *Effects {
	e := &scanner{Effects: &Effects{Globals: map[string]syntax.Node{}, Methods: map[string][]syntax.Node{}, Unbound: map[string][]*syntax.Call{}}}
	var walk func(syntax.Node)
	walk = func(n syntax.Node) {
		outer := e.in
		e.path = append(e.path, n)
		e.visit(n)
		syntax.Children(n, walk)
		e.path, e.in = e.path[:len(e.path)-1], outer
		e.chain = e.chain[:min(len(e.chain), len(e.path))]
	}
	walk(tree)
	return e.Effects
}

func (e *scanner) visit(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.FunctionDef:
		e.in = n
	case *syntax.ClassDef:
		for _, s := range n.Body {
			Stores(s, func(name string, at syntax.Node) { e.Methods[name] = append(e.Methods[name], at) })
		}
	case *syntax.Import:
		e.Imports = append(e.Imports, n)
	case *syntax.ImportFrom:
		e.Imports = append(e.Imports, n)
	case *syntax.Global:
		e.global(n, e.in)
	case *syntax.Attribute:
		if n.Ctx != syntax.Load || n.Attr == "__defaults__" || n.Attr == "__kwdefaults__" {
			e.patch(n.Value, n.Attr, n, false)
		} else if slices.Contains([]string{"update", "setdefault", "pop", "popitem", "clear", "__setitem__", "__delitem__", "__ior__"}, n.Attr) {
			e.namespaceWrite(n.Value, nil)
		}
	case *syntax.Name:
		if n.ID == "setattr" || n.ID == "delattr" {
			if call, ok := e.path[len(e.path)-2].(*syntax.Call); !ok || call.Func != n {
				e.patch(&syntax.Constant{Span: n.Span, Value: syntax.Ellipsis{}}, "", n, false) // of any object
			}
		}
	case *syntax.Subscript:
		if n.Ctx != syntax.Load {
			e.namespaceWrite(n.Value, n.Slice)
		}
	case *syntax.Assign:
		e.namespaceWrite(n.Value, nil)
	case *syntax.AnnAssign:
		e.namespaceWrite(n.Value, nil)
	case *syntax.NamedExpr:
		e.namespaceWrite(n.Value, nil)
	case *syntax.Call:
		e.call(n)
	}
}

func (e *scanner) call(n *syntax.Call) {
	name, args := "", n.Args
	method, _ := n.Func.(*syntax.Attribute)
	if method == nil {
		name = Dotted(n.Func)
	} else if name = method.Attr; name == "object" && strings.HasSuffix(Dotted(n.Func), "patch.object") {
		name = "setattr"
	} else if len(args) > 0 && mayNameClass(method.Value) && mayNameClass(args[0]) {
		e.Unbound[name] = append(e.Unbound[name], n)
	}
	for _, arg := range args {
		if isNamespace(arg, e.in) && !slices.Contains(strings.Fields("dict eval exec format_map get_type_hints len list print set sorted tuple"), name) {
			e.Dynamic = arg
		}
	}
	switch name {
	case "__setattr__", "__delattr__":
		if method != nil && len(args) == map[string]int{"__setattr__": 2, "__delattr__": 1}[name] {
			args = append([]syntax.Expr{e.object(method.Value)}, args...)
		}
		fallthrough
	case "setattr", "delattr":
		if len(args) >= 2 {
			attr, _ := String(args[1])
			e.patch(args[0], attr, n, name[0] == '_')
		}
	case "__init__", "__post_init__", "__setstate__":
		if method != nil && !IsInitialiser(e.in) {
			e.patch(e.object(method.Value), Fields, n, true)
		}
	case "exec", "eval":
		if method == nil && (e.in == nil && len(args) == 1 || len(args) > 1 && isNamespace(args[1], e.in)) {
			e.Dynamic = n
		}
	}
}

func mayNameClass(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Name, *syntax.Attribute:
		return true
	}
	return false
}

// IsInitialiser reports whether def, which may be nil, is a method that fills in a new object.
func IsInitialiser(def *syntax.FunctionDef) bool {
	return def != nil && slices.Contains([]string{"__new__", "__init__", "__post_init__", "__setstate__"}, def.Name)
}

// object returns the object that a method of receiver acts on, which for super() is the first parameter.
func (e *scanner) object(receiver syntax.Expr) syntax.Expr {
	if call, ok := receiver.(*syntax.Call); ok && Dotted(call.Func) == "super" && e.in != nil && len(e.in.Args.All()) > 0 {
		return &syntax.Name{Span: call.Span, ID: e.in.Args.All()[0].Arg}
	}
	return receiver
}

func (e *scanner) patch(base syntax.Expr, attr string, at syntax.Node, forced bool) {
	var where *Mention
	for i, n := range e.path {
		if i == len(e.chain) {
			e.chain = append(e.chain, &Mention{Node: n, Parent: where})
		}
		where = e.chain[i]
	}
	if attr == "__class__" || attr == "__bases__" {
		attr = ""
	}
	e.Patches = append(e.Patches, Patch{base, attr, at, where, forced})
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
func (e *scanner) namespaceWrite(dict, key syntax.Expr) {
	name, _ := String(key)
	switch owner := namespaceOwner(dict); {
	case owner != nil:
		e.patch(owner, name, dict, true)
	case isNamespace(dict, e.in) && name != "":
		e.Globals[name] = dict
	case isNamespace(dict, e.in):
		e.Dynamic = dict
	}
}

// namespaceOwner returns the x of x.__dict__, x.__globals__ or vars(x), or nil.
func namespaceOwner(dict syntax.Expr) syntax.Expr {
	switch d := dict.(type) {
	case *syntax.Attribute:
		if d.Attr == "__dict__" || d.Attr == "__globals__" {
			return d.Value
		}
	case *syntax.Call:
		if Dotted(d.Func) == "vars" && len(d.Args) == 1 {
			return d.Args[0]
		}
	}
	return nil
}

// Mention is an occurrence of an identifier, with the nodes around it.
type Mention struct {
	Node   syntax.Node
	Parent *Mention

	locals atomic.Pointer[map[string]int]
}

// Locals is [Locals] of the def that m is, computed once.
func (m *Mention) Locals() map[string]int {
	if m.locals.Load() == nil {
		m.locals.Store(new(Locals(m.Node.(*syntax.FunctionDef))))
	}
	return *m.locals.Load()
}

// Mentions indexes the names and attributes under root by identifier. One that a
// string spells, as in getattr(x, "a") or globals()["a"], is that call or subscript.
func Mentions(root syntax.Node) map[string][]*Mention {
	index := map[string][]*Mention{}
	var parent *Mention
	var walk func(syntax.Node)
	walk = func(n syntax.Node) {
		m := &Mention{Node: n, Parent: parent}
		switch n := n.(type) {
		case *syntax.Clause, *syntax.Proof, *syntax.Constant:
			return
		case *syntax.Name:
			index[n.ID] = append(index[n.ID], m)
		case *syntax.Attribute:
			index[n.Attr] = append(index[n.Attr], m)
		case *syntax.Call, *syntax.Subscript:
			if name, ok := spelled(n); ok {
				index[name] = append(index[name], m)
			}
		}
		parent = m
		syntax.Children(n, walk)
		parent = m.Parent
	}
	walk(root)
	return index
}

// spelled returns the name that n looks up by a string.
func spelled(n syntax.Node) (string, bool) {
	holdsNames := func(e syntax.Expr) bool { return isNamespace(e, nil) || namespaceOwner(e) != nil }
	switch n := n.(type) {
	case *syntax.Call:
		if get, ok := n.Func.(*syntax.Attribute); ok && get.Attr == "get" && len(n.Args) > 0 && holdsNames(get.Value) {
			return String(n.Args[0])
		} else if Dotted(n.Func) == "getattr" && len(n.Args) >= 2 {
			return String(n.Args[1])
		}
	case *syntax.Subscript:
		if holdsNames(n.Value) {
			return String(n.Slice)
		}
	}
	return "", false
}

// Binder returns the function around m that has a local of this name that is not an import, or nil.
func (m *Mention) Binder(name string) *Mention {
	for ; m.Parent != nil; m = m.Parent {
		var body []syntax.Stmt
		if _, inBody := m.Node.(syntax.Stmt); !inBody {
			continue
		}
		switch scope := m.Parent.Node.(type) {
		case *syntax.FunctionDef:
			if body = scope.Body; m.Parent.Locals()[name] > 0 && !declares(body, name) {
				return m.Parent
			}
		case *syntax.ClassDef:
			body = scope.Body
		}
		if declares(body, name) {
			break
		}
	}
	return nil
}

// declares reports whether a scope imports name, or says that it is global.
func declares(body []syntax.Stmt, name string) (found bool) {
	Statements(body, func(s syntax.Stmt) {
		switch s := s.(type) {
		case *syntax.Global:
			found = found || slices.Contains(s.Names, name)
		case *syntax.Import, *syntax.ImportFrom:
			Stores(s, func(bound string, _ syntax.Node) { found = found || bound == name })
		}
	})
	return found
}

// Shadowed reports whether, at m, name is surely not the module's or an import.
func (m *Mention) Shadowed(name string) bool { return m.Binder(name) != nil }

// MayBeShadowed is like Shadowed, but also counts the lambdas, comprehensions and class body around m.
func (m *Mention) MayBeShadowed(name string) bool {
	found, inFunction := m.Shadowed(name), false
	note := func(bound string, _ syntax.Node) { found = found || bound == name }
	for ; m != nil && !found; m = m.Parent {
		switch n := m.Node.(type) {
		case *syntax.FunctionDef:
			inFunction = true
		case *syntax.Lambda:
			found = slices.ContainsFunc(n.Args.All(), func(a *syntax.Arg) bool { return a.Arg == name })
		case *syntax.ClassDef:
			found = !inFunction && NewScope(n.Body).Names[name] != nil
		case *syntax.ListComp, *syntax.SetComp, *syntax.DictComp, *syntax.GeneratorExp:
			syntax.Children(n, func(child syntax.Node) {
				if c, ok := child.(*syntax.Comprehension); ok {
					Stores(c.Target, note)
				}
			})
		}
	}
	return found
}

// Receiver returns the class and method around m whose first parameter, never assigned, is name, or nils.
func (m *Mention) Receiver(name string) (*syntax.ClassDef, *syntax.FunctionDef) {
	if at := m.Binder(name); at != nil && at.Parent != nil {
		def := at.Node.(*syntax.FunctionDef)
		class, ok := at.Parent.Node.(*syntax.ClassDef)
		if params := def.Args.All(); ok && len(params) > 0 && params[0].Arg == name && !Decorated(def, "staticmethod") && at.Locals()[name] == 1 {
			return class, def
		}
	}
	return nil, nil
}

// Decorated reports whether def has a decorator whose name ends in this one.
func Decorated(def *syntax.FunctionDef, name string) bool {
	return slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return lastName(d) == name })
}

// TakesClass reports whether the first parameter of a method may be a class.
func TakesClass(def *syntax.FunctionDef) bool {
	return Decorated(def, "classmethod") || slices.Contains([]string{"__new__", "__init_subclass__", "__class_getitem__"}, def.Name)
}
