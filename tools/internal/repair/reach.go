package repair

// A contract such as `ghost_ensures is_sorted(result)` means what the sidecar
// says is_sorted means, so that definition is as frozen as the contract, and so
// is all that it mentions in turn. A name that a contract mentions and no
// sidecar defines is frozen too: defining it would decide what the contract says.
//
// Names are followed as text, with no resolution of scopes or modules. A bare
// name reaches the sidecar of its own module. An attribute or an imported name
// reaches that name in every sidecar. This can freeze too much, never too little.

import (
	"maps"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// other stands for a name in bindings, for the statements that bind no plain one.
const other = ""

// bindings holds the top-level statements of a file, by the name that each binds.
type bindings map[string][]syntax.Node

func (b bindings) add(s syntax.Stmt) {
	bind := func(name string, n syntax.Node) { b[name] = append(b[name], n) }
	assign := func(targets ...syntax.Expr) {
		if name, ok := targets[0].(*syntax.Name); ok && len(targets) == 1 && !hasWalrus(s) {
			bind(name.ID, s)
		} else {
			bind(other, s)
		}
	}
	switch s := s.(type) {
	case *syntax.FunctionDef:
		bind(s.Name, s)
	case *syntax.ClassDef:
		bind(s.Name, s)
	case *syntax.Assign:
		assign(s.Targets...)
	case *syntax.AnnAssign:
		assign(s.Target)
	case *syntax.TypeAlias:
		assign(s.Name)
	case *syntax.Import:
		for _, a := range s.Names {
			bind(a.Bound(), &syntax.Import{Span: a.Span, Names: []*syntax.Alias{a}})
		}
	case *syntax.ImportFrom:
		for _, a := range s.Names {
			bind(strings.TrimPrefix(a.Bound(), "*"), &syntax.ImportFrom{Span: a.Span, Module: s.Module, Level: s.Level, Names: []*syntax.Alias{a}})
		}
	default:
		if _, doc := syntax.Docstring([]syntax.Stmt{s}); !doc {
			bind(other, s)
		}
	}
}

func hasWalrus(s syntax.Stmt) (found bool) {
	syntax.Walk(s, func(n syntax.Node) {
		_, walrus := n.(*syntax.NamedExpr)
		found = found || walrus
	})
	return found
}

// sidecarBindings returns the definitions of a sidecar, without their proof text.
func sidecarBindings(m *syntax.Module) bindings {
	b := bindings{}
	for _, s := range slices.Concat(m.ContractImports, strip(m).Body) {
		for _, name := range b.mayChange(s) {
			b[name] = append(b[name], s)
		}
		b.add(s)
	}
	return b
}

// mayChange returns the constants so far that the assignment s may change, as `last = TABLE.pop()`
// does. It is then a part of their definitions.
func (b bindings) mayChange(s syntax.Stmt) (names []string) {
	value := closure.AssignedValue(s)
	if value == nil {
		return nil
	}
	calls := false
	syntax.Inspect(value, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Call:
			if callee := closure.Dotted(n.Func); callee == "len" && b[callee] == nil && len(n.Args) == 1 && closure.Dotted(n.Args[0]) != "" {
				return false
			}
			calls = true
		case *syntax.Name:
			if slices.ContainsFunc(b[n.ID], mayBeMutable) && !slices.Contains(names, n.ID) {
				names = append(names, n.ID)
			}
		}
		return true
	})
	if !calls {
		return nil
	}
	return names
}

// mayBeMutable reports whether n is an assignment of more than literals and arithmetic on them.
func mayBeMutable(n syntax.Node) (may bool) {
	if s, ok := n.(syntax.Stmt); ok && closure.AssignedValue(s) != nil {
		syntax.Walk(closure.AssignedValue(s), func(part syntax.Node) {
			switch part.(type) {
			case *syntax.Constant, *syntax.BinOp, *syntax.UnaryOp, *syntax.Tuple:
			default:
				may = true
			}
		})
	}
	return may
}

// A sidecar is what the contracts reach of one module's m.proofs.py, which need not exist.
type sidecar struct {
	bindings bindings
	imports  bindings        // of the module's source
	local    map[string]bool // the names reached from within the module
	shared   map[string]bool // those reached in every module
	star     bool            // the module imports *, so any name may be another's
}

func (s *sidecar) frozen(name string) bool { return name == other || s.local[name] || s.shared[name] }

type reach struct {
	sidecars  map[string]*sidecar // by path
	shared    map[string]bool
	definedIn map[string][]*sidecar // by name
}

