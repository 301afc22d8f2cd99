package guard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/clause"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// A pin is a name that a verdict relies on; runtime.py has a class for each kind.
// Every name that a function's declarations bind is compared with the source
// when the guard is imported. Those that running code looks up are also checked
// on each call.

// source returns the variable that holds the _Source of a module.
func (g *generator) source(module string) string {
	return g.define("source", module, fmt.Sprintf("_Source(%s, %q)", quote(module), g.Files.Module(module).Source.Digest()))
}

// pin returns the variable that holds a pin of the given class.
func (g *generator) pin(class, module, path string, args ...string) string {
	args = append([]string{g.source(module), quote(path)}, args...)
	return g.define("pin", path, class+"("+strings.Join(args, ", ")+")")
}

// reliance is what one function relies on.
type reliance struct {
	*generator
	reached []*ir.Func
	checks  []string          // the pins to check on each call
	pins    map[[2]string]pin // by module and name
	methods []string          // the names of all methods, and of the class constants in use

	// What running code and the clauses do.
	attributes            map[string]bool
	testsNone, testsClass bool
	later                 []func() // what must wait until all of that is known
}

type pin struct {
	variable string
	imported syntax.Stmt // the import that binds it, if one does
}

func (r *reliance) check(variable string) {
	if !slices.Contains(r.checks, variable) {
		r.checks = append(r.checks, variable)
	}
}

func (g *generator) relianceOf(f *ir.Func) (*reliance, error) {
	r := &reliance{generator: g, reached: ir.Closure(f), pins: map[[2]string]pin{}, attributes: map[string]bool{}}
	for _, d := range g.Session.Declarations(f) {
		if m := g.Files.Module(d.Module); d.Kind != admit.SourceText || m == nil || m.Source == nil {
			continue
		}
		tree, err := syntax.ParseText(d.Source)
		if err != nil {
			return nil, fmt.Errorf("the declarations of %s: %w", d.Module, err)
		}
		whole, _ := g.Files.Module(d.Module).Source.Parse()
		// The last lines are the imports that only contracts have.
		body := slices.DeleteFunc(slices.Clone(tree.Body), func(s syntax.Stmt) bool { return s.Pos().Line > len(whole.Lines) })
		for _, s := range body {
			r.declare(d.Module, "", s, body)
		}
	}
	return r, nil
}

// finish pins what depends on all of the code and the clauses.
func (r *reliance) finish() {
	for _, step := range r.later {
		step()
	}
}

// notice records what n, which may run, does.
func (r *reliance) notice(n syntax.Node) {
	isNone := func(e syntax.Expr) bool { return syntax.Unparse(e) == "None" }
	syntax.Walk(n, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Assert:
			r.asserts = true
		case *syntax.Attribute:
			r.attributes[n.Attr] = true
		case *syntax.Compare:
			r.testsNone = r.testsNone || isNone(n.Left) || slices.ContainsFunc(n.Comparators, isNone)
		case *syntax.Match:
			r.testsNone, r.testsClass = true, true
		case *syntax.Name:
			r.testsClass = r.testsClass || n.ID == "isinstance" || n.ID == "type"
		}
	})
}

// runs checks on each call the names that code, a def or a lambda of module, looks up.
func (r *reliance) runs(module string, code syntax.Node) {
	r.notice(code)
	r.later = append(r.later, func() {
		globals(code, nil, func(name *syntax.Name, attrs []string) { r.use(module, name.ID, attrs) })
		syntax.Walk(code, func(n syntax.Node) {
			if s, ok := n.(syntax.Stmt); ok {
				for _, b := range r.Files.Module(module).ImportBindings(s) {
					r.useLocalImport(b, code)
				}
			}
		})
	})
}

// useLocalImport checks on each call what code reads through an import of its own.
func (r *reliance) useLocalImport(b *closure.Binding, code syntax.Node) {
	target, member := b.Target()
	syntax.Inspect(code, func(n syntax.Node) bool {
		parts := strings.Split(closure.Dotted(n), ".")
		if parts[0] != b.Name {
			return true
		}
		module, path := target, append(strings.Fields(member), parts[1:]...)
		for len(path) > 0 && r.isPackageOf(module+"."+path[0]) {
			module, path = module+"."+path[0], path[1:]
		}
		switch m := r.Files.Module(module); {
		case len(path) == 0:
		case m != nil && m.Source != nil:
			r.use(module, path[0], path[1:])
		case m == nil && closure.IsStandard(module):
			library := r.define("library", module, fmt.Sprintf("_Module(%s)", quote(module)))
			r.check(r.define("pin", path[0], fmt.Sprintf("_Value(%s, %s, %s, %[2]s)", library, quote(path[0]), quote(""))))
		}
		return false
	})
}

