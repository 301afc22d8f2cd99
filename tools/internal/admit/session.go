package admit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/alias"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Options are the switches of admission.
type Options struct {
	// Opaque turns calls of code that is not modelled into calls of ir.Opaque functions.
	Opaque bool
}

// Session admits functions of one set of files. It is not safe for concurrent
// use, but sessions may share the files.
type Session struct {
	files   *closure.Files
	python  ir.Python
	options Options

	modules          map[string]*module
	namespaces       map[string]*module
	preludes         map[string]*module
	classes          map[*ir.Type]*class
	instances        map[*ir.Func]*instance
	created          []*instance
	layouts          []*class // the classes whose record types are being worked out
	steps            map[string]*ir.Func
	adopted          []*ir.Func
	adoptedNonlinear bool
	provesPrelude    bool
	samples          []string // the hypotheses that give a type variable a type that is only a sample
	abstracts        bool     // it gives such variables [anyType] instead
	twin             *Session // lazily: the session that abstracts
	roots            []*ir.Func
	aliases          alias.Checker

	tables *tables // of the lowerers outside functions
	empty  env

	throws ir.Gatherer[*ir.Class]
	traits ir.Gatherer[trait]
	fields ir.Gatherer[fieldRead]
	gaps   ir.Gatherer[gap]
}

// Entry is the outcome of admitting one function. A fault of a file as a whole
// has the Name "<module>".
type Entry struct {
	Module, Name, File string
	Pos                ir.Pos
	Func               *ir.Func // nil if refused
	// Diagnostics say why it was refused or, if Func is assumed, why its body was.
	Diagnostics []diag.Diagnostic
	Sources     []*closure.File // the files that it depends on, by path
}

// New returns a session.
func New(files *closure.Files, python ir.Python, options Options) *Session {
	s := &Session{
		files: files, python: python, options: options, tables: newTables(), empty: env{},
		modules: map[string]*module{}, namespaces: map[string]*module{}, preludes: map[string]*module{},
		steps: map[string]*ir.Func{}, classes: map[*ir.Type]*class{}, instances: map[*ir.Func]*instance{},
	}
	busy := func(f *ir.Func) bool { return s.instances[f] != nil && s.instances[f].busy }
	s.throws = ir.Gatherer[*ir.Class]{Own: thrownBy, Unfinished: busy}
	s.traits = ir.Gatherer[trait]{Own: s.traitsOf, Unfinished: busy}
	s.fields = ir.Gatherer[fieldRead]{Own: s.literalReads, Unfinished: busy}
	s.gaps = ir.Gatherer[gap]{Own: s.gapsOf}
	return s
}

// Aliases returns the checker that has seen every admitted function.
func (s *Session) Aliases() *alias.Checker { return &s.aliases }

// Module admits the functions and methods of a module that have a contract, or
// all of them, and then every definition of its proofs sidecar.
func (s *Session) Module(name string, all bool) []Entry {
	return s.entries(name, func(u *unit, name string, def *syntax.FunctionDef, in []*syntax.ClassDef) bool {
		return s.selects(u, name, def, in, all)
	})
}

// Function is [Session.Module] for only the defs of one qualified name.
func (s *Session) Function(module, qualified string) []Entry {
	return s.entries(module, func(u *unit, name string, def *syntax.FunctionDef, in []*syntax.ClassDef) bool {
		return name == qualified && s.selects(u, name, def, in, true)
	})
}

func (s *Session) entries(name string, pick func(*unit, string, *syntax.FunctionDef, []*syntax.ClassDef) bool) []Entry {
	m := s.module(name)
	if m == nil {
		return nil
	}
	var entries []Entry
	for _, u := range m.units() {
		faults := []*diag.Diagnostic{u.fault}
		for _, e := range u.tree.ContractErrors {
			faults = append(faults, u.syntaxFault(e))
		}
		faults = append(faults, u.strayInvariants()...)
		if e := m.entry("<module>", *u.pos(fileStart()), faults...); e.Diagnostics != nil {
			entries = append(entries, e)
		}
		eachDef(u.tree.Body, "", func(name string, def *syntax.FunctionDef, in []*syntax.ClassDef) {
			if pick(u, name, def, in) {
				entries = append(entries, s.admit(u, name, def, in))
			}
		}, nil)
	}
	return entries
}

