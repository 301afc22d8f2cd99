package admit

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// shape is a parsed annotation. It becomes a type once its variables are bound.
type shape struct {
	form     form
	typ      *ir.Type   // of an exact shape; of a container, an example of its kind
	name     string     // of a variable or abstract container; what an unknown shape says
	args     []*shape   // type arguments, alternatives, or a variable's limits
	values   []*ir.Node // of a literal
	class    *class
	why      *diag.Diagnostic // why it is not modelled
	bound    bool             // a variable's one limit is a bound
	doubtful bool             // an unknown shape that is taken to include None, though it may not
	typeArgs []*shape         // of a class, whose one layout does not depend on them
}

type form uint8

const (
	exactForm form = iota
	containerForm
	unionForm
	literalForm
	variableForm
	abstractForm // Sequence, Iterable and the like
	classForm    // a class and the subclasses that are known
	unknownForm  // Any, object, no annotation, or one that is not modelled
	indexForm    // in the prelude: an int, or a bool taken as one
)

func exact(t *ir.Type) *shape { return &shape{typ: t} }

func (sh *shape) any(pred func(*shape) bool) bool {
	return pred(sh) || slices.ContainsFunc(sh.args, func(a *shape) bool { return a.any(pred) })
}

func (sh *shape) has(forms ...form) bool {
	return sh.any(func(a *shape) bool { return slices.Contains(forms, a.form) })
}

// alternatives returns the shapes of which sh is the union. Those of a variable with a bound are the bound's.
func (sh *shape) alternatives() (all []*shape) {
	if sh.form != unionForm && !sh.bound {
		return []*shape{sh}
	}
	for _, a := range sh.args {
		all = append(all, a.alternatives()...)
	}
	return all
}

// shape parses an annotation, which may be absent.
func (l *lowerer) shape(e syntax.Expr) *shape {
	if e == nil {
		return &shape{form: unknownForm}
	}
	outer := l.frame
	l.typing, l.span = true, spanOf(e)
	sh := l.annotation(e, 0)
	l.frame = outer
	return sh
}

// shapeIn parses an annotation of another file.
func (l *lowerer) shapeIn(u *unit, e syntax.Expr, depth int, params map[string]entity) *shape {
	other := l.s.lowerer(u, e, l.needs)
	other.typing = true
	other.declare(params)
	return other.annotation(e, depth+1)
}

// maxAliasDepth is where an alias is taken to be recursive.
const maxAliasDepth = 12

// annotation parses e. A part that is not modelled is an unknown shape that says why.
func (l *lowerer) annotation(e syntax.Expr, depth int) (sh *shape) {
	outer := l.frame
	why := catch(func() { sh = l.modelledAnnotation(e, depth) })
	if l.frame = outer; why == nil {
		return sh
	}
	if l.unit.origin == ir.Prelude || why.Code == "unsupported-recursive-type" && depth > 0 {
		panic(why)
	}
	sh = &shape{form: unknownForm, why: why}
	if !strings.HasPrefix(why.Code, "unsupported-") || why.Code == "unsupported-recursive-type" || !l.namesClass(e) {
		sh.name, sh.doubtful = "Any", true
	}
	return sh
}

// namesClass reports whether the annotation e, which is not modelled, is at least one class and no alias or computed type.
func (l *lowerer) namesClass(e syntax.Expr) bool {
	head := annotationHead(e)
	if closure.Dotted(head) == "" {
		return false
	}
	switch meaning := l.staticIfAny(head).(type) {
	case *constant:
		return false
	case library:
		return !oneOf("typing.Literal typing.Optional typing.Union typing.Unpack", string(meaning))
	}
	return true
}

func (l *lowerer) modelledAnnotation(e syntax.Expr, depth int) *shape {
	if depth > maxAliasDepth {
		panic(l.refusal("unsupported-recursive-type", "use a type of fixed depth", "this type contains itself"))
	}
	switch e := e.(type) {
	case *syntax.Constant:
		if e.Value == nil {
			return exact(ir.None)
		}
		if text, ok := closure.String(e); ok {
			if inner, err := syntax.ParseExpr(strings.TrimSpace(text)); err == nil {
				return l.annotation(respan(inner, l.span), depth+1)
			}
		}
	case *syntax.BinOp:
		if e.Op == syntax.BitOr {
			return &shape{form: unionForm, args: l.annotations([]syntax.Expr{e.Left, e.Right}, depth)}
		}
	case *syntax.Name, *syntax.Attribute:
		return l.applied(e, nil, depth)
	case *syntax.Subscript:
		if t, ok := e.Slice.(*syntax.Tuple); ok {
			return l.applied(e.Value, append([]syntax.Expr{}, t.Elts...), depth)
		}
		return l.applied(e.Value, []syntax.Expr{e.Slice}, depth)
	}
	panic(l.badAnnotation(syntax.Unparse(e)))
}

