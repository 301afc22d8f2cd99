package logic

import (
	"slices"
	"strings"
)

// Query is a list of things to prove, each from the facts before it.
type Query struct {
	*Builder
	Lemmas []Fact // proved elsewhere; available to every goal
	Steps  []Step
}

// Step is exactly one of: a fact, a goal, or steps whose facts end with them.
type Step struct {
	Fact  *Term
	Goal  *Term
	ID    int // of a goal: its position among the query's goals
	Scope []Step
}

// Select returns steps with only the wanted goals, and only the facts that
// those can use.
func Select(steps []Step, wanted func(id int) bool) []Step {
	var out []Step
	end := 0
	for _, s := range steps {
		if s.Fact == nil {
			if s.Scope = Select(s.Scope, wanted); len(s.Scope) == 0 && (s.Goal == nil || !wanted(s.ID)) {
				continue
			}
			end = len(out) + 1
		}
		out = append(out, s)
	}
	return out[:end]
}

// Goals calls visit on each goal of steps, with the facts that it may use. The
// slice is valid only during the call.
func Goals(steps []Step, visit func(goal Step, facts []*Term)) {
	var walk func(steps []Step, facts []*Term)
	walk = func(steps []Step, facts []*Term) {
		for _, s := range steps {
			switch {
			case s.Fact != nil:
				facts = append(facts, s.Fact)
			case s.Goal != nil:
				visit(s, facts)
			default:
				walk(s.Scope, facts)
			}
		}
	}
	walk(steps, nil)
}

// Terms calls visit on each fact and goal of steps.
func Terms(steps []Step, visit func(*Term)) {
	for _, s := range steps {
		if s.Fact != nil {
			visit(s.Fact)
		} else if s.Goal != nil {
			visit(s.Goal)
		}
		Terms(s.Scope, visit)
	}
}

// Extras selects the facts that help some proofs and slow down the rest.
type Extras struct{ Native, Rare bool }

// Background returns the lemmas and the theory's facts that steps can trigger.
func (q *Query) Background(steps []Step, extras Extras) []Fact {
	g := &background{Builder: q.Builder, extras: extras, seen: map[*Term]bool{}, used: map[Symbol]bool{}, tried: map[trial]bool{}}
	g.waiting = slices.DeleteFunc(slices.Clone(q.Lemmas), func(f Fact) bool { return !extras.Rare && strings.Contains(f.Name, ":rare_") })
	Terms(steps, g.scan)
	for progress := true; progress; {
		progress = false
		for i := 0; i < len(g.waiting); i++ {
			if f := g.waiting[i]; f.Term != nil && g.triggered(f.Term) {
				g.waiting[i].Term, g.chosen, progress = nil, append(g.chosen, f), true
				g.scan(f.Term)
			}
		}
	}
	return g.chosen
}

type background struct {
	*Builder
	extras          Extras
	seen            map[*Term]bool
	used            map[Symbol]bool
	tried           map[trial]bool
	waiting, chosen []Fact
}

type trial struct {
	form int
	sort *Sort
}

// longDisplay is the length above which a closed display gets a fact of its own.
const longDisplay = 2

func (g *background) scan(root *Term) {
	root.Walk(g.seen, func(t *Term) {
		if !t.IsApplication() {
			return
		}
		if t.Op == Seq && t.Free == 0 && len(t.Args) > longDisplay {
			g.used[t.Symbol()] = true
			g.waiting = append(g.waiting, Fact{"display", g.display(t)})
			return
		}
		s := t.Symbol()
		if t.Op == Seq && !g.tried[trial{-1 - s.Arity, s.Sort}] {
			g.tried[trial{-1 - s.Arity, s.Sort}] = true
			g.waiting = append(g.waiting, g.DisplayFact(s.Sort, s.Arity))
		}
		if g.used[s] {
			return
		}
		g.used[s] = true
		switch {
		case t.Op == Same && s.Sort.Kind >= ProductSort:
			g.waiting = append(g.waiting, g.SameFact(s.Sort))
		case t.Op != Apply:
			g.offer(s)
		case g.extras.Rare && slices.ContainsFunc(t.Args, func(a *Term) bool { return a.Sort.Extensional() }):
			g.waiting = append(g.waiting, g.CongruenceFact(t))
		}
	})
}

// offer instantiates the facts that have a trigger which starts with s.
func (g *background) offer(s Symbol) {
	for i, form := range factForms() {
		name := form.list[0].atom
		if strings.HasPrefix(name, "native_") && !g.extras.Native || strings.HasPrefix(name, "rare_") && !g.extras.Rare {
			continue
		}
		if g.tried[trial{i, s.Sort}] || !form.about(s) {
			continue
		}
		g.tried[trial{i, s.Sort}] = true
		g.waiting = append(g.waiting, g.fact(form, s.Sort, s.Sort))
	}
}

// about reports whether the fact's first trigger applies s to a plain variable
// of its kind of sort, or s is the empty map and the trigger holds that.
func (form sexpr) about(s Symbol) bool {
	var find func(e sexpr) bool
	find = func(e sexpr) bool {
		if len(e.list) == 0 {
			return false
		}
		if e.list[0].atom == s.Op.String() && (len(e.list) == 1 || e.list[1].atom != "") {
			return s.Op != Same || (e.list[1].atom == "m") == (s.Sort.Kind == MapSort)
		}
		return slices.ContainsFunc(e.list, find)
	}
	return slices.ContainsFunc(form.list[1:len(form.list)-1], find)
}

// triggered reports whether all the functions of one of t's triggers are in use.
func (g *background) triggered(t *Term) bool {
	var present func(*Term) bool
	absent := func(t *Term) bool { return !present(t) }
	present = func(t *Term) bool {
		return (!t.IsApplication() || t.Free == 0 && t.Op != Empty || g.used[t.Symbol()]) && !slices.ContainsFunc(t.Args, absent)
	}
	return len(t.Triggers) == 0 || slices.ContainsFunc(t.Triggers, func(trigger []*Term) bool { return !slices.ContainsFunc(trigger, absent) })
}
