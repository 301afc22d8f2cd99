package syntax

// Inspect calls f on node and, if f returns true, on everything below it, depth
// first. Contract clauses are visited too. Unlike go/ast, f never receives nil.
func Inspect(node Node, f func(Node) bool) {
	var visit func(Node)
	visit = func(n Node) {
		if f(n) {
			Children(n, visit)
		}
	}
	one(node, visit)
}

// Walk calls f on node and on everything below it, parents first.
func Walk(node Node, f func(Node)) {
	Inspect(node, func(n Node) bool { f(n); return true })
}

type optionalNode interface {
	comparable
	Node
}

func one[N optionalNode](n N, visit func(Node)) {
	var absent N
	if n != absent {
		visit(n)
	}
}

func each[N optionalNode](nodes []N, visit func(Node)) {
	for _, n := range nodes {
		one(n, visit)
	}
}

// Children calls visit on each direct child of node. The order is that of the
// fields, which is not always the order of evaluation.
func Children(node Node, visit func(Node)) {
	switch n := node.(type) {
	case *FunctionDef:
		each(n.Clauses, visit)
		each(n.DecoratorList, visit)
		each(n.TypeParams, visit)
		one(n.Args, visit)
		one(n.Returns, visit)
		each(n.Body, visit)
	case *ClassDef:
		each(n.DecoratorList, visit)
		each(n.TypeParams, visit)
		each(n.Bases, visit)
		each(n.Keywords, visit)
		each(n.Clauses, visit)
		each(n.Body, visit)
	case *Return:
		one(n.Value, visit)
	case *Delete:
		each(n.Targets, visit)
	case *Assign:
		each(n.Targets, visit)
		one(n.Value, visit)
	case *TypeAlias:
		one(n.Name, visit)
		each(n.TypeParams, visit)
		one(n.Value, visit)
	case *AugAssign:
		one(n.Target, visit)
		one(n.Value, visit)
	case *AnnAssign:
		one(n.Target, visit)
		one(n.Annotation, visit)
		one(n.Value, visit)
	case *For:
		one(n.Target, visit)
		one(n.Iter, visit)
		each(n.Clauses, visit)
		each(n.Body, visit)
		each(n.Orelse, visit)
	case *While:
		one(n.Test, visit)
		each(n.Clauses, visit)
		each(n.Body, visit)
		each(n.Orelse, visit)
	case *If:
		one(n.Test, visit)
		each(n.Body, visit)
		each(n.Orelse, visit)
	case *With:
		each(n.Items, visit)
		each(n.Body, visit)
	case *Match:
		one(n.Subject, visit)
		each(n.Cases, visit)
	case *Raise:
		one(n.Exc, visit)
		one(n.Cause, visit)
	case *Try:
		each(n.Body, visit)
		each(n.Handlers, visit)
		each(n.Orelse, visit)
		each(n.Finalbody, visit)
	case *Assert:
		one(n.Test, visit)
		one(n.Msg, visit)
	case *Import:
		each(n.Names, visit)
	case *ImportFrom:
		each(n.Names, visit)
	case *ExprStmt:
		one(n.Value, visit)
	case *Proof:
		one(n.Call, visit)
	case *BoolOp:
		each(n.Values, visit)
	case *NamedExpr:
		one(n.Target, visit)
		one(n.Value, visit)
	case *BinOp:
		one(n.Left, visit)
		one(n.Right, visit)
	case *UnaryOp:
		one(n.Operand, visit)
	case *Lambda:
		one(n.Args, visit)
		one(n.Body, visit)
	case *IfExp:
		one(n.Test, visit)
		one(n.Body, visit)
		one(n.Orelse, visit)
	case *Dict:
		each(n.Keys, visit)
		each(n.Values, visit)
	case *Set:
		each(n.Elts, visit)
	case *ListComp:
		one(n.Elt, visit)
		each(n.Generators, visit)
	case *SetComp:
		one(n.Elt, visit)
		each(n.Generators, visit)
	case *DictComp:
		one(n.Key, visit)
		one(n.Value, visit)
		each(n.Generators, visit)
	case *GeneratorExp:
		one(n.Elt, visit)
		each(n.Generators, visit)
	case *Await:
		one(n.Value, visit)
	case *Yield:
		one(n.Value, visit)
	case *YieldFrom:
		one(n.Value, visit)
	case *Compare:
		one(n.Left, visit)
		each(n.Comparators, visit)
	case *Call:
		one(n.Func, visit)
		each(n.Args, visit)
		each(n.Keywords, visit)
	case *FormattedValue:
		one(n.Value, visit)
		one(n.FormatSpec, visit)
	case *Interpolation:
		one(n.Value, visit)
		one(n.FormatSpec, visit)
	case *JoinedStr:
		each(n.Values, visit)
	case *TemplateStr:
		each(n.Values, visit)
	case *Attribute:
		one(n.Value, visit)
	case *Subscript:
		one(n.Value, visit)
		one(n.Slice, visit)
	case *Starred:
		one(n.Value, visit)
	case *List:
		each(n.Elts, visit)
	case *Tuple:
		each(n.Elts, visit)
	case *Slice:
		one(n.Lower, visit)
		one(n.Upper, visit)
		one(n.Step, visit)
	case *Implies:
		one(n.Left, visit)
		one(n.Right, visit)
	case *Iff:
		one(n.Left, visit)
		one(n.Right, visit)
	case *Quantifier:
		each(n.Generators, visit)
		one(n.Body, visit)
	case *MatchValue:
		one(n.Value, visit)
	case *MatchSequence:
		each(n.Patterns, visit)
	case *MatchMapping:
		each(n.Keys, visit)
		each(n.Patterns, visit)
	case *MatchClass:
		one(n.Cls, visit)
		each(n.Patterns, visit)
		each(n.KwdPatterns, visit)
	case *MatchAs:
		one(n.Pattern, visit)
	case *MatchOr:
		each(n.Patterns, visit)
	case *Arguments:
		each(n.Posonlyargs, visit)
		each(n.Args, visit)
		one(n.Vararg, visit)
		each(n.Kwonlyargs, visit)
		each(n.KwDefaults, visit)
		one(n.Kwarg, visit)
		each(n.Defaults, visit)
	case *Arg:
		one(n.Annotation, visit)
	case *Keyword:
		one(n.Value, visit)
	case *WithItem:
		one(n.ContextExpr, visit)
		one(n.OptionalVars, visit)
	case *MatchCase:
		one(n.Pattern, visit)
		one(n.Guard, visit)
		each(n.Body, visit)
	case *ExceptHandler:
		one(n.Type, visit)
		each(n.Body, visit)
	case *Comprehension:
		one(n.Target, visit)
		one(n.Iter, visit)
		each(n.Ifs, visit)
	case *TypeParam:
		one(n.Bound, visit)
		one(n.DefaultValue, visit)
	case *Module:
		each(n.ContractImports, visit)
		each(n.Body, visit)
	case *Clause:
		each(n.Exprs, visit)
	}
}
