package admit

// A mutable constant may only be read. Reading is an allow-list of contexts, so
// an object that is passed on, returned or given a second name counts as changed.
// An operator can pass its operand on too, to a special method of the other one,
// so every method of that name that may be imported must only read it.

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// changes returns where code that root may import may change the mutable constant c, or nil.
func (s *Session) changes(root *module, c *constant) *diag.Diagnostic {
	why, done := c.changedBy[root]
	if done {
		return why
	}
	r := s.readCheck(root)
	for _, m := range r.world {
		u := m.source
		if u == nil {
			continue
		}
		names := s.namesFor(u, c.Name)
		if c.owner != nil {
			add(&names, c.owner.mangle(c.Name))
		}
		for _, name := range names {
			for _, at := range u.mentionsOf(name) {
				if why == nil && !slices.Contains(c.builders, topStatement(at)) && r.refersTo(u, at, name, c) && !r.read(u, at, c.value.Type, 0) {
					why = u.refusal(at.Node, "mutated-constant", "make it a tuple or frozenset, or pass it as an argument", "the constant `%s` may be changed, here or through this use", c.Name)
				}
			}
		}
	}
	if c.changedBy == nil {
		c.changedBy = map[*module]*diag.Diagnostic{}
	}
	c.changedBy[root] = why
	return why
}

// readCheck tells reading from changing, among the modules of world.
type readCheck struct {
	*Session
	world  []*module
	params map[typedParam]bool // whether each is only read; true while that is being worked out
}

type typedParam struct {
	def  *syntax.FunctionDef
	name string
	typ  *ir.Type
}

func (s *Session) readCheck(root *module) *readCheck {
	return &readCheck{s, s.importClosure(root), map[typedParam]bool{}}
}

// onlyRead reports whether the expression at, of type t, is used in a way that
// neither changes a mutable object in it nor lets one escape.
func (s *Session) onlyRead(u *unit, at *closure.Mention, t *ir.Type, depth int) bool {
	return s.readCheck(u.module).read(u, at, t, depth)
}

// onlyReads reports whether fn only reads its parameter of that name and type.
func (s *Session) onlyReads(fn *function, name string, t *ir.Type, depth int) bool {
	return s.readCheck(fn.unit.module).param(fn.unit, fn.def, name, t, depth)
}

// refersTo reports whether at, a mention of name, may be c.
func (r *readCheck) refersTo(u *unit, at *closure.Mention, name string, c *constant) bool {
	switch n := at.Node.(type) {
	case *syntax.Name:
		if at.Parent.Node == c.Stmt && n.Ctx == syntax.Store || at.Shadowed(n.ID) {
			return false
		}
		if c.owner != nil {
			return u == c.unit && n.ID == c.Name
		}
	case *syntax.Attribute:
		// It may be reached through any instance, or through another name for its module.
		if c.owner != nil && c.owner.mangle(name) == c.owner.mangle(c.Name) || name == c.Name && r.escapesIn(r.world, c.unit.module) {
			return true
		}
	default:
		return name == c.Name
	}
	return slices.Contains(r.peek(u, at.Node.(syntax.Expr)), entity(c))
}

// maxReadDepth bounds how many calls deep an argument is followed.
const maxReadDepth = 3