// reached returns what the contracts in a tree reach, by the path of each module's sidecar.
func reached(tree Tree) map[string]*sidecar {
	r := &reach{sidecars: map[string]*sidecar{}, shared: map[string]bool{}, definedIn: map[string][]*sidecar{}}
	var roots []func()
	for path, data := range tree {
		if !isPython(path) {
			continue
		}
		s := r.sidecars[proofsOf(path)]
		if s == nil {
			s = &sidecar{bindings: bindings{}, imports: bindings{}, local: map[string]bool{}, shared: r.shared}
			r.sidecars[proofsOf(path)] = s
		}
		if strings.HasSuffix(path, closure.LeanSuffix) {
			continue
		}
		m, err := syntax.Parse(data)
		switch {
		case err != nil: // it defines nothing, and has no contract that could be proved
		case pipeline.Role(path) == pb.Source_PROOFS:
			s.bindings = sidecarBindings(m)
			for name := range s.bindings {
				r.definedIn[name] = append(r.definedIn[name], s)
			}
			s.star = s.star || slices.ContainsFunc(s.bindings[other], importsAll)
			roots = append(roots, func() { r.name(s, other) })
		default:
			// A stub may sit in a folder of its own, away from the module's sidecar.
			s.star = s.star || pipeline.Role(path) == pb.Source_CONTRACTS && !hasKey(tree, sourceOf(path))
			for _, n := range s.readSource(m) {
				roots = append(roots, func() { r.mentions(s, n) })
			}
		}
	}
	for _, root := range roots {
		root()
	}
	return r.sidecars
}

func importsAll(n syntax.Node) bool {
	from, ok := n.(*syntax.ImportFrom)
	return ok && from.Names[0].Name == "*"
}

// readSource notes the imports of a source or stub, and returns what reach starts from.
func (s *sidecar) readSource(m *syntax.Module) (roots []syntax.Node) {
	syntax.Inspect(strip(m).Module, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.ImportFrom:
			s.imports.add(n)
			s.star = s.star || importsAll(n)
		case *syntax.Clause:
			roots = append(roots, n)
		case *syntax.Call: // code cannot call a sidecar, but no edit should make it seem to
			if name, ok := n.Func.(*syntax.Name); ok {
				roots = append(roots, name)
			}
		}
		return true
	})
	return roots
}

// mentions reaches every name in n, which is in the module of s.
func (r *reach) mentions(s *sidecar, n syntax.Node) {
	syntax.Walk(n, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Name:
			r.name(s, n.ID)
		case *syntax.Attribute:
			r.everywhere(n.Attr)
		case *syntax.Alias:
			r.everywhere(n.Name)
		case *syntax.Constant: // as in ghost("name"), raised("C") and string annotations
			if text, ok := n.Value.([]rune); ok {
				if e, err := syntax.ParseExpr(string(text)); err == nil {
					r.mentions(s, e)
				}
			}
		}
	})
}

func (r *reach) name(s *sidecar, name string) {
	if s.local[name] {
		return
	}
	if s.local[name] = true; s.star {
		r.everywhere(name)
	}
	for _, n := range slices.Concat(s.bindings[name], s.imports[name]) {
		r.mentions(s, n)
	}
}

func (r *reach) everywhere(name string) {
	if !r.shared[name] {
		r.shared[name] = true
		for _, s := range r.definedIn[name] {
			r.name(s, name)
		}
	}
}

// sidecar checks the new version m of a sidecar.
func (c *fileCheck) sidecar(old *sidecar, m *syntax.Module) {
	if old == nil {
		return // its module is new too, and is rejected as such
	}
	now := sidecarBindings(m)
	both := maps.Clone(now)
	maps.Copy(both, old.bindings)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		was, is := old.bindings[name], now[name]
		if !old.frozen(name) || slices.EqualFunc(was, is, func(a, b syntax.Node) bool { return syntax.Unparse(a) == syntax.Unparse(b) }) {
			continue
		}
		var pos syntax.Pos
		if len(is) > 0 {
			pos = is[len(is)-1].Pos()
		}
		switch {
		case name == other:
			c.reject(pos, codeDefinition, "at the top of a sidecar only definitions, constants and imports by name may change")
		case len(was) == 0:
			c.reject(pos, codeDefinition, "a contract or the code already uses the name %s, so defining it could change their meaning", name)
		case len(is) == 0:
			c.reject(pos, codeDefinition, "a contract reaches %s, so it is frozen, but it was removed", name)
		default:
			c.reject(pos, codeDefinition, "a contract reaches %s, so it is frozen, but it was changed", name)
		}
	}
}
