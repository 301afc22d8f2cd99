package admit

import (
	"cmp"
	"maps"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// attributeOf lowers e and then rest, once for each class that e's object can have.
func (l *lowerer) attributeOf(e *syntax.Attribute, rest func(*ir.Node) *ir.Node) *ir.Node {
	if x := l.underConstruction(e); x != nil {
		return rest(l.attributeSoFar(x))
	}
	if meaning := l.static(e); meaning != nil {
		return rest(l.entityValue(meaning, syntax.Unparse(e)))
	}
	if base, ok := l.superBase(e.Value); ok {
		return l.each(l.selfName(), func(self *ir.Node) *ir.Node { return rest(l.memberValue(l.superMember(base, e.Attr), self)) })
	}
	return l.each(e.Value, func(base *ir.Node) *ir.Node {
		return rest(l.at(e, func() *ir.Node { return l.attribute(base, e.Attr) }))
	})
}

// attribute lowers base.name for an evaluated base that is no union.
func (l *lowerer) attribute(base *ir.Node, name string) *ir.Node {
	t, name := base.Type, l.mangle(name)
	c := l.s.classes[t]
	switch i := slices.Index(t.Decl.Names, name); {
	case lacksAttribute(t, name):
		return raise("AttributeError")
	case t == ir.Int && (name == "real" || name == "numerator"):
		return base
	case c == nil:
	case c.kind == enumClass && (name == "value" || name == "_value_"):
		return byOrdinal(base, c.values)
	case c.kind == enumClass && (name == "name" || name == "_name_"):
		names := make([]*ir.Node, len(t.Decl.Names))
		for i, name := range t.Decl.Names {
			names[i] = strConst(name)
		}
		return byOrdinal(base, names)
	case c.kind != enumClass && i >= 0:
		l.inherited(c, name)
		return l.attributeAt(base, i)
	default:
		if _, isMember := c.ordinals[name]; !isMember {
			if g := l.instanceMember(c, name); g != nil {
				return l.memberValue(g, base)
			}
		}
	}
	panic(l.refusal("unsupported-attribute", "assign it in __init__", "the attribute `%s` of %s is not modelled", name, t))
}

// attributeAt reads field i of an instance of a user's class.
func (l *lowerer) attributeAt(base *ir.Node, i int) *ir.Node {
	switch a := l.s.classes[base.Type].attributes[i]; {
	case a.shadows:
		panic(l.because(a.unmodelled, "the attribute `"+a.name+"`"))
	case a.absent != nil:
		panic(l.because(a.absent, "the attribute `"+a.name+"`"))
	}
	return field(base, i)
}

// instanceMember returns the class attribute that an instance of c sees, unless an instance may have its own.
func (l *lowerer) instanceMember(c *class, name string) *global {
	g := l.inherited(c, name)
	if g == nil {
		return nil
	}
	if fn, ok := l.classGlobal(g).(*function); ok && fn.kind == property || c.unit.origin == ir.Prelude {
		return g
	}
	_, isDef := g.Stmt.(*syntax.FunctionDef)
	refuse := func(u *unit, p closure.Patch) {
		panic(l.rebound(g.owner.name+"."+g.Name, u, "line "+p.At.Pos().String()+" may assign an attribute of that name"))
	}
	for _, k := range c.lineage() {
		for _, p := range k.unit.scan().Patches {
			_, call := p.At.(*syntax.Call)
			named, computed := k.mangle(p.Attr) == name, !isDef && (p.Attr == "" || p.Attr == closure.Fields && !call)
			if !named && !computed {
				continue
			}
			if owner, _ := p.Where.Receiver(closure.Dotted(p.Base)); owner == k.def || named && owner == nil {
				refuse(k.unit, p)
			}
		}
	}
	if !isDef && l.unit.origin == ir.User {
		for _, p := range l.unit.scan().Patches {
			if p.Attr != name {
				continue
			}
			if owner, _ := p.Where.Receiver(closure.Dotted(p.Base)); owner == nil {
				refuse(l.unit, p)
			}
		}
	}
	return g
}

func (l *lowerer) memberValue(g *global, self *ir.Node) *ir.Node {
	meaning := l.classGlobal(g)
	if fn, ok := meaning.(*function); ok && fn.kind == property {
		return l.callFunction(fn, nil, self, l.synthesize(nil, nil))
	}
	return l.entityValue(meaning, g.Name)
}

// byOrdinal returns the one of values that belongs to the enumeration's member n.
func byOrdinal(n *ir.Node, values []*ir.Node) *ir.Node {
	if n.Op == ir.Const {
		return values[n.Value.(*big.Int).Int64()]
	}
	out := values[len(values)-1]
	for i := len(values) - 2; i >= 0; i-- {
		out = choose(ir.New(ir.Eq, ir.Bool, n, ordinal(n.Type, i)), values[i], out)
	}
	return out
}

func ordinal(t *ir.Type, i int) *ir.Node { return ir.NewConst(t, big.NewInt(int64(i))) }

// mixin returns Int or Str if the members of the enumeration t are also of that type, or else nil.
func (l *lowerer) mixin(t *ir.Type) *ir.Type {
	if c := l.s.classes[t]; c != nil {
		return c.mixin
	}
	return nil
}

// enumByValue lowers Color(value).
func (l *lowerer) enumByValue(c *class, value *ir.Node) *ir.Node {
	t := l.recordType(c)
	return l.split(value, func(value *ir.Node) *ir.Node {
		if value.Type == t {
			return value
		}
		out := raise("ValueError")
		for i, v := range slices.Backward(c.values) {
			out = choose(l.truth(l.compare(syntax.Eq, value, v)), ordinal(t, i), out)
		}
		return out
	})
}

// enumByName lowers Color[name].
func (l *lowerer) enumByName(c *class, name syntax.Expr) *ir.Node {
	if c.kind != enumClass {
		panic(l.refusal("unsupported-class-value", "leave the type arguments out", "`%s[...]` is used as a value", c.name))
	}
	t := l.recordType(c)
	return l.with1(l.coerce(l.expr(name), ir.Str, "the name"), func(name *ir.Node) *ir.Node {
		out := raise("KeyError")
		for _, member := range slices.Sorted(maps.Keys(c.ordinals)) {
			out = choose(ir.New(ir.Eq, ir.Bool, name, strConst(member)), ordinal(t, c.ordinals[member]), out)
		}
		return out
	})
}

// enumeration returns the tuple of the members of the enumeration that e names, or nil.
func (l *lowerer) enumeration(e syntax.Expr) *ir.Node {
	c, ok := l.static(e).(*class)
	if !ok || c.kind != enumClass {
		return nil
	}
	members := ir.New(ir.MakeSeq, ir.VarTupleOf(l.recordType(c)))
	for i := range c.values {
		members.Args = append(members.Args, ordinal(c.typ, i))
	}
	return members
}

// storeAttribute lowers base.name = value for evaluated operands.
func (l *lowerer) storeAttribute(base *ir.Node, name string, value *ir.Node) *ir.Node {
	t, name := base.Type, l.mangle(name)
	c, i := l.s.classes[t], slices.Index(t.Decl.Names, name)
	switch {
	case t == ir.None && name[0] != '_':
		return raise("AttributeError")
	case c == nil || !t.Mutable():
		panic(l.refusal("unsupported-attribute", "build a new value, as with dataclasses.replace", "the attributes of %s cannot be assigned", t))
	case i >= 0:
		l.inherited(c, name)
		l.checkSlot(c, name)
		if a := c.attributes[i]; a.shadows {
			panic(l.because(a.unmodelled, "the attribute `"+name+"`"))
		}
		return l.with1(l.coerce(value, t.Args[i], "the attribute `"+name+"`"), func(value *ir.Node) *ir.Node {
			return l.update(base, &ir.Node{Op: ir.SetField, Type: t, N: i, Args: []*ir.Node{base, value}})
		})
	}
	if g := l.inherited(c, name); g != nil && g.owner.setters[name] != nil && l.methodOf(g).kind == property {
		return l.callFunction(l.methodOf(g.owner.setters[name]), nil, base, l.synthesize(nil, []*ir.Node{value}))
	}
	panic(l.refusal("unsupported-attribute", "assign it in __init__", "`%s` is not an attribute that `%s` starts with", name, c.name))
}

// objectMethod lowers a call of a method of a user's class. It returns nil for a tuple's own methods.
func (l *lowerer) objectMethod(c *class, recv *ir.Node, name string, call *syntax.Call) *ir.Node {
	name = l.mangle(name)
	if slices.Contains(recv.Type.Decl.Names, name) {
		panic(l.refusal("unsupported-function-value", "call a method or a function by its name", "the attribute `%s` is called", name))
	}
	switch g := l.instanceMember(c, name); {
	case g != nil:
		return l.callMember(g, c, recv, call)
	case c.kind == tupleClass && name == "_replace":
		return l.replaceFields(recv, call)
	case c.kind == tupleClass:
		return nil
	}
	panic(l.refusal("unsupported-method", "", "`%s` has no method `%s` that is modelled", c.name, name))
}

// callMember calls the member g through recv, an instance of c, or through c if recv is nil.
func (l *lowerer) callMember(g *global, c *class, recv *ir.Node, call *syntax.Call) *ir.Node {
	if inner, ok := l.classGlobal(g).(*class); ok {
		return l.construct(inner, call)
	}
	switch fn := l.methodOf(g); {
	case fn.kind == staticMethod:
		return l.callFunction(fn, nil, nil, call)
	case fn.kind == classMethod:
		return l.callFunction(fn, c, nil, call)
	case fn.kind == method && !fn.isInit():
		return l.callFunction(fn, nil, recv, call)
	}
	panic(l.refusal("unsupported-method", "", "this call of `%s.%s` is not modelled", g.owner.name, g.Name))
}

// superBase returns where super() starts its search, if that is what e is.
func (l *lowerer) superBase(e syntax.Expr) (base *class, ok bool) {
	call := l.callOf(e, "super")
	if call == nil {
		return nil, false
	}
	if l.inst == nil || l.inst.fn.class == nil || l.inst.fn.kind == staticMethod || len(l.inst.fn.params) == 0 || l.depth > 0 {
		panic(l.refusal("unsupported-super", "call it in the body of a method", "`super()` has no object here"))
	}
	fn := l.inst.fn
	if c := cmp.Or(l.inst.class, fn.class); c.foreign != nil {
		panic(l.because(c.foreign, "the class `"+c.name+"`"))
	}
	if fn.takesSelf() && slices.ContainsFunc(l.inst.f.Params[0].Var.Type.Members(), func(t *ir.Type) bool { return !isUnseen(t) && !l.s.classes[t].extends(fn.class) }) {
		panic(l.refusal("unsupported-super", "call the method on an instance", "`super()` is given an object that is no `%s`", fn.class.name))
	}
	explicit := len(call.Args) == 2 && l.static(call.Args[0]) == entity(fn.class) && closure.Dotted(call.Args[1]) == fn.params[0].name
	if len(call.Args) > 0 && !explicit || l.scope.lookup(fn.params[0].name).stores > 1 {
		panic(l.refusal("unsupported-super", "write super()", "this `super` is not modelled"))
	}
	if !explicit && (fn.class.options["slots"] || !isSuper(e)) {
		panic(l.refusal("unsupported-super", "write super("+fn.class.def.Name+", self)", "`super()` does not find its class under another name, or in a dataclass with slots before Python 3.14"))
	}
	return fn.class.base, true
}

func (l *lowerer) selfName() syntax.Expr {
	return &syntax.Name{Span: l.span, ID: l.inst.fn.params[0].name}
}

func (l *lowerer) superMember(base *class, name string) *global {
	if base != nil {
		if g := l.inherited(base, l.mangle(name)); g != nil && !g.isSlot() {
			return g
		}
	}
	panic(l.refusal("unsupported-super", "", "no base that is modelled has `%s`", name))
}

// specialMethod lowers the calls of attributes whose object is no value. It returns nil for any other.
func (l *lowerer) specialMethod(attr *syntax.Attribute, call *syntax.Call) *ir.Node {
	if base, ok := l.superBase(attr.Value); ok {
		switch {
		case attr.Attr == "__init__":
			return l.initialiseBase(base, call)
		case l.inst.fn.kind == classMethod:
			return l.callMember(l.superMember(base, attr.Attr), l.inst.class, nil, call)
		}
		return l.each(l.selfName(), func(self *ir.Node) *ir.Node {
			return l.callMember(l.superMember(base, attr.Attr), l.s.classes[self.Type], self, call)
		})
	}
	switch of := l.static(attr.Value).(type) {
	case logger:
		return l.logging(attr.Attr, call)
	case *class:
		if attr.Attr == "__init__" && l.inst != nil && l.inst.fn.isInit() && of == l.inst.fn.class.base &&
			len(call.Args) > 0 && closure.Dotted(call.Args[0]) == l.inst.fn.params[0].name {
			return l.initialiseBase(of, &syntax.Call{Span: call.Span, Args: call.Args[1:], Keywords: call.Keywords})
		}
	}
	return nil
}

// hasDunder reports whether t is a user's class that has a member of that name.
func (l *lowerer) hasDunder(t *ir.Type, name string) bool {
	c := l.s.classes[t]
	return c != nil && l.inherited(c, name) != nil
}

func (l *lowerer) isDescriptor(t *ir.Type) bool {
	return l.hasDunder(t, "__get__") || l.hasDunder(t, "__set__") || l.hasDunder(t, "__delete__")
}

// dunder calls the method name of a user's record on args. It returns nil if the class has none.
func (l *lowerer) dunder(recv *ir.Node, name string, args ...*ir.Node) *ir.Node {
	l.checkParticular(recv.Type)
	if reflects(name) {
		l.checkParticular(typesOf(args)...)
	}
	if isUnseen(recv.Type) || slices.ContainsFunc(args, func(a *ir.Node) bool { return isUnseen(a.Type) && reflects(name) }) {
		panic(l.unseenUse(nil))
	}
	if !l.hasDunder(recv.Type, name) {
		return nil
	}
	c := l.s.classes[recv.Type]
	for _, a := range args { // Python would ask a subclass on the right first
		for _, m := range a.Type.Members() {
			if k := l.s.classes[m]; k != nil && k != c && k.extends(c) && reflects(name) {
				panic(l.refusal("unsupported-operator", "call a method by name", "an operator on a %s and its subclass %s is not modelled", c.name, k.name))
			}
		}
	}
	var otherwise *ir.Node
	if (name == "__eq__" || name == "__ne__") && !slices.ContainsFunc(args[0].Type.Members(), isObject) && c.kind != tupleClass {
		otherwise = ir.NewBool(name == "__ne__")
	}
	return l.implemented(l.callMember(l.inherited(c, name), c, recv, l.synthesize(nil, args)), otherwise)
}

func reflects(name string) bool {
	return !slices.Contains([]string{"__getitem__", "__setitem__", "__delitem__", "__contains__"}, name)
}

// objectBinary lowers an operator of a user's class, or returns nil.
func (l *lowerer) objectBinary(name string, a, b *ir.Node) *ir.Node {
	if n := l.dunder(a, "__"+name+"__", b); n != nil {
		return n
	}
	if l.hasDunder(b.Type, "__r"+name+"__") && !isTuple(a.Type) && a.Type != b.Type {
		return l.dunder(b, "__r"+name+"__", a)
	}
	return nil
}

func (l *lowerer) objectTruth(n *ir.Node) *ir.Node {
	if isUnseen(n.Type) {
		return l.unseenTruth(n)
	}
	var asked *ir.Node
	if result := l.dunder(n, "__bool__"); result != nil {
		asked = l.coerce(result, ir.Bool, "the result of __bool__")
	} else if l.hasDunder(n.Type, "__len__") && l.mixin(n.Type) != ir.Int {
		asked = l.truth(l.builtinCall("len", l.synthesize(nil, []*ir.Node{n})))
	}
	if asked != nil && !l.readsOnly(asked) { // how often Python asks depends on how the condition is compiled
		panic(l.refusal("unsupported-evaluation-order", "call a method by name", "testing whether this %s is true changes it", n.Type))
	} else if asked != nil {
		return asked
	}
	if l.mixin(n.Type) != nil {
		return l.truth(l.attribute(n, "value"))
	}
	if n.Type == regexFlagType() {
		return l.truth(field(n, 0))
	}
	return ir.NewBool(l.alwaysTrue(n.Type))
}

// alwaysTrue reports whether no value of t is false.
func (l *lowerer) alwaysTrue(t *ir.Type) bool {
	if isTuple(t) && len(t.Args) == 0 || t == regexFlagType() {
		return false
	}
	return (isObject(t) || t.Kind == ir.KTuple) && !isUnseen(t) && l.mixin(t) == nil && !l.hasDunder(t, "__bool__") && !l.hasDunder(t, "__len__")
}

// replaceFields lowers dataclasses.replace and _replace, which make a new record from the fields of an old one.
func (l *lowerer) replaceFields(old *ir.Node, call *syntax.Call) *ir.Node {
	c := l.s.classes[old.Type]
	if len(call.Args) > 0 {
		panic(l.badCall("replace", "the fields are keywords"))
	}
	return l.withArguments(nil, call, l.heldArgument, func(args []argument) *ir.Node {
		for i, a := range c.attributes {
			if !a.hidden["init"] && !slices.ContainsFunc(args, func(given argument) bool { return given.keyword == a.name }) {
				args = append(args, argument{keyword: a.name, value: l.attributeAt(old, i)})
			}
		}
		return l.makeRecord(c, args)
	})
}
