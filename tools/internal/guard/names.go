package guard

import (
	"maps"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// bound returns the names that nodes bind in their own scope, in order.
func bound[N syntax.Node](nodes ...N) (names []string) {
	add := func(name string) {
		if name != "" {
			names = append(names, name)
		}
	}
	var visit func(n syntax.Node) bool
	visit = func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FunctionDef:
			add(n.Name)
			return false
		case *syntax.ClassDef:
			add(n.Name)
			return false
		case *syntax.Lambda:
			return false
		case *syntax.Comprehension:
			for _, test := range n.Ifs {
				syntax.Inspect(test, visit)
			}
			return false
		case *syntax.Name:
			if n.Ctx != syntax.Load {
				add(n.ID)
			}
		case *syntax.Alias:
			add(aliasName(n))
		case *syntax.ExceptHandler:
			add(n.Name)
		case *syntax.MatchAs:
			add(n.Name)
		case *syntax.MatchStar:
			add(n.Name)
		case *syntax.MatchMapping:
			add(n.Rest)
		}
		return true
	}
	for _, n := range nodes {
		syntax.Inspect(n, visit)
	}
	return names
}

func aliasName(a *syntax.Alias) string {
	if a.Asname != "" {
		return a.Asname
	}
	first, _, _ := strings.Cut(a.Name, ".")
	return first
}

// globals calls visit on each name in n that is read at run time and is not
// local, with the attributes that are then taken of it. It skips annotations and
// contracts.
func globals(n syntax.Node, locals map[string]bool, visit func(name *syntax.Name, attrs []string)) {
	within := func(names []string) map[string]bool {
		inner := map[string]bool{}
		maps.Copy(inner, locals)
		for _, name := range names {
			inner[name] = true
		}
		return inner
	}
	function := func(args *syntax.Arguments, names []string, body ...syntax.Node) {
		for _, a := range args.All() {
			names = append(names, a.Arg)
		}
		inner := within(names)
		for _, part := range body {
			globals(part, inner, visit)
		}
	}
	comprehension := func(generators []*syntax.Comprehension, results ...syntax.Expr) {
		var names []string
		for _, g := range generators {
			names = append(names, bound(g.Target)...)
		}
		inner := within(names)
		for i, g := range generators {
			if i == 0 {
				globals(g.Iter, locals, visit)
			} else {
				results = append(results, g.Iter)
			}
			results = append(results, g.Ifs...)
		}
		for _, e := range results {
			globals(e, inner, visit)
		}
	}
	switch n := n.(type) {
	case *syntax.Clause, *syntax.Proof:
	case *syntax.Name, *syntax.Attribute:
		var attrs []string
		root := n.(syntax.Expr)
		for a, ok := root.(*syntax.Attribute); ok; a, ok = root.(*syntax.Attribute) {
			attrs, root = append([]string{a.Attr}, attrs...), a.Value
		}
		if name, ok := root.(*syntax.Name); !ok {
			globals(root, locals, visit)
		} else if name.Ctx == syntax.Load && !locals[name.ID] {
			visit(name, attrs)
		}
	case *syntax.AnnAssign:
		if globals(n.Target, locals, visit); n.Value != nil {
			globals(n.Value, locals, visit)
		}
	case *syntax.FunctionDef:
		body := make([]syntax.Node, len(n.Body))
		for i, s := range n.Body {
			body[i] = s
		}
		function(n.Args, bound(n.Body...), body...)
	case *syntax.Lambda:
		function(n.Args, bound(n.Body), n.Body)
	case *syntax.ListComp:
		comprehension(n.Generators, n.Elt)
	case *syntax.SetComp:
		comprehension(n.Generators, n.Elt)
	case *syntax.GeneratorExp:
		comprehension(n.Generators, n.Elt)
	case *syntax.DictComp:
		comprehension(n.Generators, n.Key, n.Value)
	default:
		syntax.Children(n, func(child syntax.Node) { globals(child, locals, visit) })
	}
}
