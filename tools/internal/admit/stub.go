package admit

// A stub's body may be an outline of the source's: proof lines, which are cited
// on entry, and `while ...:` loops, of which the N-th holds the clauses and
// proof lines of the source's N-th loop.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// outline returns the stub that holds the contract of the function being lowered, or nil.
func (l *lowerer) outline() *syntax.FunctionDef {
	if def, _ := l.inst.fn.contract(); def != l.inst.fn.def {
		return def
	}
	return nil
}

// checkOutline refuses a stub whose body has contract lines that would apply to nothing.
func (l *lowerer) checkOutline() {
	stub, u := l.inst.fn.contract()
	if u.origin != ir.Assumed {
		return
	}
	closure.Statements(stub.Body, func(s syntax.Stmt) {
		switch s.(type) {
		case *syntax.While, *syntax.Proof, *syntax.ExprStmt, *syntax.Pass:
		default:
			panic(u.refusal(s, "stub-mismatch", "write only `...`, proof lines and `while ...:` loops", "a stub's body has no code"))
		}
	})
	if loops := loopsOf(stub); len(loops) > len(loopsOf(l.inst.fn.def)) {
		panic(u.refusal(loops[len(loops)-1], "stub-mismatch", "remove it", "`%s` has fewer loops than its stub", l.inst.fn.name))
	}
}

// outlined returns the stub's clauses for a loop of the source, and the body of its outline.
func (l *lowerer) outlined(loop syntax.Stmt) (clauses []*syntax.Clause, body []syntax.Stmt) {
	stub := l.outline()
	if stub == nil {
		return nil, nil
	}
	i := slices.Index(loopsOf(l.inst.fn.def), loop)
	clauses = slices.DeleteFunc(slices.Clone(stub.Clauses), func(c *syntax.Clause) bool { return c.Loop != i+1 })
	if loops := loopsOf(stub); i < len(loops) {
		outline := loops[i].(*syntax.While)
		return append(clauses, outline.Clauses...), outline.Body
	}
	return clauses, nil
}

// cited lowers the proof lines of part of the stub, and then the source's statements.
func (l *lowerer) cited(outline, body []syntax.Stmt) *ir.Node {
	var stmts []*ir.Node
	source := l.unit
	for _, s := range outline {
		if proof, ok := s.(*syntax.Proof); ok && l.env != nil {
			l.unit = source.module.stub
			stmts = append(stmts, l.proof(proof))
			l.unit = source
		}
	}
	return l.sequence(append(stmts, l.block(body)))
}

// loopBody lowers the body of a loop of the source.
func (l *lowerer) loopBody(loop syntax.Stmt, body []syntax.Stmt) *ir.Node {
	_, outline := l.outlined(loop)
	return l.cited(outline, body)
}

// entryProofs returns the part of the stub that is cited on entry.
func (l *lowerer) entryProofs() []syntax.Stmt {
	if stub := l.outline(); stub != nil {
		return stub.Body
	}
	return nil
}
