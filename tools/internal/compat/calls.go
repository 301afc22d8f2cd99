package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/compat/product"
	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// maxChangedDefaults bounds the defaults whose omission is tried in every combination.
const maxChangedDefaults = 6

// A form is one way to write a call of the old version: which arguments are
// given, and which of those by keyword.
type form struct {
	// caller has the given arguments as its parameters, each either PositionalOnly, Variadic or KeywordOnly.
	caller *ir.Func
	args   [2][]*ir.Node
	// code and misfit say why the new version does not take the call, if it does not.
	code, misfit string
}

// The reasons why a call does not fit.
const (
	codeSignature = "signature-changed"
	codeType      = "parameter-type-changed"
	codeSchema    = "schema-changed"
)

// forms returns calls of old such that every other is bound in both versions as
// one of these is. It returns nil if there are too many.
func forms(old, updated *ir.Func) []*form {
	var changed []int // the defaults that the new version may not share
	positional, required := 0, 0
	inOrder := len(updated.Params) >= len(old.Params)
	for i, p := range old.Params {
		inOrder = inOrder && updated.Params[i].Var.Name == p.Var.Name && updated.Params[i].Kind == p.Kind
	}
	for i, p := range old.Params {
		if p.Default != nil && (!inOrder || !sameDefault(p.Default, updated.Params[i].Default)) {
			changed = append(changed, i)
		}
		if p.Kind != ir.KeywordOnly {
			positional++
		}
		if p.Kind == ir.PositionalOnly || i == 0 && isReceiver(old) {
			required = i + 1
		}
	}
	if len(changed) > maxChangedDefaults {
		return nil
	}
	var all []*form
	seen := map[string]bool{}
	for set := range 1 << len(changed) {
		omitted := make([]bool, len(old.Params))
		for bit, i := range changed {
			omitted[i] = set>>bit&1 != 0
		}
		most := positional
		if i := slices.Index(omitted, true); i >= 0 {
			most = min(i, most)
		}
		for count := most; count >= min(required, most); count-- {
			if f := newForm(old, updated, count, omitted); !seen[f.key(old, updated)] {
				seen[f.key(old, updated)], all = true, append(all, f)
			}
		}
	}
	return all
}

func isReceiver(f *ir.Func) bool {
	return strings.Contains(f.Name, ".") && f.Params[0].Var.Name == "self" && f.Params[0].Var.Type.Members()[0].Decl.Name != ""
}

func sameDefault(a, b *ir.Node) bool {
	if b == nil || !a.Type.Widens(b.Type) {
		return false
	}
	widened := eval.Expr(a.As(b.Type), eval.Options{})
	return widened.Kind == eval.Returned && ir.Identical(widened.Value, b.Value)
}

// newForm returns the call that passes count arguments by position, and the rest
// by keyword unless they are omitted.
func newForm(old, updated *ir.Func, count int, omitted []bool) *form {
	f := &form{caller: &ir.Func{ID: old.ID, Module: old.Module, Name: old.Name, Result: old.Result}}
	for i, p := range old.Params {
		kind := ir.KeywordOnly
		switch {
		case i < count && p.Kind == ir.Variadic:
			kind = ir.Variadic
		case i < count:
			kind = ir.PositionalOnly
		case omitted[i] || p.Kind == ir.PositionalOnly || p.Kind == ir.Variadic:
			f.args[0] = append(f.args[0], absent(p))
			continue
		}
		f.caller.Params = append(f.caller.Params, &ir.Param{Var: p.Var, Kind: kind, Writes: p.Writes})
		f.args[0] = append(f.args[0], p.Var.Load())
	}
	f.bind(updated)
	return f
}

// absent returns what p is if nothing is passed for it, or nil.
func absent(p *ir.Param) *ir.Node {
	if p.Kind == ir.Variadic {
		return ir.NewConst(p.Var.Type, ir.Seq{})
	}
	return p.Default
}

