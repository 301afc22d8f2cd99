package ir

// Origin says where a function comes from, and so who answers for its contract.
type Origin uint8

// The origins.
const (
	User    Origin = iota // the user's code, proved here or by its own target
	Sidecar               // a ghost definition or lemma
	Prelude               // a built-in's definition or lemma, proved by this project's tests
	Assumed               // a stub's contract with no admitted body
	Opaque                // code that is not modelled; only a comparison of two versions may call it
)

// ParamKind says how an argument can be passed.
type ParamKind uint8

// The kinds of parameter.
const (
	Positional ParamKind = iota // by position or keyword
	PositionalOnly
	KeywordOnly
	Variadic // *args, a VarTuple
	Captured // not in the Python signature: what a nested function reads from outside
)

// Param is a parameter of a function.
type Param struct {
	Var     *Var
	Kind    ParamKind
	Default *Node // a Const, or nil
	Mutates bool  // the contract lets it change
	Writes  bool  // it may change: it is declared to, or Summarize found a write
}

// Func is a monomorphic function.
type Func struct {
	// ID is unique in a program, and the same in every run: "module:Name", with
	// the type arguments after it for an instance of a generic function.
	ID           string
	Module, Name string // Name is qualified, as in "Bucket.take"
	Origin       Origin
	Spelling     string // of a prelude function: the built-in that it models, as in "str.find"
	Rank         int    // of a prelude function: it calls, and is proved from, only itself and lower ranks
	Pos          *Pos

	Params []*Param
	Result *Var // `result` in an ensures; its type is the return type

	Contract  bool // it has a clause, or a class invariant applies, so it is verified on its own
	Requires  []*Clause
	Ensures   []*Clause
	Decreases []*Node
	// Triggers make a prelude lemma apply uncited, wherever all the terms of one
	// trigger occur.
	Triggers [][]*Node
	// Hypotheses are the sentences that a verdict must state beyond the
	// contract, such as which classes a parameter ranges over.
	Hypotheses []string

	// Body never completes normally: it ends in Return. It is nil if the function
	// is assumed or opaque, and in a model that needs only the interface.
	Body *Node
	// Folded holds the mutable constants that the code reads, though their parts
	// may have been put in their place. Like Doubtful, it is not in a model.
	Folded []*Node
	// Doubtful lists what the proof must cover, though the annotations may exclude it.
	// A counterexample may not rest on that.
	Doubtful []Doubt

	Summary
}

// Doubt is some members of the type of a parameter, or None in that of the field "C.a".
type Doubt struct {
	Name string
	Type *Type
}

// Summary is what callers know of a body that they cannot see.
type Summary struct {
	Raises []Exception // all that may escape, by syntax alone
	Cycle  string      // the least ID of its recursive component, or "" if it is on no cycle
	Deep   bool        // it can reach a recursive call, and so RecursionError
	Varies bool        // its outcome may not be a function of its arguments
}

// Program is a set of admitted functions and what their proofs may use.
type Program struct {
	Python Python
	Funcs  []*Func // closed under calls, and summarised
	Lemmas []*Func // those of Funcs that have Triggers
}

// Python is the interpreter configuration that a program is modelled for.
type Python struct {
	Minor      int // 12 for Python 3.12
	DigitLimit int // 4300 by default; 0 for none
}

// ByContract reports whether code that calls f knows it by its contract alone.
func (f *Func) ByContract() bool { return f.Body == nil || len(f.Ensures) > 0 }

// Pure reports whether f changes no argument.
func (f *Func) Pure() bool {
	for _, p := range f.Params {
		if p.Writes {
			return false
		}
	}
	return true
}

// NeedsProof reports whether f has obligations of its own, and callers rely on
// them: it has a contract, or is a ghost definition or is recursive, and so must
// be total. Any other function is proved where it is called.
func (f *Func) NeedsProof() bool {
	return f.Origin != Assumed && f.Origin != Opaque && (f.Contract || f.Origin == Sidecar || f.Cycle != "")
}
