package admit

// A function is proved against the module as its declarations leave it. This
// file refuses it if any code that may be imported with it visibly undoes that:
// by assigning an attribute of a module, class or function, or by doing anything
// to a mutable constant but read it. Reading is an allow-list of contexts, so an
// object that is passed on, returned or given a second name counts as changed.

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// patchKey is an attribute of an entity; all of them if attr is "".
type patchKey struct {
	of   entity
	attr string
}

// peek returns what e means anywhere in u, whatever is local there, or nil.
func (s *Session) peek(u *unit, e syntax.Expr) (meanings []entity) {
	l := s.lowerer(u, e, &needs{})
	try := func(find func() entity) {
		var meaning entity
		if l.guard(func() { meaning = find() }) == nil && meaning != nil {
			meanings = append(meanings, meaning)
		}
	}
	switch e := e.(type) {
	case *syntax.Name:
		try(func() entity { return l.globalName(e.ID) })
		for _, b := range u.importsOf(func(b *closure.Binding) bool { return b.Name == e.ID && b != u.scope.Names[e.ID] }) {
			try(func() entity { return l.imported(b) })
		}
	case *syntax.Attribute:
		for _, base := range s.peek(u, e.Value) {
			try(func() entity { return l.member(base, e.Attr) })
		}
	case *syntax.Subscript:
		if closure.Dotted(e.Value) == "sys.modules" {
			name, ok := closure.String(e.Slice)
			if !ok {
				name = u.module.Name
			}
			try(func() entity { return l.importModule(name) })
		}
	}
	return meanings
}

func (u *unit) importsOf(pick func(*closure.Binding) bool) []*closure.Binding {
	if u.imports == nil {
		for _, stmt := range u.scan().Imports {
			u.imports = append(u.imports, u.module.ImportBindings(stmt)...)
		}
	}
	var out []*closure.Binding
	for _, b := range u.imports {
		if pick(b) {
			out = append(out, b)
		}
	}
	return out
}

// patchesOf returns the attributes of modules, classes and functions that m's code assigns.
func (s *Session) patchesOf(m *module) map[patchKey]*diag.Diagnostic {
	if m.patches != nil || m.source == nil {
		return m.patches
	}
	m.patches = map[patchKey]*diag.Diagnostic{}
	u := m.source
	for _, p := range u.scan().Patches {
		root, _, _ := strings.Cut(closure.Dotted(p.Base), ".")
		if call, _ := p.Base.(*syntax.Call); root == "cls" || call != nil && closure.Dotted(call.Func) == "type" || strings.HasSuffix(closure.Dotted(p.Base), ".__class__") {
			m.patches[patchKey{anyClass{}, p.Attr}] = u.refusal(p.At, "rebound-name", "keep it in an instance", "the class attribute `%s` may be assigned here", p.Attr)
		}
		if root == "self" || root != "" && p.In != nil && closure.HasLocal(p.In, root) {
			continue
		}
		for _, base := range s.peek(u, p.Base) {
			key := patchKey{base, p.Attr}
			if _, ok := base.(*function); ok && slices.Contains([]string{"__code__", "__defaults__", "__kwdefaults__"}, p.Attr) {
				key.attr = ""
			}
			m.patches[key] = u.refusal(p.At, "rebound-name", "bind it once, where it is defined", "`%s` is assigned from outside", strings.TrimSuffix(syntax.Unparse(p.Base)+"."+p.Attr, "."))
		}
	}
	return m.patches
}

// checkStable returns why code of module root that has these needs cannot count on them, or nil.
func (s *Session) checkStable(root *module, n *needs) *diag.Diagnostic {
	var keys []patchKey
	for _, g := range n.globals {
		if g.unit.origin == ir.Prelude {
			continue
		}
		var owner entity = g.unit.module
		if g.owner != nil {
			owner = g.owner
		}
		keys = append(keys, patchKey{owner, g.Name}, patchKey{owner, ""}, patchKey{g.meaning, ""})
	}
	for _, lib := range n.libraries {
		owner, name := "builtins", string(lib)
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
			owner, name = name[:dot], name[dot+1:]
		} else {
			keys = append(keys, patchKey{root, name})
		}
		keys = append(keys, patchKey{library(owner), name}, patchKey{library(owner), ""})
	}
	keys = append(keys, n.attributes...)
	if len(keys)+len(n.shared) == 0 {
		return nil
	}
	for _, m := range s.importClosure(root) {
		if patches := s.patchesOf(m); len(patches) > 0 {
			for _, key := range keys {
				if why := patches[key]; why != nil {
					return why
				}
			}
		}
		for _, c := range n.shared {
			if why := s.changes(m, c); why != nil {
				return why
			}
		}
	}
	return nil
}

// changes returns where module m may change the mutable constant c, or nil.
func (s *Session) changes(m *module, c *constant) *diag.Diagnostic {
	u := m.source
	if u == nil {
		return nil
	}
	why, done := c.changedBy[m]
	if done {
		return why
	}
	names := []string{c.Name}
	for _, b := range u.importsOf(func(b *closure.Binding) bool { return b.Alias.Asname != "" }) {
		add(&names, b.Name)
	}
	for _, name := range names {
		for _, at := range u.mentionsOf(name) {
			if why == nil && !slices.Contains(c.builders, topStatement(at)) && s.refersTo(u, at, c) && !s.onlyRead(u, at, c.value.Type, 0) {
				why = u.refusal(at.Node, "mutated-constant", "make it a tuple or frozenset, or pass it as an argument", "the constant `%s` may be changed, here or through this use", c.Name)
			}
		}
	}
	if c.changedBy == nil {
		c.changedBy = map[*module]*diag.Diagnostic{}
	}
	c.changedBy[m] = why
	return why
}

