package syntax

func (c *checker) typeParams(params []*TypeParam) {
	var seen nameSet
	for i, t := range params {
		if bindable(t, t.Name); !seen.add(t.Name) {
			reject(t, "duplicate type parameter '%s'", t.Name)
		}
		if i > 0 && params[i-1].DefaultValue != nil && t.DefaultValue == nil {
			reject(t, "non-default type parameter '%s' follows default type parameter", t.Name)
		}
		c.types(t.Bound, t.DefaultValue)
	}
}

func (c *checker) function(f *FunctionDef) {
	bindable(f, f.Name)
	each(f.DecoratorList, c.visit)
	c.typeParams(f.TypeParams)
	lazy := c.lazyAnnotations
	c.lazyAnnotations = lazy || f.TypeParams != nil
	c.parameters(f.Args)
	c.annotation(f.Returns)
	c.lazyAnnotations = lazy
	c.within(func() {
		c.context = context{kind: functionScope, def: f, facts: new(functionFacts)}
		each(f.Body, c.visit)
		if f.IsAsync && c.facts.yields && c.facts.returnValue != nil {
			reject(c.facts.returnValue, "'return' with value in async generator")
		}
	})
}

func (c *checker) class(s *ClassDef) {
	bindable(s, s.Name)
	each(s.DecoratorList, c.visit)
	c.typeParams(s.TypeParams)
	c.within(func() {
		if s.TypeParams != nil {
			c.context = context{kind: typeScope}
		}
		c.unpacked(s.Bases...)
		c.keywords(s.Keywords)
		c.context = context{kind: classScope}
		each(s.Body, c.visit)
	})
}

func (c *checker) loop(s Stmt, body, orelse []Stmt) {
	c.within(func() {
		if c.loops++; c.loops > maxLoops {
			reject(s, "too many statically nested blocks")
		}
		c.inLoop = true
		each(body, c.visit)
	})
	each(orelse, c.visit)
}

func (c *checker) try(s *Try) {
	each(s.Body, c.visit)
	c.within(func() {
		if s.IsStar {
			c.inLoop, c.inExceptStar = false, true
		}
		for i, h := range s.Handlers {
			if bindable(h, h.Name); h.Type == nil && i+1 < len(s.Handlers) {
				reject(h, "default 'except:' must be last")
			}
			c.node(h)
		}
	})
	each(s.Orelse, c.visit)
	each(s.Finalbody, c.visit)
}

func (c *checker) stmt(s Stmt) {
	switch s := s.(type) {
	case *FunctionDef:
		c.function(s)
	case *ClassDef:
		c.class(s)
	case *For:
		if s.IsAsync && !c.isAsync() {
			reject(s, "'async for' outside async function")
		}
		c.node(s.Target)
		c.node(s.Iter)
		c.loop(s, s.Body, s.Orelse)
	case *While:
		c.node(s.Test)
		c.loop(s, s.Body, s.Orelse)
	case *Try:
		c.try(s)
	case *TypeAlias:
		c.node(s.Name)
		c.typeParams(s.TypeParams)
		c.types(s.Value)
	case *AnnAssign:
		c.node(s.Target)
		c.annotation(s.Annotation)
		one(s.Value, c.visit)
	default:
		c.simple(s)
		Children(s, c.visit)
	}
}

// simple checks the statements that start no new context.
func (c *checker) simple(s Stmt) {
	switch s := s.(type) {
	case *Return:
		if c.kind != functionScope {
			reject(s, "'return' outside function")
		}
		if c.inExceptStar {
			reject(s, "'return' cannot appear in an except* block")
		}
		if s.Value != nil {
			c.facts.returnValue = s
		}
	case *Break, *Continue:
		if !c.inLoop && c.inExceptStar {
			reject(s, "'%s' cannot leave an except* block", Unparse(s))
		}
		if !c.inLoop {
			reject(s, "'%s' outside loop", Unparse(s))
		}
	case *With:
		if s.IsAsync && !c.isAsync() {
			reject(s, "'async with' outside async function")
		}
	case *ImportFrom:
		if s.Names[0].Name == "*" && c.kind != moduleScope {
			reject(s.Names[0], "import * only allowed at module level")
		}
		if isFuture(s) && (c.lastFuture == nil || c.lastFuture.Pos().Before(s.From)) {
			reject(s, "from __future__ imports must occur at the beginning of the file")
		}
	case *Global, *Nonlocal:
		c.declarations = true
	case *Match:
		for i, mc := range s.Cases {
			checkPattern(mc.Pattern, mc.Guard != nil || i+1 == len(s.Cases))
		}
	}
}

func (c *checker) part(n Node) {
	if a, ok := n.(*Alias); ok {
		bindable(a, a.Bound())
	}
	Children(n, c.visit)
}
