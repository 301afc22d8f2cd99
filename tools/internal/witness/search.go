package witness

import (
	"cmp"
	"context"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Problem is what to search for.
type Problem struct {
	Python ir.Python
	// Func gives the parameters, the aliasings and the name to print.
	Func *ir.Func
	// Others are further functions whose literals are worth trying.
	Others []*ir.Func
	// Judge runs one input. It must hand the input and the options to package
	// eval, and not look into the arguments, which may hold shadows.
	Judge func(eval.Input, eval.Options) Finding
}

// Finding is what a Judge saw.
type Finding struct {
	// Fault is empty unless the input is one of those sought. Shrinking keeps it the same.
	Fault    string
	Admitted bool // the input is inside the domain
	Spent    bool // more steps might have decided it
	Varied   bool // it depended on the order of a set
	Steps    int  // of all the runs
}

// Effort is the budget of a search.
type Effort struct {
	Samples   int // random inputs
	Steps     int // of the evaluator, for each stage
	Questions int // concolic runs, each with one batch of questions to the solver
}

// Quick gives up within milliseconds, and suits a function that may yet be
// proved. Thorough gives up within a second or two.
var (
	Quick    = Effort{Samples: 200, Steps: 150_000}
	Thorough = Effort{Samples: 6000, Steps: 8_000_000, Questions: 32}
)

const (
	sampleSteps = 20_000 // for the first run of an input
	shrinkSteps = 1_500_000
	runOverhead = 40 // what making and starting a run costs, in steps
	// Once something has failed, this many more samples look for different
	// failures, in case CPython does not confirm the first.
	encore           = 24
	maxFailures      = 3
	maxVaried        = 16 // failures to keep when the order of a set matters
	maxSlow, maxSeed = 12, 48
)

// trial is an input that has been judged.
type trial struct {
	input eval.Input
	order uint64
	Finding
}

type search struct {
	Problem
	ctx      context.Context
	solver   Solver
	sampler  *Sampler
	steps    int // left for this stage
	wanted   int
	found    []trial
	slow     []trial      // the smallest inputs that ran out of steps
	seeds    []trial      // an input of each shape, for concolic search
	climbed  []eval.Input // inputs that the solver led into a narrow domain
	shapes   map[string]int
	admitted int // how many samples were
}

// Find returns shrunk inputs for which the judge reports a fault, the best first.
func Find(ctx context.Context, p Problem, solver Solver, effort Effort) []Candidate {
	if !Callable(p.Func) {
		return nil
	}
	s := newSearch(ctx, p, solver)
	s.run(effort)
	var trials []trial
	s.steps = shrinkSteps
	for _, t := range s.found[:min(len(s.found), maxFailures)] {
		trials = append(trials, s.shrink(t))
	}
	slices.SortStableFunc(trials, smaller)
	slices.SortStableFunc(s.found, smaller)
	var out []Candidate
	for _, t := range append(trials, s.found...) {
		call := Call(p.Func, t.input)
		if (t.Varied || len(out) < maxFailures) && !slices.ContainsFunc(out, func(c Candidate) bool { return c.Call == call }) {
			out = append(out, Candidate{Input: t.input, Order: t.order, Call: call})
		}
	}
	return out
}

func smaller(a, b trial) int {
	return cmp.Compare(weight(ir.Seq(a.input.Args)), weight(ir.Seq(b.input.Args)))
}

func newSearch(ctx context.Context, p Problem, solver Solver) *search {
	return &search{
		Problem: p, ctx: ctx, solver: solver, wanted: maxFailures,
		sampler: NewSampler(p.Python, p.Func, 1, p.Others...), shapes: map[string]int{},
	}
}

// run tries the cheap stages first, and stops after the one that finds something.
func (s *search) run(effort Effort) {
	first := min(effort.Samples, 2*Quick.Samples)
	explorer := newExplorer(s)
	for _, stage := range []func(){
		func() { s.sample(first) },
		func() { explorer.climb(2 * effort.Questions) },
		func() { explorer.explore(effort.Questions / 8) },
		func() { s.sample(effort.Samples - first) },
		s.retrySlow,
		s.tryExtremes,
		func() { explorer.explore(effort.Questions - effort.Questions/8) },
	} {
		s.steps = effort.Steps
		if stage(); len(s.found) > 0 || len(s.Func.Params) == 0 && len(s.slow) == 0 && !s.seeds[0].Varied {
			return
		}
	}
}

func (s *search) active() bool { return s.steps > 0 && len(s.found) < s.wanted && s.ctx.Err() == nil }

func (s *search) judge(in eval.Input, order uint64, steps int) trial {
	finding := s.Judge(in, eval.Options{Python: s.Python, Steps: steps, Order: order})
	s.steps -= finding.Steps + runOverhead
	return trial{in, order, finding}
}

// try judges an input and keeps it if it fails.
func (s *search) try(in eval.Input, order uint64, steps int) trial {
	t := s.judge(in, order, steps)
	if t.Fault != "" {
		if s.found = append(s.found, t); t.Varied && s.wanted > 1 {
			s.wanted = maxVaried
		}
	}
	return t
}

func (s *search) sample(count int) {
	if len(s.Func.Params) == 0 {
		count = min(count, encore)
	}
	for i := 0; i < count && (s.active() || len(s.seeds) == 0); i++ {
		in := s.sampler.Next()
		if len(s.climbed) > 0 && i%2 == 0 {
			in = s.sampler.near(s.climbed[i/2%len(s.climbed)])
		}
		t := s.try(in, uint64(i), sampleSteps)
		if t.Fault != "" && !t.Varied {
			count = min(count, i+encore)
		}
		if t.Spent && !slices.ContainsFunc(s.slow, func(u trial) bool { return smaller(t, u) == 0 }) {
			s.slow = append(s.slow, t)
			slices.SortStableFunc(s.slow, smaller)
			s.slow = s.slow[:min(len(s.slow), maxSlow)]
		}
		if s.keepSeed(t); t.Admitted {
			s.admitted++
		}
	}
}

// keepSeed remembers the first input of each shape, and prefers one that is admitted.
func (s *search) keepSeed(t trial) {
	if len(s.seeds) > 0 && (t.Spent || s.solver == nil || leaves(ir.Seq(t.input.Args)) > maxLeaves) {
		return
	}
	key := shape(t.input)
	if i, ok := s.shapes[key]; ok {
		if t.Admitted && !s.seeds[i].Admitted {
			s.seeds[i] = t
		}
	} else if len(s.seeds) < maxSeed || t.Admitted && len(s.seeds) < 2*maxSeed {
		s.shapes[key] = len(s.seeds)
		s.seeds = append(s.seeds, t)
	}
}

func (s *search) retrySlow() {
	limit := s.steps / 6
	for _, t := range s.slow {
		if s.active() && len(s.found) == 0 && limit > sampleSteps {
			s.try(t.input, t.order, limit)
		}
	}
}

// tryExtremes makes one argument huge at a time, beside ordinary ones.
func (s *search) tryExtremes() {
	limit := s.steps / 3
	base := s.seeds[max(0, slices.IndexFunc(s.seeds, func(t trial) bool { return t.Admitted }))]
	for in := range s.sampler.Extremes(base.input) {
		if !s.active() || len(s.found) > 0 || limit < 4*sampleSteps {
			return
		}
		s.try(in, 0, limit)
	}
}
