// Package model turns IR into the position-free messages that prove actions
// read, and back. It is also the one place that says what a digest covers.
//
// A model holds its goals whole, and of every other function only what a proof
// may use: the signature, the contract and the summary. A body goes in only if
// the function is known by its body: it has no ensures, is ghost code or part of
// the prelude, is reached from a clause, or is on a cycle with a goal. So an edit
// to any other body leaves its callers' models unchanged, byte for byte, and
// Bazel does not prove them again.
package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// An Encoder encodes the functions of one program, each at most once. The zero
// value is ready, and is safe for concurrent use.
type Encoder struct {
	// Lean, if set, returns the contents of a module's m.proofs.lean, or nothing.
	Lean  func(module string) []byte
	forms sync.Map
}

// LeanProofs returns the contents of the m.proofs.lean that a proof of f may use.
func (e *Encoder) LeanProofs(f *ir.Func) []byte {
	if e.Lean == nil || f.Origin == ir.Prelude {
		return nil
	}
	return e.Lean(f.Module)
}

// A view is a function with or without its body.
type view struct {
	f    *ir.Func
	body bool
}

// A form is the encoding of a view.
type form struct {
	message *pb.Definition
	digest  string
	callees []*ir.Func
	ghosts  []*ir.Func // the callees in clauses and ghost code
}

func (e *Encoder) form(v view) *form {
	if got, ok := e.forms.Load(v); ok {
		return got.(*form)
	}
	f := *v.f
	if !v.body {
		f.Body = nil
	}
	got, _ := e.forms.LoadOrStore(v, newForm(&f))
	return got.(*form)
}

func newForm(f *ir.Func) *form {
	message, callees := encode(f)
	out := &form{message: message, digest: Digest(Marshal(message)), callees: callees}
	if f.Origin == ir.Sidecar {
		out.ghosts = callees
		return out
	}
	ghost := &ir.Func{Requires: slices.Clone(f.Requires), Ensures: f.Ensures, Decreases: slices.Clone(f.Decreases)}
	f.Body.Walk(func(n *ir.Node) bool {
		if n.Loop != nil {
			ghost.Requires = append(ghost.Requires, n.Loop.Invariants...)
			ghost.Decreases = append(ghost.Decreases, n.Loop.Decreases...)
		} else if n.Op == ir.Ghost {
			ghost.Decreases = append(ghost.Decreases, n)
		}
		return true
	})
	out.ghosts = ghost.Callees()
	return out
}

// A scope is what the proofs of some goals can see.
type scope struct {
	*Encoder
	cycles map[string]bool
	forms  map[*ir.Func]*form
	ghost  map[*ir.Func]bool
}

func (e *Encoder) scope(goals ...*ir.Func) *scope {
	s := &scope{Encoder: e, cycles: map[string]bool{}, forms: map[*ir.Func]*form{}, ghost: map[*ir.Func]bool{}}
	for _, f := range goals {
		s.cycles[f.Cycle] = f.Cycle != ""
		s.forms[f] = e.form(view{f, true})
	}
	for _, f := range goals {
		s.follow(s.forms[f], false)
	}
	return s
}

// add brings f into view. All that ghost code reaches is known by its body.
func (s *scope) add(f *ir.Func, ghost bool) {
	if s.forms[f] != nil && (!ghost || s.ghost[f]) {
		return
	}
	body := ghost || !f.ByContract() || f.Origin != ir.User || s.cycles[f.Cycle]
	s.forms[f], s.ghost[f] = s.form(view{f, body}), ghost
	s.follow(s.forms[f], ghost)
}

func (s *scope) follow(from *form, ghost bool) {
	for _, g := range from.callees {
		s.add(g, ghost || slices.Contains(from.ghosts, g))
	}
}

func byID(f, g *ir.Func) int { return cmp.Compare(f.ID, g.ID) }

func (s *scope) sorted() []*ir.Func { return slices.SortedFunc(maps.Keys(s.forms), byID) }