// declare pins the names that a statement binds. Body is the statements around it that the function needs.
func (r *reliance) declare(module, prefix string, s syntax.Stmt, body []syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.FunctionDef:
		name := prefix + s.Name
		if prefix != "" {
			r.methods = append(r.methods, clause.Mangle(prefix, s.Name))
		}
		reached := slices.ContainsFunc(r.reached, func(f *ir.Func) bool {
			return f.Module == module && strings.TrimSuffix(f.Name, ".setter") == name && f.Body != nil
		})
		if !reached && (prefix != "" || len(s.DecoratorList) > 0) {
			return
		}
		variable := r.pin("_Function", module, prefix+clause.Mangle(prefix, s.Name), strconv.Itoa(syntax.FirstLine(s)), quote(defaults(s)))
		r.pins[[2]string{module, name}] = pin{variable: variable}
		if reached {
			r.check(variable)
			r.runs(module, s)
		}
	case *syntax.ClassDef:
		variable := r.pin("_Class", module, prefix+s.Name, r.members(module, prefix, s)...)
		r.pins[[2]string{module, prefix + s.Name}] = pin{variable: variable}
		r.check(variable)
		for _, member := range s.Body {
			r.declare(module, prefix+s.Name+".", member, s.Body)
		}
	case *syntax.Import, *syntax.ImportFrom:
		r.declareImport(module, s)
	case *syntax.Assign, *syntax.AnnAssign:
		value := closure.AssignedValue(s)
		if value == nil {
			return
		}
		syntax.Inspect(value, func(n syntax.Node) bool {
			_, isLambda := n.(*syntax.Lambda)
			if isLambda {
				r.runs(module, n)
			}
			return !isLambda
		})
		for _, name := range bound(unannotated(s)) {
			if prefix != "" {
				r.later = append(r.later, func() { r.declareMember(module, prefix, name, s) })
			} else if script := r.making(module, name, s, body); script != "" && !isTypeFactory(value) {
				r.pins[[2]string{module, name}] = pin{variable: r.pin("_Value", module, name, quote(script))}
			}
		}
	}
}

func unannotated(s syntax.Stmt) syntax.Stmt {
	if a, ok := s.(*syntax.AnnAssign); ok && a.Value != nil {
		return &syntax.Assign{Targets: []syntax.Expr{a.Target}, Value: a.Value}
	}
	return s
}

// making returns the statements that give the name which s binds its value: s, or if
// others of body fill it in, those too. It returns "" for a name that is bound again.
func (r *reliance) making(module, name string, s syntax.Stmt, body []syntax.Stmt) string {
	whole, _ := r.Files.Module(module).Source.Parse()
	bindings := 0
	for _, other := range whole.Body {
		if a, ok := other.(*syntax.AnnAssign); (!ok || a.Value != nil) && slices.Contains(bound(other), name) {
			bindings++
		}
	}
	if bindings > 1 {
		return ""
	}
	var script []string
	filled := false
	for _, other := range body {
		switch other.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef, *syntax.Import, *syntax.ImportFrom:
			continue
		}
		// All of them run again, so that each fills a new object and not the module's.
		script = append(script, syntax.Unparse(unannotated(other)))
		if closure.AssignedValue(other) == nil || len(bound(other)) == 0 {
			globals(other, nil, func(used *syntax.Name, _ []string) { filled = filled || used.ID == name })
		}
	}
	if !filled {
		return syntax.Unparse(unannotated(s))
	}
	return strings.Join(script, "\n")
}

// declareMember pins a name that the statement s of a class body binds.
func (r *reliance) declareMember(module, prefix, name string, s syntax.Stmt) {
	value, stored := closure.AssignedValue(s), clause.Mangle(prefix, name)
	literal := isLiteral(value) && len(bound(s)) == 1
	changeable := false
	syntax.Walk(value, func(n syntax.Node) {
		switch n.(type) {
		case *syntax.List, *syntax.Dict, *syntax.Set:
			changeable = true
		}
	})
	if r.attributes[name] {
		r.methods = append(r.methods, stored)
	}
	switch {
	case strings.HasSuffix(name, "_") && name[0] == '_':
	// An enum's value and a field's default are read without being named.
	case literal && (r.attributes[name] || !changeable && name[0] != '_'):
		r.check(r.pin("_Member", module, prefix+stored, quote(syntax.Unparse(value))))
	case r.attributes[name]:
		r.check(r.pin("_Value", module, prefix+stored))
	}
}

// isTypeFactory reports whether e makes a new type, which is never equal to another.
func isTypeFactory(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	if !ok {
		return false
	}
	name := syntax.Unparse(call.Func)
	return slices.Contains([]string{"NewType", "TypeVar", "NamedTuple", "namedtuple", "Enum"}, name[strings.LastIndexByte(name, '.')+1:])
}

// isLiteral reports whether e means the same outside the class body that holds it.
func isLiteral(e syntax.Expr) bool {
	literal := true
	globals(e, nil, func(*syntax.Name, []string) { literal = false })
	return literal
}

