package guard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/clause"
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
	methods []string          // the names of all methods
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
	r := &reliance{generator: g, reached: ir.Closure(f), pins: map[[2]string]pin{}}
	var uses []func()
	for _, d := range g.Session.Declarations(f) {
		if m := g.Files.Module(d.Module); d.Kind != admit.SourceText || m == nil || m.Source == nil {
			continue
		}
		tree, err := syntax.ParseText(d.Source)
		if err != nil {
			return nil, fmt.Errorf("the declarations of %s: %w", d.Module, err)
		}
		whole, _ := g.Files.Module(d.Module).Source.Parse()
		for _, s := range tree.Body {
			if s.Pos().Line > len(whole.Lines) {
				break // the imports that only contracts have
			}
			r.declare(d.Module, "", s, func(def *syntax.FunctionDef) {
				uses = append(uses, func() {
					globals(def, nil, func(name *syntax.Name, attrs []string) { r.use(d.Module, name.ID, attrs) })
				})
			})
		}
	}
	for _, use := range uses {
		use()
	}
	return r, nil
}

// declare pins the names that a statement binds, and reports each def that can run.
func (r *reliance) declare(module, prefix string, s syntax.Stmt, runs func(*syntax.FunctionDef)) {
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
			runs(s)
			syntax.Walk(s, func(n syntax.Node) {
				_, isAssert := n.(*syntax.Assert)
				r.asserts = r.asserts || isAssert
			})
		}
	case *syntax.ClassDef:
		variable := r.pin("_Class", module, prefix+s.Name, r.members(module, prefix, s)...)
		r.pins[[2]string{module, prefix + s.Name}] = pin{variable: variable}
		r.check(variable)
		for _, member := range s.Body {
			r.declare(module, prefix+s.Name+".", member, runs)
		}
	case *syntax.Import, *syntax.ImportFrom:
		r.declareImport(module, s)
	case *syntax.Assign, *syntax.AnnAssign:
		if a, ok := s.(*syntax.AnnAssign); ok {
			if a.Value == nil {
				return
			}
			s = &syntax.Assign{Targets: []syntax.Expr{a.Target}, Value: a.Value}
		}
		for _, name := range bound(s) {
			if prefix == "" && !isTypeFactory(s.(*syntax.Assign).Value) {
				r.pins[[2]string{module, name}] = pin{variable: r.pin("_Value", module, name, quote(syntax.Unparse(s)))}
			} else if value := s.(*syntax.Assign).Value; prefix != "" && isLiteral(value) && len(bound(s)) == 1 && name[0] != '_' {
				r.check(r.pin("_Member", module, prefix+name, quote(syntax.Unparse(value))))
			}
		}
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
