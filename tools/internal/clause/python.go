package clause

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// The names that a plain clause uses besides the module's, the parameters and `result`.
const (
	// Prefix, before the name of a built-in, decimal_valid or collections, names it even
	// where the user has shadowed it.
	Prefix = "_vp_"
	// Old, before the name of a parameter, names a deep copy made at entry.
	Old = Prefix + "old_"
	// Result names what the call returned, whatever the parameters are called.
	Result = Prefix + "result"
	// Error names the exception that the call raised, or None.
	Error = Prefix + "error"
)

func name(id string) *syntax.Name { return &syntax.Name{ID: id} }

func call(builtin string, args ...syntax.Expr) *syntax.Call {
	return &syntax.Call{Func: name(Prefix + builtin), Args: args}
}

func not(e syntax.Expr) syntax.Expr { return &syntax.UnaryOp{Op: syntax.Not, Operand: e} }

func compare(a syntax.Expr, op syntax.Operator, b syntax.Expr) syntax.Expr {
	return &syntax.Compare{Left: a, Ops: []syntax.Operator{op}, Comparators: []syntax.Expr{b}}
}

// Plain returns the expression of a clause with no contract-only form in it.
func (c *Contract) Plain(clause *Clause) syntax.Expr {
	return Rewrite(clause.Exprs[0], func(e syntax.Expr) syntax.Expr {
		switch e := e.(type) {
		case *syntax.Implies:
			return &syntax.BoolOp{Op: syntax.Or, Values: []syntax.Expr{not(e.Left), e.Right}}
		case *syntax.Iff:
			return compare(not(e.Left), syntax.Eq, not(e.Right))
		case *syntax.Quantifier:
			return call(map[bool]string{false: "all", true: "any"}[e.Exists], &syntax.GeneratorExp{Elt: e.Body, Generators: e.Generators})
		case *syntax.Name:
			if e.ID == "self" && clause.Self != "" {
				return name(clause.Self)
			}
		case *syntax.Attribute:
			e.Attr = Mangle(clause.Class, e.Attr)
		case *syntax.Call:
			return c.plainCall(e)
		}
		return e
	})
}

// Mangle returns the name that Python stores for one written inside class,
// which is "" or a dotted path that ends in a dot.
func Mangle(class, name string) string {
	parts := strings.Split("."+class, ".")
	if class = strings.TrimLeft(parts[len(parts)-2], "_"); class == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") {
		return name
	}
	return "_" + class + name
}

// Python returns the text of [Contract.Plain].
func (c *Contract) Python(clause *Clause) string { return syntax.Unparse(c.Plain(clause)) }

func (c *Contract) isParam(id string) bool {
	return slices.ContainsFunc(c.Func.Params, func(p *ir.Param) bool { return p.Var.Name == id })
}

// literals returns the values of the leading arguments that are string literals.
func literals(e *syntax.Call) (texts []string) {
	for _, a := range e.Args {
		k, _ := a.(*syntax.Constant)
		if k == nil {
			break
		}
		text, ok := k.Value.([]rune)
		if !ok {
			break
		}
		texts = append(texts, string(text))
	}
	return texts
}

func (c *Contract) plainCall(e *syntax.Call) syntax.Expr {
	texts := literals(e)
	switch fn := callee(e); {
	case fn == "old" && len(e.Args) == 1:
		return Rewrite(e.Args[0], func(e syntax.Expr) syntax.Expr {
			if n, ok := e.(*syntax.Name); ok && c.isParam(n.ID) {
				return name(Old + n.ID)
			}
			return e
		})
	case fn == "old_buffer" && len(texts) == 1 && c.isParam(texts[0]):
		return name(Old + texts[0])
	case fn == "buffer" && len(texts) == 1 && c.isParam(texts[0]):
		return name(texts[0])
	case fn == "raised" && len(e.Args) == 0:
		return compare(name(Error), syntax.IsNot, &syntax.Constant{})
	case fn == "raised" && len(texts) == len(e.Args):
		return call("isinstance", name(Error), classes(texts))
	case fn == "ghost" && len(texts) > 0:
		return &syntax.Call{Func: dotted(texts[0]), Args: e.Args[1:], Keywords: e.Keywords}
	case fn == "decimal_valid":
		return call(fn, e.Args...)
	case fn == "disjoint_buffers" || fn == "allow_buffer_alias":
		all := &syntax.BoolOp{Op: syntax.And, Values: []syntax.Expr{&syntax.Constant{Value: true}}}
		buffers := c.buffers()
		for i, a := range buffers {
			for _, b := range buffers[i+1:] {
				if !slices.Contains(texts, a) || !slices.Contains(texts, b) {
					all.Values = append(all.Values, compare(name(a), syntax.IsNot, name(b)))
				}
			}
		}
		all.Values = all.Values[min(1, len(all.Values)-1):]
		return all
	}
	return e
}

func dotted(path string) syntax.Expr {
	parts := strings.Split(path, ".")
	var e syntax.Expr = name(parts[0])
	for _, attr := range parts[1:] {
		e = &syntax.Attribute{Value: e, Attr: attr}
	}
	return e
}

func classes(names []string) *syntax.Tuple {
	tuple := &syntax.Tuple{}
	for _, n := range names {
		tuple.Elts = append(tuple.Elts, dotted(n))
	}
	return tuple
}

