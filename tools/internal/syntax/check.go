package syntax

// CPython refuses some files after parsing them, in its symbol table or its
// compiler: a `return` outside a function, a repeated parameter, and so on. Such
// a file cannot be imported, so nothing may be proved about it. This pass makes
// the same refusals, and bounds the depth of the tree.

import "slices"

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	typeScope // type parameters, and annotations that are not evaluated
)

// context is what surrounds a node within its function or class.
type context struct {
	kind          scopeKind
	def           *FunctionDef // nil in a lambda
	facts         *functionFacts
	loops         int  // around the node, in all
	inLoop        bool // break and continue are legal
	inExceptStar  bool
	inIterable    bool
	comprehension bool
	generator     bool     // the innermost comprehensions include a generator expression
	iterating     []string // the targets of the comprehensions around the node
}

type functionFacts struct {
	yields      bool
	returnValue *Return
}

type checker struct {
	context
	depth           int
	visit           func(Node) // c.node, bound once
	lastFuture      Stmt
	lazyAnnotations bool
	declarations    bool // there is a global or nonlocal statement
}

func newChecker() *checker {
	c := new(checker)
	c.visit = c.node
	return c
}

func check(m *Module) {
	c := newChecker()
	c.futureImports(m.Body)
	each(m.Body, c.visit)
	if c.declarations {
		checkDeclarations(m)
	}
}

func checkExpr(e Expr) { newChecker().node(e) }

func isFuture(s *ImportFrom) bool { return s.Module == "__future__" && s.Level == 0 }

func (c *checker) futureImports(body []Stmt) {
	if _, ok := Docstring(body); ok {
		body = body[1:]
	}
	for _, s := range body {
		from, ok := s.(*ImportFrom)
		if !ok || !isFuture(from) {
			return
		}
		for _, a := range from.Names {
			switch a.Name {
			case "annotations":
				c.lazyAnnotations = true
			case "nested_scopes", "generators", "division", "absolute_import", "with_statement",
				"print_function", "unicode_literals", "generator_stop":
			default: // barry_as_FLUFL included, since it changes the grammar
				reject(a, "future feature %s is not defined", a.Name)
			}
		}
		c.lastFuture = s
	}
}

// within runs f and then restores the context.
func (c *checker) within(f func()) {
	outer := c.context
	f()
	c.context = outer
}

func (c *checker) node(n Node) {
	if c.depth++; c.depth > MaxDepth {
		tooDeep(n.Pos())
	}
	switch n := n.(type) {
	case *Name:
		if n.Ctx != Load {
			bindable(n, n.ID)
		}
	case *Constant:
	case Expr:
		c.expr(n)
	case Stmt:
		c.stmt(n)
	default:
		c.part(n)
	}
	c.depth--
}

func bindable(n Node, name string) {
	if name == "__debug__" {
		reject(n, "cannot assign to __debug__")
	}
}

// unpacked checks items among which `*x` is legal.
func (c *checker) unpacked(items ...Expr) {
	for _, e := range items {
		if s, ok := e.(*Starred); ok {
			e = s.Value
		}
		one(e, c.visit)
	}
}

func (c *checker) sequence(items []Expr, ctx Context) {
	starred := false
	for _, e := range items {
		if _, ok := e.(*Starred); ok && ctx == Store {
			if starred {
				reject(e, "multiple starred expressions in assignment")
			}
			starred = true
		}
	}
	c.unpacked(items...)
}

// A nameSet finds repeats. It uses a map only once a list would be slow.
type nameSet struct {
	few  []string
	many map[string]bool
}

// add reports whether name is new.
func (s *nameSet) add(name string) bool {
	if slices.Contains(s.few, name) || s.many[name] {
		return false
	}
	if len(s.few) < 16 {
		s.few = append(s.few, name)
		return true
	}
	if s.many == nil {
		s.many = map[string]bool{}
	}
	s.many[name] = true
	return true
}

func (c *checker) keywords(keywords []*Keyword) {
	var seen nameSet
	for _, k := range keywords {
		if bindable(k, k.Arg); k.Arg != "" && !seen.add(k.Arg) {
			reject(k, "keyword argument repeated: %s", k.Arg)
		}
		c.node(k.Value)
	}
}