func (l *lowerer) badAnnotation(text string) any {
	return l.refusal("unsupported-annotation", "use built-in types, records, enumerations and unions of them", "the type `%s` is not modelled", text)
}

func (l *lowerer) annotations(es []syntax.Expr, depth int) []*shape {
	shapes := make([]*shape, len(es))
	for i, e := range es {
		shapes[i] = l.annotation(e, depth)
	}
	return shapes
}

// applied parses head[args], or head alone if args is nil.
func (l *lowerer) applied(head syntax.Expr, args []syntax.Expr, depth int) *shape {
	switch meaning := l.static(head).(type) {
	case *shape:
		return meaning
	case library:
		return l.libraryShape(string(meaning), args, depth)
	case *class:
		sh := l.classShape(meaning)
		if args != nil { // only generalise reads them, so the code does not need what they name
			probe := l.s.lowerer(l.unit, l.span, &needs{})
			probe.frame, probe.class = l.frame, l.class
			_ = catch(func() { sh.typeArgs = probe.annotations(args, depth) }) // without them it stands for any
		}
		return sh
	case *newType:
		return l.shapeIn(meaning.unit, meaning.base, depth, nil)
	case *typeVar:
		sh := &shape{form: variableForm, name: meaning.name, bound: meaning.bound}
		if meaning.unit.module != l.unit.module && l.unit.origin != ir.Prelude { // two modules may each have a T
			sh.name = meaning.unit.module.Name + "." + sh.name
		}
		for _, limit := range meaning.limits {
			sh.args = append(sh.args, l.shapeIn(meaning.unit, limit, depth, nil))
		}
		return sh
	case *constant:
		if value := meaning.aliasedType(); value != nil {
			return l.aliasShape(meaning, value, l.annotations(args, depth), depth)
		}
	}
	panic(l.badAnnotation(syntax.Unparse(head)))
}

func (l *lowerer) aliasShape(alias *constant, value syntax.Expr, args []*shape, depth int) *shape {
	if alias.unit.origin == ir.Prelude && alias.Name == "Index" {
		return &shape{form: indexForm, typ: ir.Int}
	}
	var params []*syntax.TypeParam
	if s, ok := alias.Stmt.(*syntax.TypeAlias); ok {
		params = s.TypeParams
	}
	sh := l.shapeIn(alias.unit, value, depth, typeParams(alias.unit, params))
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	var substitute func(*shape) *shape
	substitute = func(sh *shape) *shape {
		if sh.form == variableForm {
			if add(&names, sh.name); slices.Index(names, sh.name) < len(args) {
				return args[slices.Index(names, sh.name)]
			}
			return &shape{form: unknownForm, name: "Any"}
		}
		out := *sh
		out.args, out.typeArgs = slices.Clone(sh.args), slices.Clone(sh.typeArgs)
		for _, parts := range [][]*shape{out.args, out.typeArgs} {
			for i, a := range parts {
				parts[i] = substitute(a)
			}
		}
		return &out
	}
	return substitute(sh)
}

// typeParams returns the meanings of the names in `def f[T]`.
func typeParams(u *unit, params []*syntax.TypeParam) map[string]entity {
	names := map[string]entity{}
	for _, p := range params {
		v := &typeVar{name: p.Name, unit: u}
		if choices, ok := p.Bound.(*syntax.Tuple); ok {
			v.limits = choices.Elts
		} else if p.Bound != nil {
			v.limits, v.bound = []syntax.Expr{p.Bound}, true
		}
		names[p.Name] = v
	}
	return names
}

// declare opens a scope of names whose meanings are known.
func (l *lowerer) declare(names map[string]entity) {
	if len(names) == 0 {
		return
	}
	l.scope = &scope{parent: l.scope, names: map[string]*local{}}
	for name, meaning := range names {
		l.scope.names[name] = &local{name: name, constant: &binding{static: meaning}}
	}
}

