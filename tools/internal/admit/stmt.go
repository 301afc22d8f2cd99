package admit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// block lowers statements. Its type is Never if it cannot complete.
func (l *lowerer) block(body []syntax.Stmt) *ir.Node {
	var nodes []*ir.Node
	for _, s := range body {
		if l.env == nil {
			break
		}
		nodes = append(nodes, l.stmt(s))
	}
	return l.sequence(nodes)
}

// sequence returns statements in order, with no value.
func (l *lowerer) sequence(nodes []*ir.Node) *ir.Node {
	var flat []*ir.Node
	for _, n := range nodes {
		if n.Op == ir.Block && n.Pos != nil && len(nodes) > 1 {
			for _, part := range n.Args {
				if part.Pos == nil && part.Op != ir.Load && part.Op != ir.Const {
					part.Pos = n.Pos
				}
			}
		}
		if n.Op == ir.Block {
			flat = append(flat, n.Args...)
		} else {
			flat = append(flat, n)
		}
	}
	flat = slices.DeleteFunc(flat, total)
	if l.env == nil && (len(flat) == 0 || flat[len(flat)-1].Type != ir.Never) {
		flat = append(flat, unreachable())
	}
	if n := len(flat); n > 0 && flat[n-1].Type != ir.Never && flat[n-1].Type != ir.None {
		return ir.New(ir.Block, ir.None, flat...)
	}
	return ir.NewBlock(flat...)
}

// stmt lowers one statement. While types may still grow, a refusal is only
// noted, since a later statement may supply the type whose lack caused it.
func (l *lowerer) stmt(s syntax.Stmt) *ir.Node {
	defer func(outer syntax.Stmt) { l.current = outer }(l.current)
	l.current = s
	n, why := l.attempt(func() *ir.Node { return l.at(s, func() *ir.Node { return l.statement(s) }) })
	if why == nil {
		return n
	}
	if !l.provisional && l.loop == nil {
		panic(why)
	}
	l.refused = cmp.Or(l.refused, why)
	return ir.NewNone()
}

// walkStatement visits the statement being lowered, if there is one, apart from its blocks.
func (l *lowerer) walkStatement(visit func(syntax.Node)) {
	syntax.Inspect(l.current, func(n syntax.Node) bool {
		if _, inner := n.(syntax.Stmt); inner && n != syntax.Node(l.current) {
			return false
		}
		visit(n)
		return true
	})
}

func (l *lowerer) statement(s syntax.Stmt) *ir.Node {
	switch s := s.(type) {
	case *syntax.Pass:
		return ir.NewNone()
	case *syntax.ExprStmt:
		if isEllipsis(s.Value) {
			return ir.NewNone()
		}
		switch s.Value.(type) {
		case *syntax.Yield, *syntax.YieldFrom:
			return l.yield(s.Value)
		}
		return l.anyExpr(s.Value)
	case *syntax.Return:
		if s.Value == nil {
			return l.leave(ir.NewNone(), "the result")
		}
		return l.leave(l.anyExpr(s.Value), "the result")
	case *syntax.Assign:
		return l.assignment(s)
	case *syntax.AnnAssign:
		return l.annotatedAssignment(s)
	case *syntax.AugAssign:
		return l.augmentedAssignment(s)
	case *syntax.Delete:
		return l.deletion(s.Targets)
	case *syntax.If:
		return branches(l.fork(s.Test, func() *ir.Node { return l.block(s.Body) }, func() *ir.Node { return l.block(s.Orelse) }))
	case *syntax.While:
		return l.whileLoop(s, s)
	case *syntax.For:
		return l.forLoop(s)
	case *syntax.Break:
		l.loop.breaks = l.merge(l.loop.breaks, l.env)
		return ir.New(ir.Break, ir.Never)
	case *syntax.Continue:
		l.loop.again = l.merge(l.loop.again, l.env)
		return ir.New(ir.Continue, ir.Never)
	case *syntax.Match:
		return l.match(s)
	case *syntax.Assert:
		return l.assertion(s)
	case *syntax.Raise:
		return l.raising(s)
	case *syntax.Try:
		return l.try(s)
	case *syntax.Proof:
		return l.proof(s)
	case *syntax.FunctionDef:
		l.set(l.target(s.Name), &binding{static: l.nestedFunction(s, s)})
		return ir.NewNone()
	case *syntax.Import, *syntax.ImportFrom:
		return l.localImport(s)
	case *syntax.Global:
		return ir.NewNone() // assigning such a name is refused, and so is reading one that is assigned
	case *syntax.Nonlocal:
		panic(l.refusal("unsupported-nonlocal", "return the new value, or keep it in a list", "`nonlocal` is not modelled"))
	case *syntax.With:
		if l.takesSteps() && !s.IsAsync {
			return l.withStatement(s.Items, s.Body)
		}
		panic(l.refusal("unsupported-with", "use try and finally, or move the logic out of the block", "context managers are not modelled"))
	case *syntax.ClassDef:
		panic(l.refusal("unsupported-local-class", "define it at the top level", "a class inside a function is not modelled"))
	}
	panic(l.refusal("unsupported-statement", "move it to the top level", "this statement is not modelled inside a function"))
}

func (l *lowerer) localImport(s syntax.Stmt) *ir.Node {
	for _, b := range l.unit.module.ImportBindings(s) {
		if !closure.IsStandard(b.Origin) && b.Origin != "" && l.s.module(b.Origin) == nil {
			panic(l.refusal("missing-import", "add it to deps or --path", "the module `%s` is not among the sources", b.Origin))
		}
		l.checkImportable(b)
		add(&l.needs.imports, b.Origin)
		l.set(l.target(b.Name), &binding{static: l.imported(b)})
	}
	return ir.NewNone()
}

// checkImportable refuses an import inside a function that may raise ImportError. The standard
// library differs by platform and version, and a name of it is known to exist only once it is modelled.
func (l *lowerer) checkImportable(b *closure.Binding) {
	const modelled = "abc bisect builtins collections collections.abc copy dataclasses enum functools heapq itertools logging " +
		"math numbers operator re string sys types typing warnings"
	_, item := b.Target()
	switch {
	case l.mangle(item) != item || l.mangle(b.Origin) != b.Origin:
		panic(l.refusal("unsupported-name", "import it at the top level", "Python mangles a private name that a method imports"))
	case !closure.IsStandard(b.Origin) || l.s.options.Opaque || l.s.module(b.Origin) != nil:
	case !oneOf(modelled, b.Origin) || item != "" && countReads(l.inst.fn.def, b.Name) == 0:
		panic(l.refusal("unsupported-library", "import it at the top level", "whether `%s` can be imported is not known", strings.TrimSuffix(b.Origin+"."+item, ".")))
	}
}

func (l *lowerer) assertion(s *syntax.Assert) *ir.Node {
	return branches(l.fork(s.Test, ir.NewNone, func() *ir.Node {
		if s.Msg == nil {
			return raise("AssertionError")
		}
		return then([]*ir.Node{l.discard(s.Msg)}, raise("AssertionError"))
	}))
}
