// Package spell writes IR expressions as contract text, so that inferred
// clauses can be shown and inserted. It is not trusted: what it writes is
// admitted and proved again like anything else in a file.
package spell

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// Precedence, loosest first.
const (
	quantifier = iota
	implication
	conditional
	disjunction
	conjunction
	negation
	comparison
	sum
	product
	unary
	atom
)

type writer struct {
	fn    *ir.Func
	loop  *ir.Loop
	names map[*ir.Var]string
	ok    bool
}

// InLoop writes exprs, separated by commas, as they would be in a clause of a
// loop of f. It reports false if one has no such spelling.
func InLoop(f *ir.Func, loop *ir.Loop, exprs ...*ir.Node) (string, bool) {
	w := &writer{fn: f, loop: loop, names: map[*ir.Var]string{loop.Counter: "loop_index()"}, ok: true}
	for _, b := range loop.Scope {
		e := b.Expr
		for e.Op == ir.Cast {
			e = e.Args[0]
		}
		if e.Op == ir.Load {
			w.names[e.Var] = b.Name
		}
	}
	text := w.list(exprs)
	return text, w.ok
}

func (w *writer) list(exprs []*ir.Node) string {
	parts := make([]string, len(exprs))
	for i, e := range exprs {
		parts[i] = w.expr(e, min(len(exprs)-1, implication))
	}
	return strings.Join(parts, ", ")
}

// expr writes n where nothing looser than level may stand.
func (w *writer) expr(n *ir.Node, level int) string {
	text, own := w.node(n)
	if own < level {
		return "(" + text + ")"
	}
	return text
}

func (w *writer) binary(a *ir.Node, op string, b *ir.Node, level int) (string, int) {
	left := level
	if level == comparison {
		left++
	}
	return w.expr(a, left) + " " + op + " " + w.expr(b, level+1), level
}

func (w *writer) node(n *ir.Node) (string, int) {
	a := n.Args
	switch n.Op {
	case ir.Const:
		return witness.Format(n.Type, n.Value), unary
	case ir.Load, ir.Old:
		if name := w.names[n.Var]; name != "" && n.Op == ir.Load {
			return name, atom
		} else if n.N == 0 && slices.ContainsFunc(w.fn.Params, func(p *ir.Param) bool { return p.Var == n.Var }) {
			return "old(" + n.Var.Name + ")", atom
		}
	case ir.Not:
		return w.test(a[0], true)
	case ir.Eq, ir.Lt, ir.Le, ir.Contains, ir.Has, ir.Is:
		return w.test(n, false)
	case ir.And:
		return w.binary(a[0], "and", a[1], conjunction)
	case ir.Or:
		if a[0].Op == ir.Not {
			return w.expr(a[0].Args[0], conditional) + " ==> " + w.expr(a[1], implication), implication
		}
		return w.binary(a[0], "or", a[1], disjunction)
	case ir.Cond:
		return w.expr(a[1], disjunction) + " if " + w.expr(a[0], disjunction) + " else " + w.expr(a[2], conditional), conditional
	case ir.Add, ir.Concat:
		return w.binary(a[0], "+", a[1], sum)
	case ir.Sub:
		return w.binary(a[0], "-", a[1], sum)
	case ir.Mul, ir.FloorDiv, ir.Mod:
		return w.binary(a[0], map[ir.Op]string{ir.Mul: "*", ir.FloorDiv: "//", ir.Mod: "%"}[n.Op], a[1], product)
	case ir.Len:
		return "len(" + w.expr(a[0], conditional) + ")", atom
	case ir.Index, ir.Item, ir.Lookup:
		if text := w.expr(a[0], atom) + "[" + w.expr(a[1], conditional) + "]"; a[0].Type == ir.Str {
			return "ord(" + text + ")", atom
		} else {
			return text, atom
		}
	case ir.Slice:
		return w.expr(a[0], atom) + "[" + w.bound(a[1]) + ":" + w.bound(a[2]) + "]", atom
	case ir.Field:
		if t := a[0].Type; t.Kind == ir.KRecord {
			return w.expr(a[0], atom) + "." + t.Decl.Names[n.N], atom
		}
		return fmt.Sprintf("%s[%d]", w.expr(a[0], atom), n.N), atom
	case ir.Cast:
		return w.node(a[0])
	case ir.Keys:
		return "list(" + w.expr(a[0], conditional) + ")", atom
	case ir.Copy:
		if a[0].Type != ir.Str && n.Type.Kind == ir.KList {
			return "list(" + w.expr(a[0], conditional) + ")", atom
		}
	case ir.MakeSeq, ir.MakeProduct:
		return w.display(n)
	case ir.Forall, ir.Exists:
		head := strings.ToLower(n.Op.String()) + " " + w.domain(n)
		return head + " :: " + w.expr(a[2], quantifier), quantifier
	case ir.Build:
		if n.Type.Kind == ir.KList {
			domain := w.domain(n)
			return "[" + w.expr(a[2], conditional) + " for " + domain + "]", atom
		}
	case ir.Call:
		return w.call(n)
	}
	w.ok = false
	return "", atom
}

