package replay

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/admit"
	"github.com/veripy/rules_veripy/tools/internal/clause"
	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	"github.com/veripy/rules_veripy/tools/internal/witness"
)

// Subject is a function with all that CPython needs to run and judge it.
type Subject struct {
	contract *clause.Contract
	wire     wireSubject
}

// The wire types are read by child.py, which has the same names.
type (
	wireSubject struct {
		Module     string                 `json:"module"`
		Modules    map[string]*wireModule `json:"modules"`
		Classes    map[string][]string    `json:"classes"`            // name -> module, fields...
		Imported   []string               `json:"imported,omitempty"` // the classes that the whole module has under their own names
		Instance   string                 `json:"instance"`           // what the ensures of an __init__ call its result
		Requires   []wireClause           `json:"requires"`
		Ensures    []wireClause           `json:"ensures"`
		Mutates    []string               `json:"mutates"`
		Permitted  string                 `json:"permitted"`
		Bare       bool                   `json:"bare"`
		Typed      string                 `json:"typed"`
		Doubtful   []string               `json:"doubtful,omitempty"` // the parameters and fields for which None may be wrong
		Unsure     string                 `json:"unsure"`             // whether another value of an argument may be
		Implied    string                 `json:"implied"`            // the preconditions that annotations give
		Positional []string               `json:"positional"`         // the parameters, up to any *args
	}
	wireModule struct {
		Package bool        `json:"package"`
		Texts   [][2]string `json:"texts"` // file, source
		Banned  []string    `json:"banned"`
	}
	wireClause struct {
		Module string `json:"module"`
		Python string `json:"python"`
		Raised bool   `json:"raised"`
	}
)

// Session is what admitted a function, such as an [admit.Session].
type Session interface {
	Declarations(f *ir.Func) []admit.Declaration
}

// NewSubject prepares f, which session admitted from files.
func NewSubject(files *closure.Files, session Session, f *ir.Func) (*Subject, error) {
	c, err := clause.Of(files, f)
	if err != nil {
		return nil, err
	}
	named, bare := c.Permitted()
	w := wireSubject{
		Module: f.Module, Modules: map[string]*wireModule{}, Classes: map[string][]string{},
		Instance: c.Instance(), Mutates: append([]string{}, c.Mutates...),
		Requires: wireClauses(c, c.Requires), Ensures: wireClauses(c, c.Ensures),
		Permitted: syntax.Unparse(named), Bare: bare, Typed: clause.Inhabits(f.Result.Type, clause.Result, isInstance),
		Positional: []string{}, Unsure: "False", Implied: "True",
	}
	for _, implied := range c.Implied() {
		// What cannot be spelt is a class invariant from another module, which the model has checked.
		if test, err := (clause.Speller{Class: isInstance, Constant: constant}).Python(implied.Expr); err == nil {
			w.Implied += " and " + test
		}
	}
	for _, d := range f.Doubtful {
		if d.Type == ir.None {
			w.Doubtful = append(w.Doubtful, d.Name)
		} else {
			w.Unsure += " or " + clause.Inhabits(d.Type, d.Name, isInstance)
		}
	}

	for _, p := range f.Params {
		if p.Kind <= ir.PositionalOnly {
			w.Positional = append(w.Positional, p.Var.Name)
		}
	}
	module := func(name string) *wireModule {
		if w.Modules[name] == nil {
			w.Modules[name] = &wireModule{Texts: [][2]string{}, Banned: []string{}}
		}
		return w.Modules[name]
	}
	declarations := slices.Clone(session.Declarations(f))
	slices.SortStableFunc(declarations, func(a, b admit.Declaration) int { return int(a.Kind) - int(b.Kind) })
	for _, d := range declarations {
		m := module(d.Module)
		if m.Package = d.IsPackage; d.File != "" {
			m.Texts = append(m.Texts, [2]string{d.File, d.Source})
		}
	}
	for _, g := range ir.Closure(f) {
		if (g.Origin == ir.Assumed || g.Origin == ir.Opaque) && g.Module != "" {
			module(g.Module).Banned = append(module(g.Module).Banned, g.Name)
		}
	}
	for _, t := range clause.Classes(f) {
		w.Classes[t.Decl.Name] = append([]string{t.Decl.Module}, t.Decl.Names...)
		if t.Decl.Module != f.Module && imports(files, f.Module, t.Decl) {
			w.Imported = append(w.Imported, t.Decl.Name)
		}
	}
	return &Subject{contract: c, wire: w}, nil
}

func isInstance(t *ir.Type, value string) string {
	return fmt.Sprintf("%[1]stype(%[2]s) is %[1]sclass(%[3]q, %[4]q)", clause.Prefix, value, t.Decl.Module, t.Decl.Name)
}

func constant(t *ir.Type, v ir.Value) string {
	if t.Kind == ir.KEnum {
		return fmt.Sprintf("%sclass(%q, %q).%s", clause.Prefix, t.Decl.Module, t.Decl.Name, t.Decl.Names[v.(*big.Int).Int64()])
	}
	return witness.Format(t, v)
}

// imports reports whether a module has a class of another under the same name at
// run time. The declarations leave out an import that only annotations use.
func imports(files *closure.Files, module string, class ir.Decl) bool {
	m := files.Module(module)
	for file, tree := range clause.Trees(m) {
		if b := files.Scope(m, tree.Body).Names[class.Name]; file == m.Source && b != nil && b.Alias != nil && !b.TypingOnly && b.Unstable == "" {
			origin, name := b.Target()
			return origin == class.Module && name == class.Name
		}
	}
	return false
}

func wireClauses(c *clause.Contract, clauses []*clause.Clause) []wireClause {
	out := make([]wireClause, len(clauses))
	for i, written := range clauses {
		out[i] = wireClause{written.Module, c.Python(written), clause.Calls(written, "raised") != nil}
	}
	return out
}

// wireFault is a broken contract as child.py reports it.
type wireFault struct {
	Code   string
	Clause int    // its index, for CodeRequires and CodeEnsures
	Detail string // an exception's class, or a parameter
	Pos    *ir.Pos
}

func (s *Subject) fault(w *wireFault) *Fault {
	f := &Fault{Code: w.Code}
	if pos := s.contract.Func.Pos; pos != nil {
		f.Pos = *pos
	}
	switch w.Code {
	case CodeRequires:
		f.Clause = s.contract.Requires[w.Clause]
		f.Message = "the precondition `" + f.Clause.Text + "` raises " + w.Detail
	case CodeEnsures:
		f.Clause = s.contract.Ensures[w.Clause]
		kind := "postcondition"
		if f.Clause.Self != "" {
			kind = "class invariant"
		}
		if f.Message = "the " + kind + " `" + f.Clause.Text + "` "; w.Detail == "" {
			f.Message += "does not hold"
		} else {
			f.Message += "raises " + w.Detail
		}
	case CodeException:
		f.Message = w.Detail + " escapes, and no postcondition asks about it"
	case CodeResultType:
		f.Message = "the result is not exactly of type " + s.contract.Func.Result.Type.String()
	case CodeMutation:
		f.Message = "`" + w.Detail + "` changes, and no `mutates` clause names it"
	}
	if f.Clause != nil {
		f.Pos = f.Clause.Position()
	} else if w.Pos != nil {
		f.Pos = *w.Pos
	}
	return f
}