// Permitted returns a tuple of the exception classes that the contract names,
// and whether it also has a bare raised().
func (c *Contract) Permitted() (named syntax.Expr, bare bool) {
	var names []string
	for _, clause := range c.Ensures {
		for _, call := range Calls(clause, "raised") {
			names, bare = append(names, literals(call)...), bare || len(call.Args) == 0
		}
	}
	slices.Sort(names)
	return classes(slices.Compact(names)), bare
}

// Rewrite returns a copy of root in which each expression, innermost first, has
// been replaced by change of it. Change may modify the node that it is given.
func Rewrite(root syntax.Expr, change func(syntax.Expr) syntax.Expr) syntax.Expr {
	var clone func(v reflect.Value) reflect.Value
	clone = func(v reflect.Value) reflect.Value {
		switch {
		case v.Kind() == reflect.Slice && !v.IsNil():
			out := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			for i := range v.Len() {
				out.Index(i).Set(clone(v.Index(i)))
			}
			return out
		case v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface || v.IsNil():
			return v
		}
		node, ok := v.Interface().(syntax.Node)
		if !ok {
			return v
		}
		old := reflect.ValueOf(node).Elem()
		out := reflect.New(old.Type())
		for i := range old.NumField() {
			out.Elem().Field(i).Set(clone(old.Field(i)))
		}
		if e, ok := out.Interface().(syntax.Expr); ok {
			if changed := reflect.ValueOf(change(e)); changed.Type().AssignableTo(v.Type()) {
				return changed
			}
		}
		return out
	}
	return clone(reflect.ValueOf(&root).Elem()).Interface().(syntax.Expr)
}

// Inhabits returns a Python test that value has exactly the type t at every
// depth. It runs no method of a value whose type it has not accepted. class
// returns the test that an expression is an instance of a record or an enum.
func Inhabits(t *ir.Type, value string, class func(t *ir.Type, value string) string) string {
	return Tester{Class: class, Unseen: func(*ir.Type, string) string { return "True" }}.Inhabits(t, value)
}

// Tester is [Inhabits] with a say over objects that are not modelled.
type Tester struct {
	Class func(t *ir.Type, value string) string
	// Unseen returns the test that value may stand for such an object, as a member of among.
	Unseen func(among *ir.Type, value string) string
}

// Inhabits returns the test.
func (c Tester) Inhabits(t *ir.Type, value string) string { return c.inhabits(t, value, 0) }

func (c Tester) inhabits(t *ir.Type, value string, depth int) string {
	each := func(elem *ir.Type, of string) string {
		item := fmt.Sprint(Prefix, depth)
		return " and " + Prefix + "all(" + c.inhabits(elem, item, depth+1) + " for " + item + " in " + of + ")"
	}
	builtin, _, _ := strings.Cut(t.String(), "[")
	test := Prefix + "type(" + value + ") is " + Prefix + builtin
	if t.Decl.Module == "collections" && !t.IsProduct() {
		class, _, _ := strings.Cut(t.Decl.Name, "(")
		if test = Prefix + "type(" + value + ") is " + Prefix + "collections." + class; class == "deque" {
			test += " and " + value + ".maxlen is None"
		}
	}
	switch t.Kind {
	case ir.KNever, ir.KUnbound:
		return "False"
	case ir.KNone:
		return value + " is None"
	case ir.KUnion:
		tests := make([]string, len(t.Args))
		for i, member := range t.Args {
			if tests[i] = c.inhabits(member, value, depth); member == admit.Unseen() {
				tests[i] = c.Unseen(t, value)
			}
		}
		return "(" + strings.Join(tests, " or ") + ")"
	case ir.KList, ir.KVarTuple, ir.KSet, ir.KFrozenSet:
		test += each(t.Elem(), value)
	case ir.KDict:
		test += each(t.Args[0], value) + each(t.Args[1], value+".values()")
	case ir.KTuple:
		test += fmt.Sprintf(" and %slen(%s) == %d", Prefix, value, len(t.Args))
		for i, field := range t.Args {
			test += " and " + c.inhabits(field, fmt.Sprintf("%s[%d]", value, i), depth)
		}
	case ir.KEnum:
		return c.Class(t, value)
	case ir.KRecord:
		switch {
		case t == admit.Unseen():
			return c.Unseen(t, value)
		case t == admit.NotImplemented():
			return value + " is " + Prefix + "NotImplemented"
		case t.Decl.Flavor == ir.Internal:
			return value + " is not None"
		}
		test = c.Class(t, value)
		for i, field := range t.Args {
			attr := t.Decl.Names[i]
			present, fits := fmt.Sprintf("%shasattr(%s, %q)", Prefix, value, attr), c.inhabits(field, value+"."+attr, depth)
			switch {
			case slices.Contains(field.Members(), ir.Unbound):
				test += " and (not " + present + " or " + fits + ")"
			case t.Decl.Flavor == ir.NamedTuple:
				test += " and " + fits
			default:
				test += " and " + present + " and " + fits
			}
		}
	}
	return test
}

// Classes returns the records and enums in the signature of f that a caller can name.
func Classes(f *ir.Func) (types []*ir.Type) {
	add := func(t *ir.Type) bool {
		if (t.Kind == ir.KEnum || t.Kind == ir.KRecord && t.Decl.Flavor != ir.Internal) && !slices.Contains(types, t) {
			types = append(types, t)
		}
		return false
	}
	for _, p := range f.Params {
		p.Var.Type.Contains(add)
	}
	f.Result.Type.Contains(add)
	return types
}
