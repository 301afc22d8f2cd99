package admit

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// trait is something that a function's own code does, and that matters to all that call it.
type trait uint8

const (
	stops       trait = iota // it names StopIteration as something raised
	unmodelled               // its body is not known
	comparesAny              // it compares or hashes values of [anyType]
	anyOrNone                // it can tell one of those from None
	anyInClass               // a class holds one
)

func (s *Session) traitsOf(f *ir.Func, found func(trait)) {
	if f.Origin == ir.Assumed || f.Origin == ir.Opaque {
		found(unmodelled)
	}
	if in := s.instances[f]; f.Origin != ir.Prelude && (in.busy && spellsStop(in.fn.def) ||
		slices.ContainsFunc(f.Roots(), func(root *ir.Node) bool { return root.Any(raisesStop) })) {
		found(stops)
	}
	if s.abstracts {
		usesOfAny(f, found)
	}
}

// does reports whether f, or what it calls, has the trait.
func (s *Session) does(f *ir.Func, t trait) bool {
	traits, _ := s.traits.Of(f)
	return slices.Contains(traits, t)
}

// thrownBy finds the classes that the operations in the body of f may raise, caught or not.
func thrownBy(f *ir.Func, found func(*ir.Class)) {
	f.Body.Walk(func(n *ir.Node) bool {
		if e, ok := n.Throws(); ok {
			found(e.Class)
		}
		return true
	})
}