// strayInvariants reports the class invariants in a stub of a module that has a source, where nothing would read them.
func (u *unit) strayInvariants() (faults []*diag.Diagnostic) {
	if u.origin != ir.Assumed || u.module.source == nil {
		return nil
	}
	for _, s := range u.tree.Body {
		syntax.Walk(s, func(n syntax.Node) {
			if def, ok := n.(*syntax.ClassDef); ok && len(def.Clauses) > 0 {
				faults = append(faults, u.refusal(def.Clauses[0], "contract-misplaced", "write it in the class's source", "a stub cannot give `%s` an invariant", def.Name))
			}
		})
	}
	return faults
}

func (s *Session) selects(u *unit, name string, def *syntax.FunctionDef, in []*syntax.ClassDef, all bool) bool {
	m := u.module
	if u.origin == ir.Assumed {
		return optsIn(def) && (m.source == nil || m.source.fault == nil && m.source.declaration(name) == nil)
	}
	if optsIn(def) {
		return true
	}
	if slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return strings.HasSuffix("."+closure.Dotted(d), ".overload") }) {
		return false
	}
	if m.stub != nil && u.origin == ir.User {
		if stub := m.stub.declaration(name); stub != nil && optsIn(stub) {
			return true
		}
	}
	if u.origin == ir.Sidecar { // one without annotations is a template, proved where it is used
		return all || !slices.ContainsFunc(def.Args.All(), func(a *syntax.Arg) bool { return a.Annotation == nil })
	}
	return all || len(in) > 0 && s.underInvariant(u, def, in)
}

func (m *module) entry(name string, pos ir.Pos, faults ...*diag.Diagnostic) Entry {
	e := Entry{Module: m.Name, Name: name, File: pos.File, Pos: pos, Sources: m.Files()}
	for _, why := range faults {
		if why != nil {
			e.Diagnostics = append(e.Diagnostics, *why)
		}
	}
	return e
}

func (s *Session) admit(u *unit, name string, def *syntax.FunctionDef, classes []*syntax.ClassDef) Entry {
	at := syntax.Span{From: def.NamePos, To: syntax.Pos{Line: def.NamePos.Line, Col: def.NamePos.Col + len([]rune(def.Name))}}
	l := s.lowerer(u, at, &needs{})
	var in *instance
	var general []string
	why := l.guard(func() {
		for _, e := range def.ContractErrors {
			panic(u.syntaxFault(e))
		}
		if u.module.stub == nil {
			l.requireAnnotations(def, len(classes) > 0)
		}
		fn := l.defined(def, classes)
		in = s.instantiate(fn, s.declaredRequest(fn))
		s.settle(in.f)
		if in.fault == nil && in.f.Contract {
			l.requireOneInstance(fn)
			in, general = l.generalise(in, def, classes)
		}
	})
	if why == nil {
		why = cmp.Or(in.fault, in.sharing)
	}
	var all *reach
	if why == nil {
		add(&in.needs.parts, l.needs)
		all = s.reachOf(u.module, &in.needs)
		why = cmp.Or(all.unstable, all.checkUnseenTests(in))
	}
	if why != nil {
		return u.module.entry(name, *u.pos(at), why)
	}
	e := u.module.entry(name, *u.pos(at), in.note)
	e.Func, in.f.Hypotheses = in.f, slices.Clip(union(all.hypotheses, general))
	if len(s.samples) > 0 && in.f.Contract && in.f.Origin != ir.Assumed { // its proof does not rest on them
		in.f.Hypotheses = slices.DeleteFunc(slices.Clone(in.f.Hypotheses), func(h string) bool { return slices.Contains(s.samples, h) })
	}
	in.f.Doubtful = s.doubtful(in)
	s.roots = append(s.roots, in.f)
	for _, m := range all.modules {
		e.Sources = append(e.Sources, m.Files()...)
	}
	slices.SortFunc(e.Sources, func(a, b *closure.File) int { return cmp.Compare(a.Path, b.Path) })
	e.Sources = slices.Compact(e.Sources)
	return e
}

// requireOneInstance refuses a contract that is made for each of several listed
// types, since one verdict would be about only the first.
func (l *lowerer) requireOneInstance(fn *function) {
	for _, p := range fn.explicit() {
		if p.shape != nil && p.shape.any(func(v *shape) bool { return v.form == variableForm && !v.bound && len(v.args) > 1 }) {
			panic(l.unit.refusal(p.at, "unsupported-constrained-type-variable", "annotate it with one of the types, or with their union",
				"a contract cannot be proved for all the constraints of this type variable at once"))
		}
	}
}

// requireAnnotations refuses early, since most code that is refused is refused for this.
func (l *lowerer) requireAnnotations(def *syntax.FunctionDef, isMethod bool) {
	for i, a := range def.Args.All() {
		if a.Annotation == nil && (i > 0 || !isMethod) {
			panic(l.unit.refusal(a, "missing-annotation", "annotate it, here or in a .contracts.pyi file", "the parameter `%s` has no annotation", a.Arg))
		}
	}
}

