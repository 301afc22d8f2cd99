package alias

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

const hintCopy = "change the object through one name only, as in `grid[i].append(x)`, or take a copy first, as in `list(xs)`"

// read refuses the function if h is stale.
func (a *analysis) read(h holder) {
	why, stale := a.now.stale[h]
	if !stale {
		return
	}
	if h == why.through {
		a.refuse(codeShared, why.pos, fmt.Sprintf("this changes an object that %s may hold in two places", a.describe(h)),
			"build each part separately, as in `[[0] * m for _ in range(n)]`; the parts of an argument can always be shared, so copy them or replace the part whole")
		return
	}
	where := ""
	if a.pos != nil && a.pos != a.f.Pos {
		where = fmt.Sprintf(", which is used at line %d", a.pos.Line)
	} else if h.isParam(a.f) {
		where = ", which the caller can see"
	}
	a.refuse(codeShared, why.pos, fmt.Sprintf("this changes an object that may also be held by %s%s", a.describe(h), where), hintCopy)
}

func (a *analysis) describe(h holder) string {
	if v := a.vars[h]; v != nil && v.Name != "" {
		return "`" + v.Name + "`"
	}
	return "a value computed earlier"
}

// write records a change to the object in s, which the model applies to the
// variable through. If whole, the object is that variable's own.
func (a *analysis) write(s slot, through holder, whole bool) {
	for _, other := range a.now.shares.partners(s) {
		switch h := other.holder; {
		case h == constants:
			a.refuse(codeConstant, a.pos, "this may change a module's constant, a default argument, or an object that unseen code returned",
				"change a copy, as in `dict(DEFAULTS)`, or make the constant immutable")
		case h == outside || h == created:
		case h.isOrigin(a.f):
			a.written[other] = true
		case whole && isTop(other.path) && a.oneCell(through, h):
		default:
			if _, already := a.now.stale[h]; !already {
				a.now.stale[h] = change{a.pos, through}
			}
		}
	}
}

// oneCell reports whether the model binds g and h to one cell whenever they are one object.
func (a *analysis) oneCell(g, h holder) bool {
	return g.isParam(a.f) && h.isParam(a.f) && a.entry.cells[[2]holder{g, h}]
}

// mayBe reports whether g and h may be one object.
func (a *analysis) mayBe(g, h holder) bool {
	return slices.ContainsFunc(a.now.shares.from(g), func(e edge) bool {
		return e.b.holder == h && isTop(e.a.path) && isTop(e.b.path)
	})
}

// mirror gives the new contents of v to the parameters that may share its cell.
func (a *analysis) mirror(v *ir.Var) {
	h := a.holder(v)
	for i := range a.f.Params {
		if a.oneCell(h, param(i)) && a.mayBe(h, param(i)) {
			twin := a.operand(v.Type)
			a.now.copy(h, twin, a.paths(v.Type))
			a.now.shares.forget(func(s slot) bool { return s.holder == twin && isTop(s.path) })
			a.now.move(twin, param(i), identity)
		}
	}
}

// pin starts a write to place. The root is held as an operand until the write
// is done, since the place would move if the root changed in between.
func (a *analysis) pin(place *ir.Node) holder {
	if cast := widened(place); cast != nil {
		a.refuse(codeWidening, a.pos, fmt.Sprintf("this changes a %s as if it were a %s", cast.Args[0].Type, cast.Type),
			"declare it with the wider type, or change a copy")
	}
	return a.load(place.Root())
}

func (a *analysis) update(place, value *ir.Node) {
	root, prefix := a.holder(place.Root()), prefixOf(place)
	pinned := a.pin(place)
	a.run(place)
	var fresh holder
	if isMany(prefix) && edits(value) && sameCode(value.Args[0], place) {
		// What stays where it was must not look like a second reference to itself.
		args := a.primitive(value)
		a.now.drop(args[0])
		args[0] = nothing
		fresh = a.construct(value, args)
	} else {
		fresh = a.eval(value)
	}
	a.read(pinned)
	a.now.drop(pinned)
	a.run(place)
	a.now.shares.forget(func(s slot) bool { return s.holder == fresh && isTop(s.path) })
	for _, m := range place.Type.Members() {
		if !m.Mutable() && !a.now.dead {
			a.refuse(codeShared, a.pos, fmt.Sprintf("a %s cannot be changed in place", m), "assign a new value")
		}
		a.write(slot{root, prefix + tag(m)}, root, prefix == "")
		if !isMany(prefix) {
			a.now.shares.forgetUnder(root, prefix+tag(m)+"/")
		}
	}
	a.read(fresh)
	a.now.move(fresh, root, reprefix("", prefix))
	a.mirror(place.Root())
}

// edits reports whether n is its first operand with a few parts changed.
func edits(n *ir.Node) bool {
	return slices.Contains([]ir.Op{ir.Push, ir.SetIndex, ir.SetField, ir.Put, ir.Remove, ir.Concat, ir.Slice}, n.Op)
}

// same refuses an identity test that the model's cells do not decide.
func (a *analysis) same(n *ir.Node) {
	g, h := a.holder(n.Args[0].Var), a.holder(n.Args[1].Var)
	writes := func(h holder) bool { return h.isParam(a.f) && a.f.Params[(h-firstParam)/2].Writes }
	switch {
	case !g.isParam(a.f) || !h.isParam(a.f) || !writes(g) && !writes(h):
		a.refuse(codeIdentity, a.pos, "`is` between objects is modelled only for two parameters of which one may change",
			"compare with `==`, or name one of them in `mutates`")
	case g != h && a.mayBe(g, h) && !a.oneCell(g, h):
		a.refuse(codeIdentity, a.pos, fmt.Sprintf("%s and %s may be one object under two names", a.describe(g), a.describe(h)),
			"pass one variable for both, or pass a copy")
	}
}

// checkOut turns arg, which was read from place, into the only reference to the
// objects at place, as far as they are not also elsewhere in the root.
func (a *analysis) checkOut(arg holder, place *ir.Node) {
	root, prefix := a.holder(place.Root()), prefixOf(place)
	if !isMany(prefix) {
		a.now.shares.forgetUnder(root, prefix)
		return
	}
	for _, e := range a.now.shares.from(arg) {
		rest, inside := strings.CutPrefix(e.b.path, prefix)
		if e.b.holder == root && inside && rest == e.a.path && !a.now.shares[edge{e.b, e.b}] {
			delete(a.now.shares, e)
			delete(a.now.shares, edge{e.b, e.a})
		}
	}
}
