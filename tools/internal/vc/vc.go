// Package vc turns a function and its contract into a logic.Query.
//
// It runs the IR once, symbolically. Variables hold terms; the two sides of a
// branch are merged when they meet, so the query is linear in the function's
// size. A loop is cut at its head by its invariants. What the run learns is
// recorded as facts, what it needs as goals, and a goal may use only the facts
// before it. That order is what makes it sound to assume a thing once it has
// been asked for.
//
// An exception that no handler and no contract can see is not followed: the
// goal is that it cannot happen. Other abrupt ends wait in a list of exits
// until the construct that they are aimed at collects them.
//
// A quantifier's body is run in the same way with a bound variable. Every new
// symbol inside is a function of that variable, and the body's facts and goals
// are quantified when it is left (see binder.go).
package vc

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/logic"
)

type term = *logic.Term

// The codes of obligations. An ir.Stuck brings a code of its own.
const (
	Postcondition  = "postcondition"
	Precondition   = "callee-precondition"
	Exception      = "exception"
	ClauseRaises   = "clause-raises"
	InvariantEntry = "invariant-entry"
	InvariantKept  = "invariant-preserved"
	Termination    = "termination"
	Mutation       = "undeclared-mutation"
	Aliasing       = "aliasing"
	TooLarge       = "too-large"
)

// Site is a node of a function.
type Site struct {
	Func *ir.Func
	Node *ir.Node
}

// Obligation says what one goal stands for.
type Obligation struct {
	Code     string
	Detail   string // the exception class, parameter, callee or reason
	At       Site   // the code concerned, never inside a built-in's definition
	Clause   *ir.Clause
	ClauseOf *ir.Func
	Loop     *ir.Loop // whose invariant or measure is checked
	Measure  bool     // it is about a measure
	Aliasing ir.Aliasing
	State    []Observed // the head of the latest loop, if the goal comes after one
}

// Observed is a Python expression and its value.
type Observed struct {
	Name string
	Term *logic.Term
}

// Hints add to what is written. They are checked like the rest, so they may be
// guesses.
type Hints struct {
	Invariants map[*ir.Loop][]*ir.Clause
	Measures   map[*ir.Loop][]*ir.Node // for a While with none written
	Measure    []*ir.Node              // for a function that calls only itself, with none written
	// Terminates holds loops whose termination is not asked for. The proof then
	// speaks only of the runs that leave them.
	Terminates map[*ir.Loop]bool
}

// Conditions is what must be proved of a function.
type Conditions struct {
	Query       *logic.Query
	Obligations []*Obligation // by goal ID
	Loops       []Site        // those that were cut by invariants, in callees too
	Err         error         // they could not be stated, which is a fault of the tool
}

// generator holds one symbolic run.
type generator struct {
	*logic.Builder
	prog  *ir.Program
	unit  *ir.Func
	hints Hints
	out   *Conditions

	st    state
	act   *activation
	cells int // the next free one
	exits []exit
	steps []step
	context

	entry    *activation // of the unit
	aliasing ir.Aliasing
	foreign  map[int]int // cell to group, for parameters that are one object but of different types
	observed []Observed

	sorts     map[*ir.Type]*logic.Sort
	typedness map[typedTerm]bool
	expanded  map[term]expansion
	undo      []term // the keys of expanded, in order
	tables    map[[2]term]term
	shuffles  map[term]term
	active    map[*ir.Func]int
	applied   map[*ir.Func]bool
	work      int
}

// context is what a construct sets for the code inside it.
type context struct {
	handlers  []*ir.Node // the enclosing Try and Finally nodes, through inlined calls
	permits   bool       // the unit's contract can see exceptions
	assume    bool       // safety was proved elsewhere, so checks are facts
	inClause  bool
	bound     []term
	unrolled  int // how many copies of this code are being made
	inlined   int
	loopEntry []term     // the variables as the innermost loop found them
	site      Site       // the innermost call from user code
	blame     Obligation // the clause being evaluated
}

// activation is one function's variables.
type activation struct {
	fn     *ir.Func
	cells  map[*ir.Var]int
	old    map[*ir.Var]term
	raised *ir.Exception // how the call ended, while its ensures are evaluated
	loops  []*ir.Loop
	caught []exit
}

// maxWork bounds the nodes run for one function, inlined calls included.
const maxWork = 400_000

// Generate returns the conditions under which f keeps its contract.
func Generate(prog *ir.Program, f *ir.Func, hints Hints) *Conditions {
	g := &generator{
		Builder: logic.NewBuilder(), prog: prog, unit: f, hints: hints, out: &Conditions{},
		sorts: map[*ir.Type]*logic.Sort{}, typedness: map[typedTerm]bool{}, expanded: map[term]expansion{},
		tables: map[[2]term]term{}, shuffles: map[term]term{}, active: map[*ir.Func]int{}, applied: map[*ir.Func]bool{},
	}
	aliasings := f.Aliasings()
	for _, g.aliasing = range aliasings {
		mark := g.mark()
		g.function()
		if len(aliasings) > 1 {
			g.closeScope(mark)
		}
	}
	if len(aliasings) == 0 || g.work > maxWork {
		ob := &Obligation{Code: TooLarge, At: Site{f, f.Body}}
		g.steps, g.out.Loops = []step{{kind: goal, term: g.False, ob: ob}}, nil
	}
	g.out.Query = &logic.Query{Builder: g.Builder, Steps: g.export(g.steps)}
	g.out.Query.Lemmas = g.lemmas()
	return g.out
}

func (g *generator) reset() {
	g.st, g.cells, g.exits, g.context, g.observed = state{pc: &path{all: g.True}}, 0, nil, context{unrolled: 1}, nil
}