// defined returns the function that def makes, if that is what its name always means.
func (l *lowerer) defined(def *syntax.FunctionDef, classes []*syntax.ClassDef) *function {
	own := func(g *global) entity {
		var meaning entity
		if why := catch(func() { meaning = l.meaning(g) }); why != nil {
			panic(cmp.Or(g.fault, why))
		}
		return meaning
	}
	if m := l.unit.module; l.unit.origin == ir.Assumed && m.source != nil {
		panic(l.refusal("stub-mismatch", "remove or rename the stub", "%s has no def of `%s`", m.source.file.Path, def.Name))
	}
	outermost := def.Name
	if len(classes) > 0 {
		outermost = classes[0].Name
	}
	g := l.find(l.unit, outermost)
	for i := 0; g != nil && i < len(classes); i++ {
		c, ok := own(g).(*class)
		if !ok {
			break
		}
		if g = c.memberFor(def, classes[i+1:]); g != nil && g.Unstable != "" {
			panic(l.rebound(g.Name, l.unit, g.Unstable))
		}
	}
	if g == nil || g.Stmt != syntax.Stmt(def) {
		panic(l.rebound(def.Name, l.unit, "this def is not what the name is bound to"))
	}
	return own(g).(*function)
}

// forget drops the instances from the first-th on, which were lowered against a callee that has since changed.
func (s *Session) forget(first int) {
	kept := s.created[:first]
	for _, in := range s.created[first:] {
		if in.settled {
			kept = append(kept, in)
		} else {
			delete(in.fn.instances, in.key)
		}
	}
	s.created = kept
}

// settle summarises and checks roots and all that they call. None of them is being lowered.
func (s *Session) settle(roots ...*ir.Func) {
	var fresh []*instance
	var visit func(f *ir.Func)
	visit = func(f *ir.Func) {
		if in := s.instances[f]; in != nil && !in.settled {
			in.settled = true
			if in.fault == nil {
				for _, g := range f.Callees() {
					visit(g)
				}
				if err := f.Check(); err != nil {
					in.fault = &diag.Diagnostic{Code: "internal", Pos: *f.Pos, Message: err.Error(), Hint: "please report this as a bug in rules_veripy"}
				}
			}
			fresh = append(fresh, in)
		}
	}
	for _, f := range roots {
		visit(f)
	}
	for changed := true; changed; {
		changed = false
		for _, in := range fresh {
			changed = in.fault == nil && s.inheritFault(in) || changed
		}
	}
	var funcs []*ir.Func
	for _, in := range fresh {
		if in.fault == nil {
			funcs = append(funcs, in.f)
		}
	}
	for f, why := range s.aliases.Check(ir.Summarize(funcs)) {
		s.instances[f].sharing = &why
	}
}

// inheritFault refuses a function whose callee was refused after the call was lowered.
func (s *Session) inheritFault(in *instance) bool {
	in.f.Walk(func(n *ir.Node) bool {
		if callee := s.instances[n.Func]; callee != nil && callee.fault != nil && in.fault == nil {
			in.fault = dependent(callee.fault, *cmp.Or(n.Pos, in.f.Pos), "`"+n.Func.Name+"`")
		}
		return in.fault == nil
	})
	return in.fault != nil
}

// settleCalls prepares n, an expression of a module's top level, for evaluation.
func (s *Session) settleCalls(n *ir.Node, l *lowerer) {
	result := &ir.Var{Type: n.Type}
	f := &ir.Func{ID: "<module>", Name: "<module>", Origin: ir.User, Pos: l.pos(), Result: result, Body: ir.New(ir.Return, ir.Never, n)}
	for _, g := range ir.Closure(f) {
		if in := s.instances[g]; in != nil && in.busy {
			panic(l.refusal("cyclic-definition", "", "this calls `%s`, which depends on it", g.Name))
		}
	}
	in := &instance{f: f}
	s.instances[f] = in
	if s.settle(f); in.fault != nil || in.sharing != nil {
		panic(cmp.Or(in.fault, in.sharing))
	}
}

// Program returns all that has been admitted, with what it calls and the lemmas that apply.
func (s *Session) Program() *ir.Program {
	p := &ir.Program{Python: s.python, Lemmas: s.lemmas()}
	p.Funcs = ir.Closure(slices.Concat(s.roots, p.Lemmas)...)
	return p
}
