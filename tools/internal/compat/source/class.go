package source

// This file says what callers can see of a class, apart from the methods that are compared one by one.

import (
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Members identifies all that the class name declares, other than the code of
// methods that are compared by themselves or only run when one of those calls them.
func (t *Tree) Members(name Name) (text string) {
	m := t.module(name.Module)
	if m == nil || m.class(name.Name) == nil {
		return ""
	}
	class := *undocumented(m.class(name.Name)).(*syntax.ClassDef)
	methods, kept := t.sortMethods(name, class.Body)
	class.Body = slices.DeleteFunc(class.Body, func(s syntax.Stmt) bool {
		_, isPass := s.(*syntax.Pass)
		def, isDef := s.(*syntax.FunctionDef)
		return isPass || isDef && !kept[def]
	})
	// A class that is only a base or an annotation matters by its members. Another may be run.
	bases, annotations := map[syntax.Node]bool{}, map[syntax.Node]bool{}
	for _, base := range class.Bases {
		syntax.Walk(base, func(n syntax.Node) { bases[n] = true })
	}
	statements := []syntax.Stmt{&class}
	for _, s := range class.Body {
		if field, ok := s.(*syntax.AnnAssign); ok {
			syntax.Walk(field.Annotation, func(n syntax.Node) { annotations[n] = true })
		}
	}
	for _, s := range m.effects {
		if slices.ContainsFunc(closure.EffectsOf(&syntax.Module{Body: []syntax.Stmt{s}}).Patches, func(p closure.Patch) bool { return closure.Dotted(p.Base) == name.Name }) {
			statements = append(statements, s)
		}
	}
	for _, s := range statements {
		syntax.Inspect(s, func(n syntax.Node) bool {
			dotted := closure.Dotted(n)
			if root, _, _ := strings.Cut(dotted, "."); dotted != "" && root != name.Name {
				text += t.memberUses(m, &class, dotted, bases[n], annotations[n])
			}
			return dotted == ""
		})
		text += syntax.Unparse(s)
	}
	return text + strings.Join(methods, " ")
}

// sortMethods returns the names of the methods in the body of a class whose mere presence
// matters, and the methods that run other than through a call that is compared.
func (t *Tree) sortMethods(class Name, body []syntax.Stmt) (names []string, kept map[*syntax.FunctionDef]bool) {
	kept = map[*syntax.FunctionDef]bool{}
	mentioned := map[string]bool{}
	for _, s := range body {
		if value := closure.AssignedValue(s); value != nil {
			syntax.Walk(value, func(n syntax.Node) { mentioned[closure.Dotted(n)] = true })
		}
	}
	derived := len(t.module(class.Module).class(class.Name).Bases) > 0
	for known := -1; known < len(kept); {
		known = len(kept)
		for _, s := range body {
			def, ok := s.(*syntax.FunctionDef)
			if !ok {
				continue
			}
			if isSpecial(def.Name) || derived && (def.Name[0] != '_' || t.isHook(class, def.Name)) { // a new one may override
				names = append(names, def.Name)
			}
			sunder := isSpecial(def.Name) && !strings.HasSuffix(def.Name, "__")
			if sunder || mentioned[def.Name] || slices.ContainsFunc(def.DecoratorList, func(d syntax.Expr) bool { return lastPart(d) == "deleter" }) {
				kept[def] = true
				syntax.Walk(def, func(n syntax.Node) {
					if a, ok := n.(*syntax.Attribute); ok && a.Attr[0] == '_' && !isSpecial(a.Attr) {
						mentioned[a.Attr] = true
					}
				})
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), kept
}

// memberUses identifies what a class of m takes from a dotted name that it mentions.
func (t *Tree) memberUses(m *module, class *syntax.ClassDef, dotted string, base, annotation bool) (text string) {
	parts := strings.Split(dotted, ".")
	own := Name{m.Name, parts[0]}
	if other := m.class(own.Name); other != nil {
		switch {
		case !m.hides(own.Name) || other.Pos().Line > class.Pos().Line: // it has an entry of its own
			return ""
		case base || annotation:
			return t.Members(own)
		}
		return t.ClassShape(own, func(string) bool { return true }, Name{})
	}
	if len(m.bindings[own.Name]) > 0 || slices.ContainsFunc(m.imports[own.Name], func(b *closure.Binding) bool { return t.module(b.Origin) != nil }) {
		text = t.digest(own, "") // the class itself may be an outsider to it
	}
	for _, b := range m.imports[own.Name] {
		// These modules offer the same things, and tools move imports between them.
		if target, member := b.Target(); !annotation && !slices.Contains([]string{"typing", "typing_extensions", "collections.abc"}, target) && t.module(b.Origin) == nil {
			text += target + ":" + member + "\n"
		}
	}
	if home, isClass := t.classOf(m, dotted); len(parts) > 1 && (!isClass || !t.Exports(home)) {
		for _, used := range t.through(m, own.Name, parts[1:], map[Name]bool{}) {
			text += t.digest(used, "")
		}
	}
	return text
}

// Annotations returns those of the parameters of def, which is name, with the
// aliases and the fields of the classes that they mention.
func (t *Tree) Annotations(name Name, def *syntax.FunctionDef) (text string) {
	seen := map[Name]bool{}
	var spell func(module string, n syntax.Node)
	spell = func(module string, n syntax.Node) {
		written := syntax.Unparse(n)
		text += written + "\n"
		for _, word := range strings.FieldsFunc(written, func(c rune) bool { return strings.ContainsRune("[]|,.'\" :=", c) }) {
			home, _, _ := t.Resolve(Name{module, word})
			if home.Name == "" || seen[home] {
				continue
			}
			seen[home] = true
			for _, s := range t.module(home.Module).bindings[home.Name] {
				members := []syntax.Stmt{s}
				if class, ok := s.(*syntax.ClassDef); ok {
					members = class.Body
				}
				for _, member := range members {
					if _, isField := member.(*syntax.AnnAssign); isField || closure.AssignedValue(member) != nil {
						spell(home.Module, member)
					}
				}
			}
		}
	}
	for _, p := range def.Args.All() {
		if p.Annotation != nil {
			spell(name.Module, p.Annotation)
		}
	}
	return text
}

// ParameterClasses returns the classes in the tree that the annotations of the
// parameters of def, which is name, lead to, through aliases and attributes too.
func (t *Tree) ParameterClasses(name Name, def *syntax.FunctionDef) (classes []Name) {
	seen := map[Name]bool{}
	var follow func(m *module, n syntax.Node)
	visit := func(m *module, dotted string) {
		home, isClass := t.classOf(m, dotted)
		if home.Name == "" || seen[home] {
			return
		}
		seen[home], m = true, t.module(home.Module)
		members := m.bindings[home.Name]
		if isClass {
			classes, members = append(classes, home), m.class(home.Name).Body
			for _, base := range m.class(home.Name).Bases {
				follow(m, base)
			}
		}
		for _, s := range members {
			if def, isDef := s.(*syntax.FunctionDef); !isDef || isClass && closure.IsInitialiser(def) {
				follow(m, s)
			}
		}
	}
	follow = func(m *module, n syntax.Node) {
		for _, word := range strings.FieldsFunc(syntax.Unparse(n), func(c rune) bool { return strings.ContainsRune("()[]|,'\" :=*\n", c) }) {
			visit(m, word)
		}
	}
	if class, _, isMethod := strings.Cut(name.Name, "."); isMethod {
		visit(t.module(name.Module), class)
	}
	for _, p := range def.Args.All() {
		if p.Annotation != nil {
			follow(t.module(name.Module), p.Annotation)
		}
	}
	return classes
}
