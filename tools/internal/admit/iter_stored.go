package admit

// An iterator that is assigned to a local, and consumed once, is lowered where
// it is consumed. That is exact if making it has no effect, and if all that it
// reads is the same there as where it was made.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// storedIterable is the meaning of a local that holds an iterator, a range or a view.
type storedIterable struct {
	expr   syntax.Expr
	lazy   bool
	self   *local
	made   frame
	in     *instance
	copies [][2]*ir.Var // each mutable container that it reads, and what that held
}

// storeIterable lowers `name = e` if e has no value of its own, or returns nil.
func (l *lowerer) storeIterable(name *syntax.Name, e syntax.Expr) *ir.Node {
	if l.inst == nil || !l.isFused(e) || l.enumeration(e) != nil {
		return nil
	}
	uses := 0
	l.walkFunction(func(n syntax.Node) {
		if use, ok := n.(*syntax.Name); ok && use.ID == name.ID && use.Ctx == syntax.Load && !precedes(use.Pos(), e.End()) {
			uses++
		}
	})
	if (uses > 1 || l.inst.fn.builds) && l.isLazy(e) || runsWith(e, name.ID) {
		panic(l.refusal("unsupported-iterator", "wrap it in list()", "`%s` holds an iterator, which only its first use would see", name.ID))
	}
	stored := &storedIterable{expr: e, lazy: l.isLazy(e), self: l.target(name.ID), made: l.frame, in: l.inst}
	it := l.iterate(e)
	if !l.readsOnly(ir.NewBlock(it.setup...)) {
		panic(l.storedIterator("an iterator with a side effect"))
	}
	if dict, view := l.dictView(e); dict != nil && view != "keys" && !dict.IsPlace() && dict.Op != ir.Const && holdsMutable(dict.Type.Args[1]) {
		panic(l.storedIterator("a view of a dict that has no name")) // each use would make its values anew
	}
	stmts := slices.Clone(it.setup)
	for _, v := range freeVariables(l.listOf(e)) {
		if holdsMutable(v.Type) {
			kept := temp(v.Type)
			stmts, stored.copies = append(stmts, kept.Assign(v.Load())), append(stored.copies, [2]*ir.Var{v, kept})
		}
	}
	l.set(stored.self, &binding{static: stored})
	return then(stmts, ir.NewNone())
}

// walkFunction visits the syntax of the function that is being lowered, if there is one.
func (l *lowerer) walkFunction(visit func(syntax.Node)) {
	if l.inst != nil {
		syntax.Walk(l.inst.fn.def, visit)
	}
}

func precedes(a, b syntax.Pos) bool { return a.Line < b.Line || a.Line == b.Line && a.Col < b.Col }

// runsWith reports whether code that the iterator e runs later names name.
func runsWith(e syntax.Expr, name string) (found bool) {
	syntax.Walk(e, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Lambda:
			found = found || countReads(n, name) > 0
		case *syntax.GeneratorExp:
			found = found || countReads(n, name) > countReads(n.Generators[0].Iter, name)
		}
	})
	return found
}

// storedAt returns the iterable that the name e holds, or nil.
func (l *lowerer) storedAt(e syntax.Expr) *storedIterable {
	name, ok := e.(*syntax.Name)
	if !ok {
		return nil
	}
	x := l.scope.lookup(name.ID)
	if x == nil || l.env[x] == nil {
		return nil
	}
	stored, _ := l.env[x].static.(*storedIterable)
	return stored
}

func (l *lowerer) iterateStored(s *storedIterable) *iteration {
	moved := s.in != l.inst || s.made.scope != l.scope || s.made.loop != l.loop
	for x, b := range s.made.env {
		moved = moved || x != s.self && s.reads(l, x) && l.env[x] != b
	}
	if moved {
		panic(l.refusal("unsupported-iterator", "wrap it in list()", "this iterator is consumed in a nested loop or scope, or after what it reads was rebound"))
	}
	consumed := l.env[s.self]
	l.env = l.env.with(s.self, l.binding(s.made.env, s.self))
	it := l.settled(l.iterate(s.expr))
	if l.env != nil {
		l.env = l.env.with(s.self, consumed)
	}
	for _, c := range s.copies {
		changed := ir.NewStuck("lazy-evaluation", "a container may have changed since an iterator over it was made")
		it.setup = slices.Insert(it.setup, 0, when(not(identical(c[0].Load(), c[1].Load())), changed))
	}
	return it
}

// reads reports whether the iterable may depend on the local x. Through a nested function, it may on any.
func (s *storedIterable) reads(l *lowerer, x *local) (found bool) {
	syntax.Walk(s.expr, func(n syntax.Node) {
		if name, ok := n.(*syntax.Name); ok {
			used := l.scope.lookup(name.ID)
			found = found || used == x || s.made.env[used] != nil && s.made.env[used].static != nil
		}
	})
	return found
}

// onlyRevalues reports whether the loop s, which walks a dict, changes nothing
// of it but the value of the key in hand. Its keys then stay as they are.
func (l *lowerer) onlyRevalues(s *syntax.For, it *iteration, body *ir.Node) bool {
	target := s.Target
	if pair, ok := target.(*syntax.Tuple); ok && it.view == "items" && len(pair.Elts) == 2 {
		target = pair.Elts[0]
	} else if it.view != "keys" {
		return false
	}
	key, ok := target.(*syntax.Name)
	if !ok || len(it.walks) != 1 || !l.plain(it.walks[0].Type.Elem()) {
		return false
	}
	dict := it.walks[0]
	isKey := func(n *ir.Node) bool { return n.Op == ir.Load && n.Var.Name == key.ID && !l.inner[n.Var] }
	assigned := 0
	return !body.Any(func(n *ir.Node) (bad bool) {
		if n.Op == ir.Assign && n.Var.Name == key.ID {
			assigned++
		}
		n.Updated(func(place *ir.Node) {
			if l.mayShare(place.Root(), dict) && placeDepth(place) == 0 {
				put := n.Args[len(n.Args)-1]
				bad = bad || n.Op != ir.Update || put.Op != ir.Put || put.Args[0].Var != dict || place.Var != dict || !isKey(put.Args[1])
			}
		})
		return bad || assigned > 1 || n.Op == ir.Assign && n.Var == dict
	})
}