// Model returns the model in which goals, which are functions of prog, are proved.
func (e *Encoder) Model(prog *ir.Program, goals []*ir.Func, settings *pb.Settings) *pb.Model {
	s := e.scope(goals...)
	m := &pb.Model{FormatVersion: pb.FormatVersion, Settings: settings, Interface: &pb.Interface{}, LeanProofs: map[string][]byte{}}
	for _, f := range goals {
		if text := e.LeanProofs(f); len(text) > 0 {
			m.LeanProofs[f.Module] = text
		}
	}
	// Only the lemmas that can fire go in, so that other functions of prog do not
	// disturb the model. A lemma may bring in what triggers another.
	inView := func(terms []*ir.Node) bool {
		return !slices.ContainsFunc((&ir.Func{Decreases: terms}).Callees(), func(g *ir.Func) bool { return s.forms[g] == nil })
	}
	used := map[*ir.Func]bool{}
	for more := true; more; {
		more = false
		for _, lemma := range prog.Lemmas {
			if !used[lemma] && slices.ContainsFunc(lemma.Triggers, inView) {
				used[lemma], more = true, true
				s.add(lemma, true)
			}
		}
	}
	for _, f := range s.sorted() {
		if slices.Contains(goals, f) {
			m.Goals = append(m.Goals, s.forms[f].message)
		} else {
			m.Interface.Definitions = append(m.Interface.Definitions, s.forms[f].message)
		}
		if used[f] {
			m.Interface.Lemmas = append(m.Interface.Lemmas, f.ID)
		}
	}
	return m
}

// GoalDigest identifies the proposition that is proved of f. It covers f, all
// that its proof can see of other functions, the Python configuration, and the
// Lean sidecar of its module. It is the same for a function and for its copy in
// a decoded model.
func (e *Encoder) GoalDigest(f *ir.Func, py ir.Python) string {
	s := e.scope(f)
	text := fmt.Appendf(nil, "%s 3.%d %d", f.ID, py.Minor, py.DigitLimit)
	for _, g := range s.sorted() {
		text = append(text, s.forms[g].digest...)
	}
	if proofs := e.LeanProofs(f); len(proofs) > 0 {
		text = append(text, " lean "+Digest(proofs)...)
	}
	return Digest(text)
}

// ContractDigest identifies what f promises. It covers the signature, the clauses,
// the constants in them, and the user's definitions that they reach.
func (e *Encoder) ContractDigest(f *ir.Func) string {
	promise := newForm(&ir.Func{
		ID: f.ID, Result: f.Result, Requires: f.Requires, Ensures: f.Ensures, Hypotheses: f.Hypotheses,
		Params: each(f.Params, func(p *ir.Param) *ir.Param {
			return &ir.Param{Var: p.Var, Kind: p.Kind, Default: p.Default, Mutates: p.Mutates}
		}),
	})
	text := []byte(promise.digest)
	for _, g := range ir.Closure(promise.callees...) {
		if g.Origin != ir.Prelude {
			text = append(text, e.form(view{g, true}).digest...)
		}
	}
	return Digest(text)
}

// Digest returns the SHA-256 of data, in hexadecimal.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// FileDigest returns the Digest of a file's contents.
func FileDigest(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return hex.EncodeToString(h.Sum(nil)), err
}

// Marshal returns the one encoding of m. Its strings must be valid UTF-8, as
// Python's names are.
func Marshal(m proto.Message) []byte {
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(m)
	if err != nil {
		panic(err)
	}
	return data
}

// Stored is a message that is kept in a file.
type Stored interface {
	proto.Message
	GetFormatVersion() uint32
}

// Unmarshal reads m from data, and checks its format version.
func Unmarshal(data []byte, m Stored) error {
	if err := proto.Unmarshal(data, m); err != nil {
		return fmt.Errorf("not a %s: %w", m.ProtoReflect().Descriptor().Name(), err)
	}
	return CheckVersion(m)
}

// CheckVersion returns an error if this program cannot read m's format.
func CheckVersion(m Stored) error {
	switch v := m.GetFormatVersion(); {
	case v == 0:
		return fmt.Errorf("not a %s: it has no format version", m.ProtoReflect().Descriptor().Name())
	case v > pb.FormatVersion:
		return fmt.Errorf("its format version is %d, and this veripy reads up to %d: upgrade veripy", v, pb.FormatVersion)
	}
	return nil
}