func oneOf(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func insertsOnLookup(t *ir.Type) bool { return strings.HasPrefix(t.Decl.Name, "defaultdict(") }

func isRecord(t *ir.Type) bool { return t.Kind == ir.KRecord }

func (r *readCheck) read(u *unit, at *closure.Mention, t *ir.Type, depth int) bool {
	if !holdsMutable(t) {
		return true
	}
	parts := ir.Never
	for _, m := range t.Members() {
		parts = ir.UnionOf(append(slices.Clone(m.Args), parts)...)
	}
	shallow := !holdsMutable(parts)
	up := at.Parent
	if p, ok := up.Node.(*syntax.Attribute); ok {
		return p.Ctx == syntax.Load && r.attribute(u, up, t, parts, depth)
	}
	if t.Contains(func(m *ir.Type) bool { return !r.hooksRead(m, depth) }) {
		return false
	}
	switch p := up.Node.(type) {
	case *syntax.UnaryOp, *syntax.FormattedValue, *syntax.If, *syntax.While, *syntax.Assert, *syntax.ExprStmt:
		return true
	case *syntax.Compare:
		return r.compared(at, p, t, parts, depth)
	case *syntax.BoolOp:
		return r.read(u, up, t, depth)
	case *syntax.IfExp:
		return p.Test == at.Node || r.read(u, up, t, depth)
	case *syntax.BinOp:
		other, hooks := p.Right, "__radd__ __rsub__ __rmul__ __rmatmul__ __rtruediv__ __rfloordiv__ __rmod__ __rpow__ __rlshift__ __rrshift__ __rand__ __rxor__ __ror__"
		if other == at.Node {
			other, hooks = p.Left, strings.ReplaceAll(" "+hooks, " __r", " __")
		}
		return (p.Op != syntax.Mod || !t.Contains(insertsOnLookup)) && (isPlainData(other) || r.methodsRead(hooks, t, depth)) && (shallow || r.read(u, up, t, depth))
	case *syntax.Starred, *syntax.For, *syntax.Comprehension:
		return shallow
	case *syntax.Dict:
		i := slices.Index(p.Values, at.Node.(syntax.Expr))
		return shallow && i >= 0 && p.Keys[i] == nil
	case *syntax.Assign:
		_, unpacks := p.Targets[0].(*syntax.Tuple)
		return shallow && unpacks && len(p.Targets) == 1
	case *syntax.Subscript:
		if _, slice := p.Slice.(*syntax.Slice); slice && !shallow {
			parts = t
		}
		return p.Value == at.Node && p.Ctx == syntax.Load && !slices.ContainsFunc(t.Members(), insertsOnLookup) && r.read(u, up, parts, depth)
	case *syntax.Call:
		return r.calleeReads(u, up, at.Node, t, shallow, depth)
	}
	return false
}

// isPlainData reports whether the form of e shows that it is of a built-in type and holds nothing else.
func isPlainData(e syntax.Node) bool {
	literal := true
	syntax.Walk(e, func(n syntax.Node) {
		switch n.(type) {
		case *syntax.Constant, *syntax.List, *syntax.Tuple, *syntax.Set, *syntax.Dict, *syntax.UnaryOp:
		default:
			literal = false
		}
	})
	return literal
}

const comparisonHooks = "__eq__ __ne__ __lt__ __le__ __gt__ __ge__ __contains__"

func (r *readCheck) compared(at *closure.Mention, p *syntax.Compare, t, parts *ir.Type, depth int) bool {
	operands := append([]syntax.Expr{p.Left}, p.Comparators...)
	for i, op := range p.Ops {
		left, right := operands[i], operands[i+1]
		switch {
		case left != at.Node && right != at.Node || op == syntax.Is || op == syntax.IsNot || isPlainData(left) || isPlainData(right):
		case right == at.Node && (op == syntax.In || op == syntax.NotIn):
			if !r.methodsRead(comparisonHooks, parts, depth) {
				return false
			}
		case t.Contains(func(m *ir.Type) bool { return !r.methodsRead(comparisonHooks, m, depth) }):
			return false
		}
	}
	return true
}

// containerMethods are those attributes of the built-in containers that change them or give their parts.
const containerMethods = "add append appendleft clear copy default_factory difference_update discard extend extendleft get insert " +
	"intersection_update items keys most_common move_to_end pop popitem popleft remove resize reverse rotate setdefault sort subtract " +
	"symmetric_difference_update take_bytes update values"

// attribute is read for the object of type t whose attribute is at.
func (r *readCheck) attribute(u *unit, at *closure.Mention, t, parts *ir.Type, depth int) bool {
	name := at.Node.(*syntax.Attribute).Attr
	call, _ := at.Parent.Node.(*syntax.Call)
	return !slices.ContainsFunc(t.Members(), func(m *ir.Type) bool {
		if i := slices.Index(m.Decl.Names, name); isRecord(m) && i >= 0 {
			return !r.read(u, at, m.Args[i], depth)
		}
		switch {
		case !holdsMutable(m):
			return false
		case isRecord(m) || strings.HasPrefix(name, "__") || m.Contains(func(m *ir.Type) bool { return !r.hooksRead(m, depth) }):
			return true
		case oneOf("count index", name):
			return !r.methodsRead(comparisonHooks, parts, depth)
		case !oneOf(containerMethods, name):
			return false
		case call == nil || call.Func != at.Node:
			return true
		case name == "get":
			return !r.read(u, at.Parent, parts, depth)
		}
		return name != "keys" && (holdsMutable(parts) || !oneOf("copy values items most_common", name))
	})
}

// hooksRead reports whether the special methods of t, which syntax and built-ins call, only read their object.
func (r *readCheck) hooksRead(t *ir.Type, depth int) bool {
	if !isRecord(t) || !holdsMutable(t) {
		return true
	}
	for _, k := range r.classes[t].lineage() {
		for name, g := range k.members {
			special := strings.HasPrefix(name, "__") && !oneOf("__slots__ __match_args__ __doc__", name) || name == "keys"
			def, _ := g.Stmt.(*syntax.FunctionDef)
			if special && !closure.IsInitialiser(def) && !r.methodReads(k.unit, g.Stmt, true, t, depth) {
				return false
			}
		}
	}
	return true
}

// methodsRead reports whether each method with one of these names only reads an argument of type t.
func (r *readCheck) methodsRead(names string, t *ir.Type, depth int) bool {
	if !holdsMutable(t) {
		return true
	}
	for _, m := range r.world {
		if m.source == nil {
			continue
		}
		for name := range strings.FieldsSeq(names) {
			effects := m.source.scan()
			if slices.ContainsFunc(effects.Patches, func(p closure.Patch) bool { return p.Attr == name }) ||
				slices.ContainsFunc(effects.Methods[name], func(n syntax.Node) bool { return !r.methodReads(m.source, n, false, t, depth) }) {
				return false
			}
		}
	}
	return true
}

// methodReads reports whether n is a plain def that only reads its receiver, or else its other parameters, if of type t.
func (r *readCheck) methodReads(u *unit, n syntax.Node, receiver bool, t *ir.Type, depth int) bool {
	def, ok := n.(*syntax.FunctionDef)
	if !ok || def.Args.Vararg != nil || len(def.Args.All()) == 0 || slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool {
		return !oneOf("overload override abstractmethod", strings.TrimPrefix(strings.TrimPrefix(closure.Dotted(d), "typing."), "abc."))
	}) {
		return false
	}
	params := def.Args.All()[1:]
	if receiver {
		params = def.Args.All()[:1]
	}
	return !slices.ContainsFunc(params, func(a *syntax.Arg) bool { return !r.param(u, def, a.Arg, t, depth) })
}

