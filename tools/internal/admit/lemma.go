package admit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/prelude"
)

// vocabulary is the prelude functions, and the arithmetic, that a proof can meet.
type vocabulary struct {
	s         *Session
	funcs     map[*ir.Func]bool
	byName    map[string][]*instance
	nonlinear bool // a remainder or quotient by something that is not constant
}

// learn adds what f mentions. The body of a prelude function with a contract is seen only in its own proof.
func (v *vocabulary) learn(f *ir.Func, proved bool) {
	if v.funcs[f] {
		return
	}
	v.funcs[f] = true
	if in := v.s.instances[f]; in != nil && in.fn != nil && f.Origin == ir.Prelude {
		v.byName[f.Name] = append(v.byName[f.Name], in)
	}
	for _, root := range f.Roots() {
		if root == f.Body && f.Origin == ir.Prelude && f.ByContract() && !proved {
			continue
		}
		root.Walk(func(n *ir.Node) bool {
			if n.Op == ir.Call {
				v.learn(n.Func, slices.Contains(v.s.roots, n.Func))
			}
			v.nonlinear = v.nonlinear || (n.Op == ir.Mod || n.Op == ir.FloorDiv) && n.Args[1].Op != ir.Const
			return true
		})
	}
}

func (s *Session) vocabulary() *vocabulary {
	v := &vocabulary{s: s, funcs: map[*ir.Func]bool{}, byName: map[string][]*instance{}, nonlinear: s.adoptedNonlinear}
	for _, f := range s.roots {
		v.learn(f, true)
	}
	for _, f := range s.adopted {
		v.learn(f, false)
	}
	return v
}

// Adopt makes the lemmas of [Session.Program] cover the built-ins that other's
// functions use as well, for a proof about functions of both sessions.
func (s *Session) Adopt(other *Session) {
	v := other.vocabulary()
	s.adoptedNonlinear = s.adoptedNonlinear || v.nonlinear
	for _, name := range slices.Sorted(maps.Keys(v.byName)) {
		if prelude.Load().Defs[name] == nil {
			continue // it is generated for a pattern, and has no lemmas
		}
		for _, theirs := range v.byName[name] {
			if ours := s.preludeInstance(name, theirs.typeArgs, theirs.types); ours.fault == nil {
				add(&s.adopted, ours.f)
			}
		}
	}
}

// lemmas returns the instances of the prelude's lemmas that have a trigger whose functions are all in use.
func (s *Session) lemmas() (lemmas []*ir.Func) {
	v := s.vocabulary()
	if len(v.byName) == 0 && !v.nonlinear {
		return nil
	}
	for known := -1; known < len(lemmas); {
		known = len(lemmas)
		for _, def := range prelude.Load().Lemmas {
			for _, f := range v.instances(def) {
				if !slices.Contains(lemmas, f) && slices.ContainsFunc(f.Triggers, v.meets) {
					lemmas = append(lemmas, f)
					v.learn(f, false)
				}
			}
		}
	}
	slices.SortFunc(lemmas, func(a, b *ir.Func) int { return cmp.Or(a.Rank-b.Rank, strings.Compare(a.ID, b.ID)) })
	return lemmas
}

func (v *vocabulary) meets(trigger []*ir.Node) bool {
	return !slices.ContainsFunc(trigger, func(term *ir.Node) bool {
		return term.Any(func(n *ir.Node) bool { return n.Op == ir.Call && !v.funcs[n.Func] })
	})
}

// instances lowers a lemma at the types of the functions in use that its triggers name.
func (v *vocabulary) instances(def *prelude.Def) (funcs []*ir.Func) {
	for _, trigger := range def.Triggers {
		var uses []*instance
		met := true
		for _, name := range trigger {
			met = met && len(v.byName[name]) > 0
			uses = append(uses, v.byName[name]...)
		}
		if len(trigger) == 0 && v.nonlinear {
			uses = append(uses, &instance{})
		}
		for _, use := range uses {
			if !met {
				break
			}
			if f := v.s.preludeInstance(def.Name, use.typeArgs, use.types); f.fault == nil && f.sharing == nil {
				add(&funcs, f.f)
			}
		}
	}
	return funcs
}

// preludeInstance lowers a prelude def like another use: its variables have the
// types of those of the same name, or else of the only one, or else int.
func (s *Session) preludeInstance(name string, like bindings, likeTypes []*ir.Type) (in *instance) {
	why := catch(func() {
		fn := s.preludeDef(name)
		l := s.around(fn, fn.unit)
		r := request{typeArgs: bindings{}, declared: true}
		sequence := ir.ListOf(ir.Int)
		if i := slices.IndexFunc(likeTypes, (*ir.Type).IsSeq); i >= 0 {
			sequence = likeTypes[i]
		}
		for _, p := range s.signature(fn) {
			p.shape.any(func(sh *shape) bool {
				if t := like[sh.name]; sh.form == variableForm && t != nil {
					r.typeArgs[sh.name] = t
				} else if sh.form == variableForm && len(like) == 1 {
					r.typeArgs[sh.name] = slices.Collect(maps.Values(like))[0]
				}
				return false
			})
			l.sample(p.shape, r.typeArgs)
			t := l.preludeType(p.shape, sequence, r.typeArgs)
			if t == nil || !l.withinLimits(p.shape, r.typeArgs) {
				panic(l.refusal("unsupported-arguments", "", "`%s` is not defined at these types", name))
			}
			r.types, r.declared = append(r.types, t), r.declared && !p.shape.has(variableForm, abstractForm, unknownForm)
		}
		in = s.instantiate(fn, r)
		s.settle(in.f)
	})
	if why != nil {
		return &instance{fault: why}
	}
	return in
}

// Prelude admits the prelude's definitions and lemmas for their own proof. A
// generic one is admitted at int, or at each of its variables' constraints, and
// then at each of the further types. It must be the session's first use.
func (s *Session) Prelude(further ...*ir.Type) (entries []Entry) {
	s.provesPrelude = true
	for _, def := range prelude.Load().All {
		var fn *function
		samples := []*ir.Type{nil}
		why := catch(func() {
			fn = s.preludeDef(def.Name)
			for _, p := range s.signature(fn) {
				p.shape.any(func(sh *shape) bool {
					if sh.form == variableForm && !sh.bound && len(sh.args) > 1 {
						for _, limit := range sh.args[1:] {
							add(&samples, s.around(fn, fn.unit).resolve(limit, nil))
						}
					} else if sh.form == variableForm {
						for _, t := range further {
							add(&samples, t)
						}
					}
					return false
				})
			}
		})
		m := s.preludeModule(def.File.Name)
		if def.Primitive {
			continue
		}
		for _, t := range samples {
			in, like := &instance{fault: why}, bindings{}
			if t != nil {
				like[""] = t
			}
			if why == nil {
				in = s.preludeInstance(def.Name, like, nil)
			}
			e := m.entry(def.Name, *m.source.pos(fileStart()), in.fault, in.sharing)
			if e.Diagnostics == nil {
				e.Func, e.Pos = in.f, *in.f.Pos
				add(&s.roots, in.f)
			}
			entries = append(entries, e)
		}
	}
	return entries
}
