package product

import (
	"slices"
	"strconv"

	"github.com/veripy/rules_veripy/tools/internal/alias"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Linker brings the functions of two programs into one, in which each ID names
// one function, and a built-in is the same function in both versions. It is not
// safe for concurrent use.
type Linker struct {
	unseen  func(*ir.Func) string
	keys    map[*ir.Func]string
	linked  map[*ir.Func]*ir.Func
	byKey   map[string]*ir.Func
	ids     map[string]int
	sharing alias.Checker
}

// NewLinker returns a linker. Unseen returns a digest of the source of a function with no body.
func NewLinker(unseen func(*ir.Func) string) *Linker {
	return &Linker{
		unseen: unseen, keys: map[*ir.Func]string{}, linked: map[*ir.Func]*ir.Func{},
		byKey: map[string]*ir.Func{}, ids: map[string]int{},
	}
}

func (l *Linker) uniqueID(id string) string {
	if l.ids[id]++; l.ids[id] > 1 {
		return id + "~" + strconv.Itoa(l.ids[id])
	}
	return id
}

// link returns the copy of f in the joint program. Only a built-in keeps its
// promises: a comparison takes no contract of the user's on trust.
func (l *Linker) link(f *ir.Func) *ir.Func {
	if g := l.linked[f]; g != nil {
		return g
	}
	key := l.Key(f)
	if f.Cycle != "" {
		key += l.DomainKey(f)
	}
	if g := l.byKey[key]; g != nil {
		l.linked[f] = g
		return g
	}
	g := new(*f)
	l.linked[f], l.byKey[key] = g, g
	g.ID = l.uniqueID(f.ID)
	if f.Cycle == f.ID {
		g.Cycle = g.ID
	} else if f.Cycle != "" {
		members := ir.Closure(f)
		g.Cycle = l.link(members[slices.IndexFunc(members, func(m *ir.Func) bool { return m.ID == f.Cycle })]).ID
	}
	c := l.clauseCopier(map[*ir.Var]*ir.Var{f.Result: f.Result})
	for _, p := range f.Params {
		c.vars[p.Var] = p.Var
	}
	if c.ghostless = f.Origin != ir.Prelude; c.ghostless {
		g.Ensures, g.Contract, g.Origin = nil, false, ir.User
		if f.Body == nil {
			g.Origin = ir.Opaque
		}
		if f.Cycle == "" {
			g.Requires, g.Decreases = nil, nil
		}
	}
	g.Requires, g.Ensures, g.Decreases, g.Triggers = c.clauses(g.Requires), c.clauses(g.Ensures), c.nodes(g.Decreases), nil
	for _, trigger := range f.Triggers {
		g.Triggers = append(g.Triggers, c.nodes(trigger))
	}
	if f.Body != nil {
		g.Body = c.node(f.Body)
	}
	return g
}

// clauseCopier returns a copier that leaves calls as calls.
func (l *Linker) clauseCopier(vars map[*ir.Var]*ir.Var) *copier {
	c := &copier{vars: vars}
	c.special = func(n *ir.Node) *ir.Node {
		if n.Op != ir.Call {
			return nil
		}
		call := c.plain(n)
		call.Func = l.link(n.Func)
		return call
	}
	return c
}

// A copier copies code with new variables.
type copier struct {
	vars      map[*ir.Var]*ir.Var
	ghostless bool                    // drop proof lines and invariants
	special   func(*ir.Node) *ir.Node // may return the copy of a node
}

func (c *copier) variable(v *ir.Var) *ir.Var {
	if c.vars[v] == nil {
		c.vars[v] = new(*v)
	}
	return c.vars[v]
}

func (c *copier) node(n *ir.Node) *ir.Node {
	if n.Op == ir.Ghost && c.ghostless {
		return ir.NewNone()
	}
	if m := c.special(n); m != nil {
		return m
	}
	return c.plain(n)
}

// plain copies n itself as it is.
func (c *copier) plain(n *ir.Node) *ir.Node {
	m := new(*n)
	m.Args = c.nodes(n.Args)
	if n.Var != nil {
		m.Var = c.variable(n.Var)
	}
	if n.Loop != nil {
		m.Loop = c.loop(n.Loop)
	}
	return m
}

func (c *copier) loop(l *ir.Loop) *ir.Loop {
	out := &ir.Loop{Counter: c.variable(l.Counter), Decreases: c.nodes(l.Decreases)}
	if !c.ghostless {
		out.Invariants = c.clauses(l.Invariants)
	}
	for _, b := range l.Scope {
		out.Scope = append(out.Scope, ir.Binding{Name: b.Name, Expr: c.node(b.Expr)})
	}
	for _, v := range l.Iterates {
		out.Iterates = append(out.Iterates, c.variable(v))
	}
	return out
}

func (c *copier) nodes(nodes []*ir.Node) []*ir.Node {
	var out []*ir.Node
	for _, n := range nodes {
		out = append(out, c.node(n))
	}
	return out
}

func (c *copier) clauses(clauses []*ir.Clause) []*ir.Clause {
	var out []*ir.Clause
	for _, clause := range clauses {
		out = append(out, &ir.Clause{Expr: c.node(clause.Expr), Ghost: clause.Ghost, Text: clause.Text})
	}
	return out
}

// Program returns the program in which p is proved, with those of lemmas that can apply.
func (l *Linker) Program(python ir.Python, p *Product, lemmas []*ir.Func) *ir.Program {
	prog := &ir.Program{Python: python}
	for _, lemma := range lemmas {
		if linked := l.link(lemma); !slices.Contains(prog.Lemmas, linked) {
			prog.Lemmas = append(prog.Lemmas, linked)
		}
	}
	prog.Funcs = ir.Closure(slices.Concat([]*ir.Func{p.Func}, p.Needs, prog.Lemmas)...)
	return prog
}
