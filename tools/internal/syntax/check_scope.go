package syntax

// A usage is the ways in which a scope has mentioned a name so far.
type usage uint8

const (
	read usage = 1 << iota
	assigned
	annotated
	imported
	parameter
	typeParameter
	global
	nonlocal
)

// A scope is a module, a class, a function or a list of type parameters.
type scope struct {
	parent    *scope
	kind      scopeKind
	names     map[string]usage
	nonlocals *[]nonlocalUse // of the whole module
}

type nonlocalUse struct {
	scope *scope
	stmt  *Nonlocal
}

// checkDeclarations checks the global and nonlocal statements of m.
func checkDeclarations(m *Module) {
	var uses []nonlocalUse
	top := &scope{names: map[string]usage{}, nonlocals: &uses}
	each(m.Body, top.visit)
	for _, use := range uses {
		for _, name := range use.stmt.Names {
			if !use.scope.parent.binds(name) {
				reject(use.stmt, "no binding for nonlocal '%s' found", name)
			}
		}
	}
}

// binds reports whether a nonlocal statement in a scope within s can refer to name.
func (s *scope) binds(name string) bool {
	for ; s != nil && s.kind != moduleScope; s = s.parent {
		switch u := s.names[name]; {
		case s.kind == classScope:
			if name == "__class__" || name == "__classdict__" {
				return true
			}
		case u&(global|typeParameter) != 0:
			return false
		case u&^read != 0:
			return true
		}
	}
	return false
}

func (s *scope) child(kind scopeKind, params []*TypeParam) *scope {
	if params != nil {
		s = s.child(typeScope, nil)
		for _, t := range params {
			s.names[t.Name] = typeParameter
		}
	}
	return &scope{s, kind, map[string]usage{}, s.nonlocals}
}

func (s *scope) declare(stmt Stmt, names []string, how usage, word string) {
	for _, name := range names {
		switch u := s.names[name]; {
		case u&parameter != 0:
			reject(stmt, "name '%s' is parameter and %s", name, word)
		case u&(read|assigned|annotated) != 0:
			reject(stmt, "name '%s' is used or assigned before its %s declaration", name, word)
		case u&(global|nonlocal)&^how != 0:
			reject(stmt, "name '%s' is nonlocal and global", name)
		}
		s.names[name] |= how
	}
}

func (s *scope) visit(root Node) { Inspect(root, s.note) }

// note records what n does to the names of s, and reports whether to go on to its children.
// It skips annotations, since the version of Python decides whose scope they are in.
func (s *scope) note(n Node) bool {
	switch n := n.(type) {
	case *FunctionDef:
		s.names[n.Name] |= assigned
		each(n.DecoratorList, s.visit)
		s.visit(n.Args)
		inner := s.child(functionScope, n.TypeParams)
		for _, arg := range n.Args.All() {
			inner.names[arg.Arg] = parameter
		}
		each(n.Body, inner.visit)
	case *ClassDef:
		s.names[n.Name] |= assigned
		if each(n.DecoratorList, s.visit); n.TypeParams == nil {
			each(n.Bases, s.visit)
			each(n.Keywords, s.visit)
		}
		each(n.Body, s.child(classScope, n.TypeParams).visit)
	case *Lambda:
		s.visit(n.Args)
	case *Arg:
	case *TypeAlias:
		s.visit(n.Name)
	case *ListComp, *SetComp, *DictComp, *GeneratorExp:
		s.comprehension(n)
	case *AnnAssign:
		name, _ := n.Target.(*Name)
		if n.Simple {
			if s.kind != moduleScope && s.names[name.ID]&(global|nonlocal) != 0 {
				reject(n, "annotated name '%s' can't be global or nonlocal", name.ID)
			}
			s.names[name.ID] |= annotated
		}
		if name == nil || n.Value != nil {
			s.visit(n.Target)
		}
		one(n.Value, s.visit)
	case *Global:
		s.declare(n, n.Names, global, "global")
	case *Nonlocal:
		s.declare(n, n.Names, nonlocal, "nonlocal")
		*s.nonlocals = append(*s.nonlocals, nonlocalUse{s, n})
	default:
		s.mention(n)
		return true
	}
	return false
}

func (s *scope) mention(n Node) {
	switch n := n.(type) {
	case *Name:
		if n.Ctx == Load {
			s.names[n.ID] |= read
		} else {
			s.names[n.ID] |= assigned
		}
	case *Alias:
		s.names[n.Bound()] |= imported
	case *ExceptHandler:
		s.names[n.Name] |= assigned
	case *MatchAs:
		s.names[n.Name] |= assigned
	case *MatchStar:
		s.names[n.Name] |= assigned
	case *MatchMapping:
		s.names[n.Rest] |= assigned
	}
}

// comprehension records the two things that reach s: the first iterable, and `:=`.
func (s *scope) comprehension(root Node) {
	first := true
	Children(root, func(n Node) {
		if g, ok := n.(*Comprehension); ok && first {
			first = false
			s.visit(g.Iter)
		}
	})
	Inspect(root, func(n Node) bool {
		if e, ok := n.(*NamedExpr); ok && s.kind != moduleScope {
			s.names[e.Target.ID] |= assigned
		}
		_, lambda := n.(*Lambda)
		return !lambda
	})
}