func (c *checker) expr(e Expr) {
	switch e := e.(type) {
	case *Attribute:
		if e.Ctx == Store {
			bindable(e, e.Attr)
		}
		c.node(e.Value)
	case *Call:
		c.node(e.Func)
		c.unpacked(e.Args...)
		c.keywords(e.Keywords)
	case *Tuple:
		c.sequence(e.Elts, e.Ctx)
	case *List:
		c.sequence(e.Elts, e.Ctx)
	case *Set:
		c.unpacked(e.Elts...)
	case *Starred:
		reject(e, "a starred expression must be in a list, a tuple or a call")
	case *Lambda:
		c.parameters(e.Args)
		c.within(func() {
			c.context = context{kind: functionScope, facts: new(functionFacts), inIterable: c.inIterable}
			c.node(e.Body)
		})
	case *ListComp:
		c.comprehend(false, e.Generators, e.Elt)
	case *SetComp:
		c.comprehend(false, e.Generators, e.Elt)
	case *DictComp:
		c.comprehend(false, e.Generators, e.Key, e.Value)
	case *GeneratorExp:
		c.comprehend(true, e.Generators, e.Elt)
	case *Quantifier:
		c.comprehend(false, e.Generators, e.Body)
	default:
		c.placement(e)
		Children(e, c.visit)
	}
}

func (c *checker) isAsync() bool { return c.def != nil && c.def.IsAsync }

// placement checks the expressions that are legal only in some places.
func (c *checker) placement(e Expr) {
	switch e := e.(type) {
	case *Await:
		if !c.isAsync() && !c.generator {
			reject(e, "'await' outside async function")
		}
	case *Yield, *YieldFrom:
		_, from := e.(*YieldFrom)
		switch {
		case c.comprehension:
			reject(e, "'yield' inside a comprehension")
		case c.kind != functionScope:
			reject(e, "'yield' outside function")
		case from && c.isAsync():
			reject(e, "'yield from' inside async function")
		}
		c.facts.yields = true
	case *NamedExpr:
		switch {
		case c.inIterable:
			reject(e, "assignment expression cannot be used in a comprehension iterable expression")
		case c.kind == typeScope:
			reject(e, "assignment expression cannot be used in a type or annotation")
		case c.comprehension && c.kind == classScope:
			reject(e, "assignment expression within a comprehension cannot be used in a class body")
		case slices.Contains(c.iterating, e.Target.ID):
			reject(e, "assignment expression cannot rebind comprehension iteration variable '%s'", e.Target.ID)
		}
	}
}

func (c *checker) comprehend(generator bool, generators []*Comprehension, elts ...Expr) {
	iterable := func(e Expr) {
		c.within(func() {
			c.inIterable = true
			c.node(e)
		})
	}
	iterable(generators[0].Iter) // it alone is evaluated outside
	c.within(func() {
		c.comprehension, c.generator = true, c.generator || generator
		for i, g := range generators {
			c.node(g.Target)
			if c.iterating = appendTargets(c.iterating, g.Target); c.depth+max(i, len(c.iterating)) > MaxDepth {
				tooDeep(g.From)
			}
		}
		for i, g := range generators {
			if g.IsAsync && !c.isAsync() && !c.generator {
				reject(g, "asynchronous comprehension outside of an asynchronous function")
			}
			if i > 0 {
				iterable(g.Iter)
			}
			each(g.Ifs, c.visit)
		}
		each(elts, c.visit)
	})
}

// appendTargets appends the names that assigning to target binds.
func appendTargets(names []string, target Expr) []string {
	Inspect(target, func(n Node) bool {
		switch n := n.(type) {
		case *Name:
			names = append(names, n.ID)
		case *Tuple, *List, *Starred:
			return true
		}
		return false
	})
	return names
}

func (c *checker) parameters(a *Arguments) {
	var seen nameSet
	for _, arg := range a.All() {
		if bindable(arg, arg.Arg); !seen.add(arg.Arg) {
			reject(arg, "duplicate argument '%s' in function definition", arg.Arg)
		}
		c.annotation(arg.Annotation)
	}
	each(a.Defaults, c.visit)
	each(a.KwDefaults, c.visit)
}

func (c *checker) annotation(e Expr) {
	if c.lazyAnnotations {
		c.types(e)
	} else {
		c.unpacked(e)
	}
}

func (c *checker) types(list ...Expr) {
	c.within(func() {
		c.context = context{kind: typeScope}
		c.unpacked(list...)
	})
}
