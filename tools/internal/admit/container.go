package admit

// Displays, operators and methods of the built-in containers: this file sends
// each to the code for its kind.

import (
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// isTuple reports whether t is a tuple of fixed length, named or not.
func isTuple(t *ir.Type) bool {
	return t.Kind == ir.KTuple || t.Kind == ir.KRecord && t.Decl.Flavor == ir.NamedTuple
}

func hasStarred(es []syntax.Expr) bool {
	return slices.ContainsFunc(es, func(e syntax.Expr) bool {
		_, ok := e.(*syntax.Starred)
		return ok
	})
}

func typesOf(nodes []*ir.Node) []*ir.Type {
	types := make([]*ir.Type, len(nodes))
	for i, n := range nodes {
		types[i] = n.Type
	}
	return types
}

// holding returns the container type t with other type arguments.
func holding(t *ir.Type, args ...*ir.Type) *ir.Type { return ir.MakeType(t.Kind, args, t.Decl) }

func tupleOf(fields ...*ir.Node) *ir.Node {
	if i := slices.Index(typesOf(fields), ir.Never); i >= 0 {
		return then(fields[:i], fields[i])
	}
	return ir.New(ir.MakeProduct, ir.TupleOf(typesOf(fields)...), fields...)
}

func listOfNodes(elements ...*ir.Node) *ir.Node {
	if i := slices.Index(typesOf(elements), ir.Never); i >= 0 {
		return then(elements[:i], elements[i])
	}
	list := ir.New(ir.MakeSeq, ir.ListOf(join(typesOf(elements)...)))
	for _, n := range elements {
		list.Args = append(list.Args, n.As(list.Type.Elem()))
	}
	return list
}

func fieldOf(product *ir.Node, i int) *ir.Node {
	if product.Op == ir.Const && !holdsMutable(product.Type) {
		return ir.NewConst(product.Type.Args[i], product.Value.(ir.Seq)[i])
	}
	return &ir.Node{Op: ir.Field, Type: product.Type.Args[i], Args: []*ir.Node{product}, N: i}
}

// withFields evaluates a product, and gives body its fields.
func (l *lowerer) withFields(product *ir.Node, body func(fields []*ir.Node) *ir.Node) *ir.Node {
	if product.Op == ir.MakeProduct {
		return l.with(product.Args, body)
	}
	return l.with1(product, func(product *ir.Node) *ir.Node {
		fields := make([]*ir.Node, len(product.Type.Args))
		for i := range fields {
			fields[i] = fieldOf(product, i)
		}
		return body(fields)
	})
}

func lengthOf(n *ir.Node) *ir.Node {
	if n.Op == ir.Const && n.Type.IsSeq() && !n.Type.Mutable() {
		return ir.NewInt(int64(len(n.Value.(ir.Seq))))
	}
	return ir.New(ir.Len, ir.Int, n)
}

func isEmpty(n *ir.Node) *ir.Node { return identical(lengthOf(n), ir.NewInt(0)) }

// itemOf returns the stored element at an index that is in range. That of a str is an Int.
func itemOf(seq, i *ir.Node) *ir.Node {
	if seq.Op == ir.Const && seq.Type == ir.Str && isLiteral(i, 0) && len(seq.Value.(ir.Seq)) > 0 {
		return ir.NewConst(ir.Int, seq.Value.(ir.Seq)[0])
	}
	return ir.New(ir.Item, seq.Type.Elem(), seq, i)
}

// elementOf returns what Python sees of a stored element of seq.
func elementOf(seq, stored *ir.Node) *ir.Node {
	if seq.Type == ir.Str {
		return ir.New(ir.MakeSeq, ir.Str, stored)
	}
	return stored
}

// copyAs returns the container n as t, which has the same type arguments. The result may be n itself.
func copyAs(n *ir.Node, t *ir.Type) *ir.Node {
	switch {
	case n.Type == t || n.Type == ir.Never:
		return n
	case n.Op == ir.MakeSeq || n.Op == ir.Build:
		retyped := *n
		retyped.Type = t
		return &retyped
	case n.Op == ir.Copy:
		n = n.Args[0]
	}
	return ir.New(ir.Copy, t, n)
}

// fresh is copyAs for a result that no one else may hold.
func fresh(n *ir.Node, t *ir.Type) *ir.Node {
	if n.Type != t || !t.Mutable() || isFresh(n) {
		return copyAs(n, t)
	}
	return ir.New(ir.Copy, t, n)
}

func isFresh(n *ir.Node) bool {
	if n.Op == ir.Block && len(n.Args) > 0 {
		return isFresh(n.Args[len(n.Args)-1])
	}
	return slices.Contains([]ir.Op{ir.MakeSeq, ir.Build, ir.Copy, ir.Slice, ir.Concat}, n.Op)
}

// asList returns the stored elements of a sequence as a list, which is only read.
func asList(seq *ir.Node) *ir.Node { return copyAs(seq, ir.ListOf(seq.Type.Elem())) }

// varTuple returns a tuple of fixed length as one of any length.
func (l *lowerer) varTuple(n *ir.Node) *ir.Node {
	return l.withFields(n, func(fields []*ir.Node) *ir.Node {
		list := listOfNodes(fields...)
		return copyAs(list, ir.VarTupleOf(list.Type.Elem()))
	})
}

// asSequence returns a sequence as it is, and a tuple of fixed length as a sequence.
func (l *lowerer) asSequence(n *ir.Node) *ir.Node {
	if n.Type.IsProduct() {
		return l.varTuple(n)
	}
	return n
}

// display lowers a List, Tuple, Set or Dict.
func (l *lowerer) display(e syntax.Expr) *ir.Node {
	if dict, ok := e.(*syntax.Dict); ok {
		return l.dictDisplay(dict)
	}
	elts, simple := displayed(e)
	_, tuple := e.(*syntax.Tuple)
	if tuple && simple {
		return tupleOf(l.exprs(elts...)...)
	}
	list := l.listDisplay(elts)
	_, set := e.(*syntax.Set)
	switch {
	case list.Type == ir.Never:
		return list
	case tuple:
		return copyAs(list, ir.VarTupleOf(list.Type.Elem()))
	case set:
		return copyAs(l.setOfList(list), ir.SetOf(list.Type.Elem()))
	}
	return list
}

func (l *lowerer) listDisplay(elts []syntax.Expr) *ir.Node {
	if !hasStarred(elts) {
		return listOfNodes(l.exprs(elts...)...)
	}
	var parts []*ir.Node
	for _, e := range elts {
		if starred, ok := e.(*syntax.Starred); ok {
			parts = append(parts, l.constructor("list", starred.Value))
		} else {
			parts = append(parts, listOfNodes(l.expr(e)))
		}
	}
	list := parts[0]
	for _, part := range parts[1:] {
		list = l.with2(list, part, l.concatenated)
	}
	return list
}

// containerBinary lowers a op b, or returns nil. The operands are evaluated and are no unions.
func (l *lowerer) containerBinary(op syntax.Operator, a, b *ir.Node) *ir.Node {
	s, t := a.Type, b.Type
	sequence := func(t *ir.Type) bool { return t.IsSeq() && t.Decl.Name == "" || isTuple(t) }
	switch {
	case s == ir.Int && t == ir.Int:
		return l.intBinary(op, a, b)
	case op == syntax.Add && sequence(s) && related(s, t):
		return l.concatenated(a, b)
	case op == syntax.Mult && sequence(s) && isInteger(t):
		return l.with2(l.asSequence(a), l.integer(b), l.repeated)
	case op == syntax.Mult && isInteger(s) && sequence(t):
		return l.with2(l.asSequence(b), l.integer(a), l.repeated)
	case familyOf(s) == setFamily && familyOf(t) == setFamily:
		return l.setBinary(op, a, b)
	case s.Kind == ir.KDict && t.Kind == ir.KDict && s.Decl.Name+t.Decl.Name != "":
		return l.counterBinary(op, a, b)
	case s.Kind == ir.KDict && t.Kind == ir.KDict && op == syntax.BitOr:
		return l.merged(a, b)
	}
	return nil
}

// containerInPlace lowers the statement `place op= value` for a list, bytearray, set or dict.
func (l *lowerer) containerInPlace(op syntax.Operator, place *ir.Node, value syntax.Expr) *ir.Node {
	switch t := place.Type; {
	case t.Kind == ir.KList && op == syntax.Add:
		return l.extend(place, value)
	case t.Kind == ir.KDict && op == syntax.BitOr && !isCounter(t):
		return l.dictUpdate(place, value)
	}
	return l.split(l.expr(value), func(value *ir.Node) *ir.Node {
		if result := l.containerBinary(op, place, value); result != nil && related(result.Type, place.Type) {
			if value.Type == ir.ByteArray { // b += b raises BufferError
				result = then([]*ir.Node{l.blindTo(place, value)}, result)
			}
			return l.replace(place, result)
		}
		panic(l.refusal("unsupported-operator", "", "%s= on %s and %s is not modelled", op, place.Type, value.Type))
	})
}

// replace gives the container at place new contents, whose elements may be of a wider type.
func (l *lowerer) replace(place, contents *ir.Node) *ir.Node {
	if contents.Type == ir.Never {
		return contents
	}
	contents = copyAs(contents, holding(place.Type, contents.Type.Args...))
	if !contents.Type.Widens(place.Type) {
		wider := l.widen(place, join(place.Type, contents.Type))
		if wider == nil {
			return l.update(place, l.coerce(contents, place.Type, "the new contents"))
		}
		place = wider
	}
	return l.update(place, contents.As(place.Type))
}

// containerMethod lowers recv.name(...) or returns nil. recv is no union, and is as [lowerer.with] gives it.
func (l *lowerer) containerMethod(recv *ir.Node, name string, call *syntax.Call) *ir.Node {
	t := recv.Type
	if t.Decl.Name != "" && (t.Kind == ir.KList || t.Kind == ir.KDict) {
		if result := l.collectionMethod(recv, name, call); result != nil {
			return result
		}
	}
	switch {
	case name == "copy" && (t.IsMap() || t.IsSeq() && t.Mutable()):
		l.arguments(call)
		return ir.New(ir.Copy, t, recv)
	case name == "clear" && t.Mutable() && !t.IsProduct():
		l.arguments(call)
		return l.update(recv, anyValue(t))
	case (name == "count" || name == "index") && (t.Kind == ir.KList || familyOf(t) == tupleFamily):
		return l.with1(l.asSequence(recv), func(seq *ir.Node) *ir.Node { return l.searchMethod(seq, name, call) })
	case t.Kind == ir.KList || t == ir.ByteArray:
		return l.listMethod(recv, name, call)
	case t.Kind == ir.KDict:
		return l.dictMethod(recv, name, call)
	case t.IsMap():
		return l.setMethod(recv, name, call)
	}
	return nil
}
