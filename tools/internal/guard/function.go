package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/clause"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

const result = clause.Result

// function writes the guard of one function.
type function struct {
	*reliance
	*clause.Contract
	name  string // qualified, for messages
	lines []string
}

func (f *function) line(depth int, format string, args ...any) {
	f.lines = append(f.lines, strings.Repeat("    ", depth)+fmt.Sprintf(format, args...))
}

// refuse writes a check that raises class unless test holds.
func (f *function) refuse(depth int, test, class, message string) {
	f.line(depth, "if not (%s):", test)
	f.line(depth+1, "raise %s%s(%s)", clause.Prefix, class, quote(f.name+": "+message))
}

// exportedName returns the name of the guard of f. That of a method is a
// function, since a subclass with guarded methods would not be the exact class.
func exportedName(f *ir.Func) string {
	return strings.NewReplacer(".__init__", "_new", ".setter", "_set", ".", "_").Replace(f.Name)
}

// path returns the attributes that lead from the module to what is called.
func (f *function) path() string {
	if slices.ContainsFunc(f.Def.DecoratorList, func(d syntax.Expr) bool { return syntax.Unparse(d) == "property" }) {
		return f.Func.Name + ".fget"
	}
	return strings.NewReplacer(".__init__", "", ".setter", ".fset").Replace(f.Func.Name)
}

// write returns the def of the guard, under the name private.
func (f *function) write(private, exported string) (string, error) {
	params := slices.DeleteFunc(slices.Clone(f.Func.Params), func(p *ir.Param) bool { return p.Kind == ir.Captured })
	path := f.path()
	original := f.define("original", f.Func.Name, f.source(f.Func.Module)+".module."+path)
	typed := original
	if !strings.Contains(path, ".") {
		typed = clause.Prefix + "module." + path
	}
	signature, arguments := parameters(params, original)
	call := original + "(" + arguments + ")"

	for _, p := range params {
		f.refuse(1, f.inhabits(p.Var.Type, p.Var.Name), "CallerError",
			fmt.Sprintf("`%s` is not exactly of type %s", p.Var.Name, p.Var.Type))
	}
	for _, implied := range f.Implied() {
		test, err := clause.Speller{Class: f.isInstance, Constant: f.constant}.Python(implied.Expr)
		if err != nil {
			return "", fmt.Errorf("%s cannot be guarded, for want of a check that %s: %w", f.name, implied.Text, err)
		}
		f.refuse(1, test, "CallerError", "it is not so that "+implied.Text)
	}
	f.clauses(1, f.Requires, "CallerError", "precondition")
	if f.Postconditions && !yields(f.Def) {
		f.checkedCall(call)
	} else {
		f.line(1, "return %s", call)
	}

	body := f.lines
	f.lines = nil
	f.line(0, "@_like(%s, %s)", typed, quote(exported))
	f.line(0, "def %s(%s) -> Any:", private, signature)
	f.line(1, "if %sdigits() != %d:", clause.Prefix, f.Options.Python.DigitLimit)
	f.line(2, "raise %sdigit_limit(%d)", clause.Prefix, f.Options.Python.DigitLimit)
	for _, variable := range f.checks {
		f.line(1, "%s.check()", variable)
	}
	return strings.Join(append(f.lines, body...), "\n"), nil
}

// yields reports whether def is a generator, whose outcome a guard could not see without running it early.
func yields(def *syntax.FunctionDef) (found bool) {
	syntax.Inspect(def, func(n syntax.Node) bool {
		switch n.(type) {
		case *syntax.Yield, *syntax.YieldFrom:
			found = true
		case *syntax.FunctionDef, *syntax.Lambda:
			return n == syntax.Node(def)
		}
		return true
	})
	return found
}