// members returns the names that the whole class statement binds, as Python literals.
func (r *reliance) members(module, prefix string, declared *syntax.ClassDef) (names []string) {
	tree, _ := r.Files.Module(module).Source.Parse()
	syntax.Inspect(tree, func(n syntax.Node) bool {
		if class, ok := n.(*syntax.ClassDef); ok && class.Name == declared.Name && class.From.Line == declared.From.Line {
			for _, name := range bound(class.Body...) {
				names = append(names, quote(clause.Mangle(prefix+class.Name+".", name)))
			}
		}
		_, isExpr := n.(syntax.Expr)
		return !isExpr
	})
	return names
}

func (r *reliance) declareImport(module string, s syntax.Stmt) {
	one := func(name string, s syntax.Stmt, library string) {
		r.pins[[2]string{module, name}] = pin{r.pin("_Value", module, name, quote(syntax.Unparse(s)), quote(library)), s}
	}
	switch s := s.(type) {
	case *syntax.Import:
		for i, a := range s.Names {
			one(aliasName(a), &syntax.Import{Names: s.Names[i : i+1]}, "")
		}
	case *syntax.ImportFrom:
		for i, a := range s.Names {
			library := ""
			if s.Level == 0 && r.isLibrary(s.Module) {
				library = a.Name
			}
			if a.Name != "*" && s.Module != "__future__" {
				one(aliasName(a), &syntax.ImportFrom{Module: s.Module, Level: s.Level, Names: s.Names[i : i+1]}, library)
			}
		}
	}
}

// isLibrary reports whether a module is known to veripy itself, not by any file.
func (r *reliance) isLibrary(module string) bool { return r.Files.Module(module) == nil }

// use checks on each call a global name that running code reads, and the
// attributes that it takes of a module. It returns the name's pin.
func (r *reliance) use(module, name string, attrs []string) string {
	p, declared := r.pins[[2]string{module, name}]
	switch {
	case declared:
	case r.binds(module, name):
		p.variable = r.pin("_Value", module, name)
	default:
		p.variable = r.pin("_Builtin", module, name)
	}
	r.check(p.variable)
	target, path := r.importedModule(module, p.imported), name
	for _, attr := range attrs {
		if target == "" {
			break
		}
		path += "." + attr
		if inner, ok := r.pins[[2]string{target, attr}]; ok {
			r.check(inner.variable)
			target = r.importedModule(target, inner.imported)
			continue
		}
		library := ""
		if !r.isPackageOf(target+"."+attr) && r.isLibrary(target) {
			library = attr
		}
		r.check(r.pin("_Value", module, path, quote(""), quote(library)))
		if target += "." + attr; !r.isPackageOf(target) {
			break
		}
	}
	return p.variable
}

// isPackageOf reports whether name is a module of the closure, or a package above one.
func (r *reliance) isPackageOf(name string) bool {
	for key := range r.pins {
		if strings.HasPrefix(key[0]+".", name+".") {
			return true
		}
	}
	return false
}

// importedModule returns the module that an import of one name binds, or "".
func (r *reliance) importedModule(module string, s syntax.Stmt) string {
	switch s := s.(type) {
	case *syntax.Import:
		if s.Names[0].Asname != "" {
			return s.Names[0].Name
		}
		return aliasName(s.Names[0])
	case *syntax.ImportFrom:
		var parts []string
		if s.Level > 0 {
			parts = strings.Split(module, ".")
			if r.Files.Module(module).IsPackage {
				parts = append(parts, "__init__")
			}
			parts = parts[:max(0, len(parts)-s.Level)]
		}
		parts = slices.DeleteFunc(append(parts, s.Module, s.Names[0].Name), func(p string) bool { return p == "" })
		if name := strings.Join(parts, "."); r.isPackageOf(name) {
			return name
		}
	}
	return ""
}

// binds reports whether the whole source of a module binds name, or may by `import *`.
func (r *reliance) binds(module, name string) bool {
	tree, _ := r.Files.Module(module).Source.Parse()
	names := bound(tree.Body...)
	return slices.Contains(names, name) || slices.Contains(names, "*") || strings.HasPrefix(name, "__")
}

// defaults returns a lambda with the parameters of def.
func defaults(def *syntax.FunctionDef) string {
	plain := func(args []*syntax.Arg) []*syntax.Arg {
		out := make([]*syntax.Arg, len(args))
		for i, a := range args {
			out[i] = &syntax.Arg{Arg: a.Arg}
		}
		return out
	}
	a := def.Args
	return syntax.Unparse(&syntax.Lambda{Body: &syntax.Constant{}, Args: &syntax.Arguments{
		Args: plain(slices.Concat(a.Posonlyargs, a.Args)), Defaults: a.Defaults, Kwonlyargs: plain(a.Kwonlyargs), KwDefaults: a.KwDefaults,
	}})
}