func (u *unit) mentionsOf(name string) []*closure.Mention {
	if u.mentions == nil {
		u.mentions = closure.Mentions(u.tree)
	}
	return u.mentions[name]
}

func (s *Session) refersTo(u *unit, at *closure.Mention, c *constant) bool {
	switch n := at.Node.(type) {
	case *syntax.Name:
		if at.Parent.Node == c.Stmt && n.Ctx == syntax.Store || at.Shadowed(n.ID) {
			return false
		}
		if c.owner != nil {
			return u == c.unit && n.ID == c.Name
		}
	case *syntax.Attribute:
		if c.owner != nil { // it may be reached through any instance
			return n.Attr == c.Name
		}
	}
	return slices.Contains(s.peek(u, at.Node.(syntax.Expr)), entity(c))
}

// maxReadDepth bounds how many calls deep an argument is followed.
const maxReadDepth = 3

// onlyRead reports whether the expression at, of type t, is used in a way that
// neither changes a mutable object in it nor lets one escape.
func (s *Session) onlyRead(u *unit, at *closure.Mention, t *ir.Type, depth int) bool {
	if !holdsMutable(t) {
		return true
	}
	parts := ir.Never
	for _, m := range t.Members() {
		parts = ir.UnionOf(append(slices.Clone(m.Args), parts)...)
	}
	shallow := !holdsMutable(parts)
	up := at.Parent
	switch p := up.Node.(type) {
	case *syntax.Compare, *syntax.UnaryOp, *syntax.FormattedValue, *syntax.If, *syntax.While, *syntax.Assert, *syntax.ExprStmt:
		return true
	case *syntax.BoolOp:
		return s.onlyRead(u, up, t, depth)
	case *syntax.IfExp:
		return p.Test == at.Node || s.onlyRead(u, up, t, depth)
	case *syntax.BinOp:
		return shallow || s.onlyRead(u, up, t, depth)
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
		return p.Value == at.Node && p.Ctx == syntax.Load && s.onlyRead(u, up, parts, depth)
	case *syntax.Attribute:
		call, _ := up.Parent.Node.(*syntax.Call)
		if call == nil || call.Func != p {
			return p.Ctx == syntax.Load && t.Kind == ir.KRecord && slices.Contains(t.Decl.Names, p.Attr) &&
				s.onlyRead(u, up, t.Args[slices.Index(t.Decl.Names, p.Attr)], depth)
		}
		builtin := !slices.ContainsFunc(t.Members(), func(m *ir.Type) bool { return m.Kind == ir.KRecord && m.Mutable() })
		return builtin && (slices.Contains(strings.Fields("count index keys isdisjoint issubset issuperset"), p.Attr) ||
			p.Attr == "get" && s.onlyRead(u, up.Parent, parts, depth) ||
			shallow && slices.Contains(strings.Fields("copy values items union intersection difference symmetric_difference"), p.Attr))
	case *syntax.Call:
		return s.calleeReads(u, p, at.Node, t, shallow, depth)
	}
	return false
}

func (s *Session) calleeReads(u *unit, call *syntax.Call, arg syntax.Node, t *ir.Type, shallow bool, depth int) bool {
	const readers = "all any bytes dict enumerate filter frozenset iter list map max min reversed set sorted sum tuple zip " +
		"bisect.bisect bisect.bisect_left bisect.bisect_right math.prod itertools.accumulate itertools.chain"
	if method, ok := call.Func.(*syntax.Attribute); ok {
		reads := slices.Contains(strings.Fields("join translate extend update isdisjoint issubset issuperset union intersection difference"), method.Attr)
		overridden := func(m *module) bool {
			return m.source != nil && strings.Contains(m.source.tree.Source, "def "+method.Attr+"(")
		}
		if _, literal := closure.String(method.Value); literal || reads && shallow && !slices.ContainsFunc(s.importClosure(u.module), overridden) {
			return true
		}
	}
	meanings := s.peek(u, call.Func)
	if len(meanings) != 1 {
		return false
	}
	switch callee := meanings[0].(type) {
	case library:
		return slices.Contains(strings.Fields("len bool str repr print isinstance"), string(callee)) || shallow && slices.Contains(strings.Fields(readers), string(callee))
	case *function:
		i := slices.IndexFunc(call.Args, func(a syntax.Expr) bool { _, star := a.(*syntax.Starred); return a == arg || star })
		return depth < maxReadDepth && callee.class == nil && i >= 0 && call.Args[i] == arg &&
			i < len(callee.def.Args.Posonlyargs)+len(callee.def.Args.Args) && s.onlyReads(callee, callee.def.Args.All()[i].Arg, t, depth+1)
	}
	return false
}

// onlyReads reports whether fn only reads its parameter of that name and type.
func (s *Session) onlyReads(fn *function, name string, t *ir.Type, depth int) bool {
	return fn.unit.origin != ir.Assumed && !slices.ContainsFunc(closure.Mentions(fn.def)[name], func(at *closure.Mention) bool {
		_, isName := at.Node.(*syntax.Name)
		return isName && !s.onlyRead(fn.unit, at, t, depth)
	})
}