// parameters returns the parameter list of the guard, and the arguments that pass them on.
func parameters(params []*ir.Param, original string) (signature, arguments string) {
	var declared, passed []string
	starred := false
	for i, p := range params {
		name, argument := p.Var.Name, p.Var.Name
		switch p.Kind {
		case ir.Variadic:
			name, argument, starred = "*"+name, "*"+name, true
		case ir.KeywordOnly:
			if argument += "=" + name; !starred {
				declared, starred = append(declared, "*"), true
			}
		}
		if name += ": Any"; p.Default != nil && p.Kind != ir.Variadic {
			name += fmt.Sprintf(" = _default(%s, %s)", original, quote(p.Var.Name))
		}
		declared, passed = append(declared, name), append(passed, argument)
		if p.Kind == ir.PositionalOnly && (i+1 == len(params) || params[i+1].Kind != ir.PositionalOnly) {
			declared = append(declared, "/")
		}
	}
	return strings.Join(declared, ", "), strings.Join(passed, ", ")
}

func (f *function) inhabits(t *ir.Type, value string) string {
	return clause.Tester{Class: f.isInstance, Unseen: f.isUnseen}.Inhabits(t, value)
}

// isUnseen tests what a proof takes for granted of an object that is not modelled, if the
// code can tell: that it is not None, and no instance of the classes that stand beside it.
func (f *function) isUnseen(among *ir.Type, value string) string {
	tests := []string{"True"}
	if f.testsNone && !slices.Contains(among.Members(), ir.None) {
		tests = append(tests, value+" is not None")
	}
	for _, t := range among.Members() {
		class := clause.Prefix + t.String()
		switch {
		case !f.testsClass:
			continue
		case t.Kind == ir.KEnum || t.Kind == ir.KRecord && t.Decl.Flavor != ir.Internal:
			class = f.class(t.Decl)
		case !slices.Contains([]*ir.Type{ir.Int, ir.Float, ir.Str, ir.Bytes, ir.ByteArray}, t):
			continue
		}
		tests = append(tests, fmt.Sprintf("not %sisinstance(%s, %s)", clause.Prefix, value, class))
	}
	return strings.Join(tests[min(1, len(tests)-1):], " and ")
}

// class returns an expression for a record's or an enum's class.
func (f *function) class(d ir.Decl) string {
	pinned, ok := f.pins[[2]string{d.Module, d.Name}]
	if !ok {
		pinned.variable = f.pin("_Value", d.Module, d.Name)
	}
	f.check(pinned.variable)
	return pinned.variable + ".value"
}

// isInstance also tests that no attribute of the instance hides a method or a constant of its class.
func (f *function) isInstance(t *ir.Type, value string) string {
	test := fmt.Sprintf("%stype(%s) is %s", clause.Prefix, value, f.class(t.Decl))
	var hidden []string
	for _, name := range f.methods {
		if !slices.Contains(t.Decl.Names, name) && !slices.Contains(hidden, quote(name)) {
			hidden = append(hidden, quote(name))
		}
	}
	if t.Decl.Flavor != ir.NamedTuple && len(hidden) > 0 {
		methods := f.define("methods", t.Decl.Name, "frozenset({"+strings.Join(hidden, ", ")+"})")
		test += fmt.Sprintf(` and %s.isdisjoint(%sgetattr(%s, "__dict__", ()))`, methods, clause.Prefix, value)
	}
	return test
}

func (f *function) constant(t *ir.Type, v ir.Value) string {
	if t, v = eval.Member(t, v); t.Kind == ir.KEnum {
		return f.class(t.Decl) + strings.TrimPrefix(witness.Format(t, v), t.Decl.Name)
	}
	return witness.Format(t, v)
}

// expression returns e with each global name of module read through its pin. In a
// class invariant, for which self is set, no other parameter is in scope.
func (f *function) expression(module string, e syntax.Expr, self string) string {
	locals := map[string]bool{}
	for _, name := range bound(e) {
		locals[name] = true
	}
	for _, p := range f.Func.Params {
		locals[p.Var.Name] = locals[p.Var.Name] || self == "" || p.Var.Name == self
	}
	globals(e, locals, func(name *syntax.Name, attrs []string) {
		switch statement := f.contractImport(name.ID); {
		case strings.HasPrefix(name.ID, clause.Prefix):
		case self == "" && name.ID == cmp.Or(f.Instance(), "result"):
			name.ID = result
		case self == "" && name.ID == "result":
			name.ID = "None"
		case statement != "":
			name.ID = f.define("import", name.ID, fmt.Sprintf("%s.run(%s)[%s]", f.source(module), quote(statement), quote(name.ID)))
		default:
			name.ID = f.use(module, name.ID, attrs) + ".value"
		}
	})
	return syntax.Unparse(e)
}

