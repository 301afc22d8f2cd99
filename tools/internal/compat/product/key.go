package product

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Key identifies what f does. Functions with one key have the same IR across
// their closures, up to names, positions, contracts and ghost code.
func (l *Linker) Key(f *ir.Func) string {
	key, ok := l.keys[f]
	if !ok {
		w := &keyWriter{Linker: l, cycle: []*ir.Func{f}}
		for i := 0; i < len(w.cycle); i++ {
			w.function(w.cycle[i])
		}
		key = w.sum()
		l.keys[f] = key
	}
	return key
}

// DomainKey identifies the arguments that f admits, in the way of [Linker.Key].
func (l *Linker) DomainKey(f *ir.Func) string {
	w := &keyWriter{Linker: l}
	w.params(f)
	for _, c := range f.Requires {
		w.node(c.Expr)
	}
	return w.sum()
}

type keyWriter struct {
	*Linker
	text  []byte
	vars  map[*ir.Var]int
	cycle []*ir.Func // the functions that call each other, as they are met
}

func (w *keyWriter) sum() string {
	sum := sha256.Sum256(w.text)
	return hex.EncodeToString(sum[:])
}

func (w *keyWriter) word(s string) {
	w.number(len(s))
	w.text = append(w.text, s...)
}

func (w *keyWriter) number(n int) { w.text = append(strconv.AppendInt(w.text, int64(n), 10), ' ') }

func (w *keyWriter) variable(v *ir.Var) {
	if _, ok := w.vars[v]; !ok {
		w.vars[v] = len(w.vars)
		w.word(v.Type.Key())
	}
	w.number(w.vars[v])
}

func (w *keyWriter) params(f *ir.Func) {
	w.vars = map[*ir.Var]int{}
	w.number(len(f.Params))
	for _, p := range f.Params {
		w.variable(p.Var)
	}
}

func (w *keyWriter) function(f *ir.Func) {
	w.params(f)
	w.word(f.Result.Type.Key())
	if f.Origin == ir.Prelude || f.Body == nil {
		w.word(f.ID)
	}
	if f.Body == nil {
		w.word(w.unseen(f))
	} else {
		w.node(f.Body)
	}
}

func (w *keyWriter) node(n *ir.Node) {
	args := n.Args
	if n.Op == ir.Ghost {
		n, args = ir.NewNone(), nil
	} else if n.Op == ir.Block && len(args) > 0 {
		last := len(args) - 1
		args = append(slices.DeleteFunc(slices.Clone(args[:last]), func(a *ir.Node) bool { return a.Op == ir.Ghost }), args[last])
	}
	w.number(int(n.Op))
	w.word(n.Type.Key())
	w.word(n.Name)
	if n.Op != ir.Raise { // who raised is not observed
		w.number(n.N)
	}
	switch {
	case n.Op == ir.Const:
		w.value(n.Value)
	case n.Var != nil:
		w.variable(n.Var)
	case n.Loop != nil:
		w.variable(n.Loop.Counter)
	case n.Of != nil:
		w.word(n.Of.Key())
	case n.Func != nil && len(w.cycle) > 0 && n.Func.Cycle != "" && n.Func.Cycle == w.cycle[0].Cycle:
		if !slices.Contains(w.cycle, n.Func) {
			w.cycle = append(w.cycle, n.Func)
		}
		w.word("#" + strconv.Itoa(slices.Index(w.cycle, n.Func)))
	case n.Func != nil:
		w.word(w.Key(n.Func))
	}
	w.number(len(n.Classes))
	for _, c := range n.Classes {
		w.word(c.Key())
	}
	w.number(len(args))
	for _, a := range args {
		w.node(a)
	}
}

func (w *keyWriter) value(v ir.Value) {
	switch v := v.(type) {
	case ir.Seq:
		w.number(len(v))
		for _, part := range v {
			w.value(part)
		}
	case ir.Map:
		w.value(v.Keys)
		w.value(v.Values)
	case ir.Variant:
		w.word(v.Type.Key())
		w.value(v.Value)
	default:
		w.word(fmt.Sprint(v))
	}
}

// Partial reports whether the model of f may fail to describe some run. Equal
// keys then do not show equal behaviour.
func Partial(f *ir.Func) bool {
	partial := false
	seen := map[*ir.Func]bool{f: true}
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		partial = partial || n.Op == ir.Stuck && n.Name != "internal" // which marks dead code
		if g := n.Func; n.Op == ir.Call && !seen[g] {
			seen[g] = true
			// A built-in with a contract is proved to be described wherever its requires hold.
			if g.Origin == ir.Prelude && g.Contract {
				partial = partial || len(g.Requires) > 0
			} else {
				walkCode(g.Body, visit)
			}
		}
		return !partial
	}
	walkCode(f.Body, visit)
	return partial
}

// walkCode is [ir.Node.Walk] over only what Python runs.
func walkCode(n *ir.Node, visit func(*ir.Node) bool) {
	if n != nil && n.Op != ir.Ghost && visit(n) {
		for _, a := range n.Args {
			walkCode(a, visit)
		}
	}
}

// Reached returns f and the functions that running it may call, in the order
// that they are met.
func Reached(f *ir.Func) []*ir.Func {
	all := []*ir.Func{f}
	for i := 0; i < len(all); i++ {
		walkCode(all[i].Body, func(n *ir.Node) bool {
			if n.Op == ir.Call && !slices.Contains(all, n.Func) {
				all = append(all, n.Func)
			}
			return true
		})
	}
	return all
}

// reaches reports whether running f may run a node that satisfies pred.
func reaches(f *ir.Func, pred func(owner *ir.Func, n *ir.Node) bool) (found bool) {
	for _, g := range Reached(f) {
		walkCode(g.Body, func(n *ir.Node) bool {
			found = found || pred(g, n)
			return !found
		})
	}
	return found
}

// Makes reports whether f, apart from the unmodelled code that it calls, may create a mutable object of a wanted type.
func Makes(f *ir.Func, wanted func(*ir.Type) bool) bool {
	passesOn := []ir.Op{ir.Load, ir.Index, ir.Item, ir.Lookup, ir.Field, ir.Cast, ir.Cond, ir.Block, ir.Try, ir.Handler, ir.Finally, ir.Call}
	return reaches(f, func(_ *ir.Func, n *ir.Node) bool {
		return !slices.Contains(passesOn, n.Op) && n.Type.Contains(func(t *ir.Type) bool { return t.Mutable() && (t == n.Type || n.Op == ir.Const) && wanted(t) })
	})
}