func (l *lowerer) libraryShape(full string, args []syntax.Expr, depth int) *shape {
	name := strings.TrimPrefix(strings.TrimPrefix(full, "typing."), "collections.abc.")
	generic := func(sh *shape, arity int) *shape {
		if sh.args = l.annotations(args, depth); args == nil {
			sh.args = slices.Repeat([]*shape{{form: unknownForm, name: "Any"}}, arity)
		}
		if len(sh.args) != arity {
			panic(l.refusal("unsupported-annotation", "", "`%s` takes %d type arguments", full, arity))
		}
		return sh
	}
	scalars := map[string]*ir.Type{
		"int": ir.Int, "bool": ir.Bool, "float": ir.Float, "str": ir.Str, "Text": ir.Str, "LiteralString": ir.Str, "bytes": ir.Bytes,
		"bytearray": ir.ByteArray, "NoReturn": ir.Never, "Never": ir.Never, "types.NoneType": ir.None,
	}
	if t := scalars[name]; t != nil && args == nil {
		return exact(t)
	}
	switch name {
	case "list", "List", "MutableSequence":
		return generic(&shape{form: containerForm, typ: ir.ListOf(ir.Never), name: name}, 1)
	case "set", "Set", "MutableSet":
		if full != "collections.abc.Set" {
			return generic(&shape{form: containerForm, typ: ir.SetOf(ir.Never), name: name}, 1)
		}
		return generic(&shape{form: abstractForm, name: "AbstractSet"}, 1)
	case "frozenset", "FrozenSet":
		return generic(&shape{form: containerForm, typ: ir.FrozenSetOf(ir.Never)}, 1)
	case "dict", "Dict":
		return generic(&shape{form: containerForm, typ: ir.DictOf(ir.Never, ir.Never)}, 2)
	case "Mapping", "MutableMapping":
		return generic(&shape{form: abstractForm, name: "Mapping"}, 2)
	case "Sequence", "Iterable", "Collection", "Container", "Reversible", "AbstractSet":
		return generic(&shape{form: abstractForm, name: name}, 1)
	case "tuple", "Tuple":
		if args != nil && (len(args) != 2 || !isEllipsis(args[1])) {
			return generic(&shape{form: containerForm, typ: ir.TupleOf()}, len(args))
		} else if args != nil {
			args = args[:1]
		}
		return generic(&shape{form: containerForm, typ: ir.VarTupleOf(ir.Never)}, 1)
	case "Optional":
		sh := generic(&shape{form: unionForm}, 1)
		sh.args = append(sh.args, exact(ir.None))
		return sh
	case "Union":
		return generic(&shape{form: unionForm}, max(len(args), 1))
	case "Final", "ClassVar", "Annotated":
		args = args[:min(len(args), 1)]
		return generic(&shape{}, 1).args[0]
	case "TypeGuard", "TypeIs":
		return exact(ir.Bool)
	case "AnyStr":
		return &shape{form: variableForm, name: name, args: []*shape{exact(ir.Str), exact(ir.Bytes)}}
	case "Literal":
		return l.literalShape(args, depth)
	case "Self":
		if l.class != nil {
			return l.classShape(l.class)
		}
	case "Iterator", "Generator":
		return &shape{form: unknownForm, name: "Iterator", args: l.annotations(args[:min(len(args), 1)], depth), why: l.storedIterator("an iterator").(*diag.Diagnostic)}
	case "Any", "object", "Hashable", "Sized":
		return &shape{form: unknownForm, name: name, doubtful: name == "Sized"}
	}
	panic(l.badAnnotation(full))
}

func isEllipsis(e syntax.Expr) bool {
	c, ok := e.(*syntax.Constant)
	return ok && c.Value == syntax.Ellipsis{}
}

func (l *lowerer) literalShape(args []syntax.Expr, depth int) *shape {
	sh := &shape{form: unionForm}
	for _, a := range args {
		if _, nested := a.(*syntax.Subscript); nested {
			sh.args = append(sh.args, l.annotation(a, depth+1))
			continue
		}
		value := l.expr(a)
		if value.Op != ir.Const || holdsMutable(value.Type) {
			panic(l.badAnnotation("Literal[" + syntax.Unparse(a) + "]"))
		}
		sh.args = append(sh.args, &shape{form: literalForm, typ: value.Type, values: []*ir.Node{value}})
	}
	return sh
}

// hint returns the type that a local is annotated with, or nil if that says too little.
func (l *lowerer) hint(e syntax.Expr) (t *ir.Type) {
	outer := l.frame
	_ = catch(func() { // a local's annotation is never evaluated, so it need not be modelled
		if sh := l.shape(e); !sh.has(unknownForm) {
			var bound bindings
			if l.inst != nil {
				bound = l.inst.typeArgs
			}
			t = l.resolve(sh, bound)
		}
	})
	l.frame = outer
	return t
}