// contractImport returns the contract import lines that bind name.
func (f *function) contractImport(name string) string {
	var lines []string
	for _, statement := range f.Imports {
		if tree, err := syntax.ParseText(statement); err == nil && slices.Contains(bound(tree.Body...), name) {
			lines = append(lines, statement)
		}
	}
	return strings.Join(lines, "\n")
}

// clauses writes a check of each clause. One that raises is as bad as a false one.
func (f *function) clauses(depth int, clauses []*clause.Clause, class, kind string) {
	for _, c := range clauses {
		if c.Kind == syntax.GhostEnsures {
			continue
		}
		what := fmt.Sprintf("the %s `%s`", kind, c.Text)
		if c.Self != "" {
			what = fmt.Sprintf("the class invariant `%s`", c.Text)
		}
		f.line(depth, "try:")
		f.line(depth+1, "%[1]sholds = %[1]sbool(%[2]s)", clause.Prefix, f.expression(c.Module, f.Plain(c), c.Self))
		f.line(depth, "except (%[1]sMemoryError, %[1]sRecursionError):", clause.Prefix)
		f.line(depth+1, "raise")
		f.line(depth, "except %[1]sException as %[1]sfailure:", clause.Prefix)
		f.line(depth+1, "raise %[1]s%[2]s(%[3]s) from %[1]sfailure", clause.Prefix, class, quote(f.name+": "+what+" raises"))
		f.refuse(depth, clause.Prefix+"holds", class, what+" does not hold")
	}
}

// checkedCall writes the call with the checks of all that the contract promises.
func (f *function) checkedCall(call string) {
	start := len(f.lines)
	unchanged := func(depth int) {
		for _, p := range f.Func.Params {
			if name := p.Var.Name; p.Writes && !slices.Contains(f.Mutates, name) {
				test := fmt.Sprintf("%ssame(%s, %s)", clause.Prefix, name, clause.Old+name)
				for _, other := range f.Mutates {
					test += " or " + name + " is " + other
				}
				f.refuse(depth, test, "CalleeError", "`"+name+"` changed, and no `mutates` clause names it")
			}
		}
	}
	named, bare := f.Permitted()
	permitted := fmt.Sprintf("%sisinstance(%s, %s)", clause.Prefix, clause.Error, f.expression(f.Func.Module, named, ""))
	if bare {
		permitted += fmt.Sprintf(" or %sexplicit(%s)", clause.Prefix, clause.Error)
	}
	f.line(1, "%s: Any = None", clause.Error)
	f.line(1, "try:")
	f.line(2, "%s = %s", result, call)
	f.line(1, "except (%[1]sMemoryError, %[1]sRecursionError):", clause.Prefix)
	f.line(2, "raise")
	f.line(1, "except %[1]sException as %[1]sthrown:", clause.Prefix)
	f.line(2, "%s = %sthrown", clause.Error, clause.Prefix)
	f.refuse(2, permitted, "CalleeError", "it raised an exception that no postcondition asks about")
	unchanged(2)
	f.clauses(2, slices.DeleteFunc(slices.Clone(f.Ensures), func(c *clause.Clause) bool { return clause.Calls(c, "raised") == nil }),
		"CalleeError", "postcondition")
	f.line(2, "raise")
	f.refuse(1, f.inhabits(f.Func.Result.Type, result), "CalleeError", "the result is not exactly of type "+f.Func.Result.Type.String())
	unchanged(1)
	f.clauses(1, f.Ensures, "CalleeError", "postcondition")
	f.line(1, "return %s", result)

	// Only now is it known which arguments must be copied first.
	rest := slices.Clone(f.lines[start:])
	f.lines = f.lines[:start]
	used := prefixed(strings.Join(rest, "\n"))
	for _, p := range f.Func.Params {
		if name := p.Var.Name; slices.Contains(used, clause.Old+name) {
			f.line(1, "%s = %ssnapshot(%s)", clause.Old+name, clause.Prefix, name)
		}
	}
	f.lines = append(f.lines, rest...)
}