func (w *writer) bound(n *ir.Node) string {
	if n.Type == ir.None {
		return ""
	}
	return w.expr(n, sum)
}

// test writes a comparison or its negation.
func (w *writer) test(n *ir.Node, negated bool) (string, int) {
	pick := func(plain, opposite string) string { return map[bool]string{false: plain, true: opposite}[negated] }
	switch a := n.Args; {
	case n.Op == ir.Eq:
		return w.binary(a[0], pick("==", "!="), a[1], comparison)
	case n.Op == ir.Lt:
		return w.binary(a[0], pick("<", ">="), a[1], comparison)
	case n.Op == ir.Le:
		return w.binary(a[0], pick("<=", ">"), a[1], comparison)
	case (n.Op == ir.Contains || n.Op == ir.Has) && a[0].Type == ir.Str:
		return w.binary(ir.New(ir.MakeSeq, ir.Str, a[1]), pick("in", "not in"), a[0], comparison)
	case n.Op == ir.Contains || n.Op == ir.Has:
		return w.binary(a[1], pick("in", "not in"), a[0], comparison)
	case n.Op == ir.Is && n.Of == ir.None:
		return w.binary(a[0], pick("is", "is not"), ir.NewNone(), comparison)
	case n.Op == ir.Is:
		w.ok = w.ok && ir.UnionOf(n.Of, ir.None) == a[0].Type
		return w.binary(a[0], pick("is not", "is"), ir.NewNone(), comparison)
	}
	return "not " + w.expr(n, negation), negation
}

func (w *writer) display(n *ir.Node) (string, int) {
	switch {
	case n.Type == ir.Str && len(n.Args) == 1:
		code := w.expr(n.Args[0], conditional)
		if e := n.Args[0]; (e.Op == ir.Index || e.Op == ir.Item) && e.Args[0].Type == ir.Str {
			return code[len("ord(") : len(code)-1], atom
		}
		return "chr(" + code + ")", atom
	case n.Type.Kind == ir.KList:
		return "[" + w.list(n.Args) + "]", atom
	}
	w.ok = w.ok && n.Type.Kind == ir.KTuple && len(n.Args) > 1
	return "(" + w.list(n.Args) + ")", atom
}

// domain names the variable of the binder n, and writes "j in range(...)".
func (w *writer) domain(n *ir.Node) string {
	bounds := n.Args[:2]
	if w.expr(bounds[0], quantifier) == "0" {
		bounds = bounds[1:]
	}
	text := w.list(bounds)
	for i := 0; ; i++ {
		name := string("jkmpq"[i%5]) + strings.Repeat("_", i/5)
		taken := slices.ContainsFunc(w.loop.Scope, func(b ir.Binding) bool { return b.Name == name })
		if !taken && !slices.Contains(slices.Collect(maps.Values(w.names)), name) {
			w.names[n.Var] = name
			return name + " in range(" + text + ")"
		}
	}
}

func (w *writer) call(n *ir.Node) (string, int) {
	f, a := n.Func, n.Args
	if f.Origin != ir.Prelude {
		_, method, isMethod := strings.Cut(f.Name, ".")
		if w.ok = w.ok && f.Module == w.fn.Module; isMethod && len(a) > 0 {
			return w.expr(a[0], atom) + "." + method + "(" + w.list(a[1:]) + ")", atom
		}
		return f.Name + "(" + w.list(a) + ")", atom
	}
	owner, name, qualified := strings.Cut(f.Spelling, ".")
	operator := map[string]string{"__pow__": "**", "__and__": "&", "__or__": "|", "__xor__": "^", "__lshift__": "<<", "__rshift__": ">>"}[name]
	switch {
	case f.Name == "total":
		return "sum(" + w.list(a) + ")", atom
	case f.Name == "power" || operator != "":
		return "(" + w.expr(a[0], atom) + " " + cmp.Or(operator, "**") + " " + w.expr(a[1], atom) + ")", atom
	case f.Name == "occurrences" && a[0].Type.Kind == ir.KList:
		return w.expr(a[0], atom) + ".count(" + w.list(a[1:]) + ")", atom
	case f.Name == "kept" && a[0].Op == ir.Build && a[0].Args[2].Op == ir.MakeProduct:
		domain, pair := w.domain(a[0]), a[0].Args[2].Args
		return "[" + w.expr(pair[1], conditional) + " for " + domain + " if " + w.expr(pair[0], disjunction) + "]", atom
	case qualified && slices.Contains([]string{"str", "bytes", "list", "dict", "set", "int"}, owner) && !strings.HasPrefix(name, "__"):
		return w.expr(a[0], atom) + "." + name + "(" + w.list(a[1:]) + ")", atom
	}
	w.ok = w.ok && f.Spelling != "" && !strings.HasPrefix(name, "__")
	return f.Spelling + "(" + w.list(a) + ")", atom
}