func (r *readCheck) calleeReads(u *unit, at *closure.Mention, arg syntax.Node, t *ir.Type, shallow bool, depth int) bool {
	call := at.Node.(*syntax.Call)
	i := slices.IndexFunc(call.Args, func(a syntax.Expr) bool { _, star := a.(*syntax.Starred); return a == arg || star })
	if method, ok := call.Func.(*syntax.Attribute); ok && !t.Contains(insertsOnLookup) && !t.Contains(isRecord) {
		reads := oneOf("join translate extend update isdisjoint issubset issuperset union intersection difference", method.Attr)
		overridden := func(m *module) bool {
			return m.source != nil && (m.source.scope.Names[method.Attr] != nil || m.source.scan().Methods[method.Attr] != nil)
		}
		if _, literal := closure.String(method.Value); literal || reads && shallow && !slices.ContainsFunc(r.world, overridden) {
			return true
		}
	}
	meanings := r.peek(u, call.Func)
	if root, _, _ := strings.Cut(closure.Dotted(call.Func), "."); len(meanings) != 1 || i < 0 || call.Args[i] != arg || at.MayBeShadowed(root) {
		return false
	}
	switch callee := meanings[0].(type) {
	case library:
		return oneOf("len bool str repr print isinstance", string(callee)) || shallow && iterates(string(callee), i, len(call.Args))
	case *function:
		return depth < maxReadDepth && callee.class == nil && i < len(callee.def.Args.Posonlyargs)+len(callee.def.Args.Args) &&
			r.param(callee.unit, callee.def, callee.def.Args.All()[i].Arg, t, depth+1)
	}
	return false
}

// iterates reports whether a library function takes only the items of argument i of n.
func iterates(callee string, i, n int) bool {
	switch callee {
	case "zip", "itertools.chain":
		return true
	case "map", "filter":
		return i > 0
	case "max", "min":
		return n == 1
	}
	return i == 0 && oneOf("all any bytes dict enumerate frozenset iter list reversed set sorted sum tuple "+
		"bisect.bisect bisect.bisect_left bisect.bisect_right math.prod itertools.accumulate", callee)
}

// param reports whether def only reads its parameter of that name and type.
func (r *readCheck) param(u *unit, def *syntax.FunctionDef, name string, t *ir.Type, depth int) bool {
	key := typedParam{def, name, t}
	if _, done := r.params[key]; !done {
		r.params[key] = true
		mentions := closure.Mentions(def)
		r.params[key] = u.origin != ir.Assumed && mentions["super"] == nil && mentions["locals"] == nil &&
			!slices.ContainsFunc(mentions[name], func(at *closure.Mention) bool {
				_, isAttribute := at.Node.(*syntax.Attribute)
				return !isAttribute && !r.read(u, at, t, depth)
			})
	}
	return r.params[key]
}