// bind matches the given arguments to the parameters of the new version.
func (f *form) bind(updated *ir.Func) {
	misfit := func(code, format string, args ...any) {
		if f.code == "" {
			f.code, f.misfit = code, fmt.Sprintf(format, args...)
		}
	}
	args := make([]*ir.Node, len(updated.Params))
	for i, given := range f.caller.Params {
		name, t := given.Var.Name, given.Var.Type
		j := slices.IndexFunc(updated.Params, func(p *ir.Param) bool {
			if given.Kind == ir.KeywordOnly {
				return p.Var.Name == name && (p.Kind == ir.Positional || p.Kind == ir.KeywordOnly)
			}
			return i < len(updated.Params) && p == updated.Params[i] && p.Kind != ir.KeywordOnly && (p.Kind == ir.Variadic) == (given.Kind == ir.Variadic)
		})
		switch {
		case (j < 0 || args[j] != nil) && given.Kind == ir.KeywordOnly:
			misfit(codeSignature, "`%s` can no longer be passed by keyword", name)
		case j < 0:
			misfit(codeSignature, "`%s` is no longer taken at the same position", name)
		case t.Widens(updated.Params[j].Var.Type):
			args[j] = given.Var.Load().As(updated.Params[j].Var.Type)
			given.Writes = given.Writes || updated.Params[j].Writes
		case changedSchema(t, updated.Params[j].Var.Type) != "":
			misfit(codeSchema, "%s", changedSchema(t, updated.Params[j].Var.Type))
		default:
			misfit(codeType, "`%s` was a %s, and is now a %s", name, t, updated.Params[j].Var.Type)
		}
	}
	for j, p := range updated.Params {
		if args[j] == nil {
			if args[j] = absent(p); args[j] == nil {
				misfit(codeSignature, "`%s` must now be given", p.Var.Name)
			}
		}
	}
	if f.code == "" {
		f.args[1] = args
	}
}

// key is the same for two forms that each version binds alike. Passing nothing for
// *args is one case of passing anything, which is the form that comes first.
func (f *form) key(versions ...*ir.Func) string {
	key := f.misfit
	for side, args := range f.args {
		for i, arg := range args {
			if versions[side].Params[i].Kind != ir.Variadic {
				key += fmt.Sprintf(" %p", arg.Root())
			}
		}
	}
	return key
}

// changedSchema describes a class that is in both t and u but is declared differently, if there is one.
func changedSchema(t, u *ir.Type) (change string) {
	t.Contains(func(a *ir.Type) bool {
		return a.Decl.Name != "" && !u.Contains(func(b *ir.Type) bool { return a == b }) && u.Contains(func(b *ir.Type) bool {
			if b.Decl.Name == a.Decl.Name {
				change = fmt.Sprintf("the %s is now the %s", schema(a), schema(b))
			}
			return change != ""
		})
	})
	return change
}

func schema(t *ir.Type) string {
	members := slices.Clone(t.Decl.Names)
	for i, field := range t.Args {
		members[i] += ": " + field.String()
	}
	kind := map[ir.Flavor]string{ir.FrozenDataclass: "frozen dataclass ", ir.NamedTuple: "named tuple ", ir.Dataclass: "dataclass "}[t.Decl.Flavor]
	if t.Kind == ir.KEnum {
		kind = "enum "
	}
	return cmp.Or(kind, "class ") + t.Decl.Module + "." + t.Decl.Name + "(" + strings.Join(members, ", ") + ")"
}

// cases returns a case for each way in which the given arguments can be one
// object, or nil if there are too many.
func (f *form) cases(old, updated *ir.Func) []*product.Case {
	given := make([]*ir.Var, len(f.caller.Params))
	for i, p := range f.caller.Params {
		given[i] = p.Var
	}
	f.caller.Requires = old.Requires // they rule some out
	var all []*product.Case
	for _, aliasing := range f.caller.Aliasings() {
		all = append(all, &product.Case{Funcs: [2]*ir.Func{old, updated}, Given: given, Aliasing: aliasing, Args: f.args})
	}
	return all
}

// call writes the call in which p, a product of c, has the input in.
func (f *form) call(c *product.Case, p *product.Product, in eval.Input) string {
	args := make([]ir.Value, len(p.Params))
	for i, param := range p.Params {
		args[i] = in.Args[param]
	}
	return witness.Call(f.caller, eval.Input{Args: args, Aliasing: c.Aliasing})
}
