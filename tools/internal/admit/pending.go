package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

// Declaration is the part of a module that a function depends on.
type Declaration struct {
	Module, File string
	IsPackage    bool
	Kind         DeclarationKind
	Source       string // every other line is blank, so line numbers hold
}

// DeclarationKind says which file of a module a Declaration is from.
type DeclarationKind uint8

// The kinds. A sidecar's text runs in its module's namespace, after the source's.
const (
	SourceText DeclarationKind = iota
	ProofsText
)

// Prelude admits the prelude's definitions and lemmas, generic ones at sample types, for their own proof.
func (s *Session) Prelude() []Entry { return nil }

// Declarations returns the top-level statements that f and its contract depend on, dependencies first.
func (s *Session) Declarations(f *ir.Func) []Declaration                              { return nil }
func (s *Session) lemmas([]*ir.Func) []*ir.Func                                       { return nil }
func (s *Session) underInvariant(*unit, *syntax.FunctionDef, []*syntax.ClassDef) bool { return false }

type class struct {
	unit    *unit
	name    string
	scope   *scope
	members map[string]*global
}
type caught struct{}
type enumMember struct{}

func (enumMember) value() *ir.Node                                         { return nil }
func (c *class) mangle(n string) string                                    { return n }
func (c *class) memberFor(*syntax.FunctionDef, []*syntax.ClassDef) *global { return nil }
func (fn *function) keepsInvariant() bool                                  { return false }
func (l *lowerer) pending() *diag.Diagnostic {
	return l.refusal("unsupported-class", "", "not written yet")
}
func (l *lowerer) objectTruth(*ir.Node) *ir.Node                           { return ir.NewBool(true) }
func (l *lowerer) alwaysTrue(*ir.Type) bool                                { return false }
func (l *lowerer) defineClass(*global, *syntax.ClassDef) entity            { panic(l.pending()) }
func (l *lowerer) classMember(*class, string) entity                       { panic(l.pending()) }
func (l *lowerer) classGlobal(*global) entity                              { panic(l.pending()) }
func (l *lowerer) classOf(syntax.Expr) *class                              { return nil }
func (l *lowerer) classShape(*class) *shape                                { panic(l.pending()) }
func (l *lowerer) domain(*class) *ir.Type                                  { panic(l.pending()) }
func (l *lowerer) recordType(*class) *ir.Type                              { panic(l.pending()) }
func (l *lowerer) receivers(*function) *ir.Type                            { panic(l.pending()) }
func (l *lowerer) comparedFields(*ir.Type) (eq, order bool)                { return }
func (l *lowerer) beginConstruction() entity                               { panic(l.pending()) }
func (l *lowerer) initBody([]syntax.Stmt) *ir.Node                         { panic(l.pending()) }
func (l *lowerer) constructed() *ir.Node                                   { panic(l.pending()) }
func (l *lowerer) underConstruction(syntax.Expr) *local                    { return nil }
func (l *lowerer) initialise(*local, *syntax.Attribute, *ir.Node) *ir.Node { panic(l.pending()) }
func (l *lowerer) attributeOf(e *syntax.Attribute, k func(*ir.Node) *ir.Node) *ir.Node {
	if m := l.static(e); m != nil {
		return k(l.entityValue(m, e.Attr))
	}
	panic(l.pending())
}
func (l *lowerer) attribute(*ir.Node, string) *ir.Node                          { panic(l.pending()) }
func (l *lowerer) storeAttribute(*ir.Node, string, *ir.Node) *ir.Node           { panic(l.pending()) }
func (l *lowerer) enumByName(*class, syntax.Expr) *ir.Node                      { panic(l.pending()) }
func (l *lowerer) hasDunder(*ir.Type, string) bool                              { return false }
func (l *lowerer) dunder(*ir.Node, string, ...*ir.Node) *ir.Node                { return nil }
func (l *lowerer) objectBinary(string, *ir.Node, *ir.Node) *ir.Node             { return nil }
func (l *lowerer) objectMethod(*class, *ir.Node, string, *syntax.Call) *ir.Node { return nil }
func (l *lowerer) construct(*class, *syntax.Call) *ir.Node                      { panic(l.pending()) }
func (l *lowerer) keepInvariant()                                               {}
func (l *lowerer) literalFields(*ir.Node) *ir.Node                              { return ir.NewBool(true) }
func (l *lowerer) specialMethod(*syntax.Attribute, *syntax.Call) *ir.Node       { return nil }
func (l *lowerer) specialCall(string, *syntax.Call) *ir.Node                    { return nil }
func (l *lowerer) typeComparison(*syntax.Compare) *ir.Node                      { return nil }
func (l *lowerer) callOrOpaque(c *syntax.Call) *ir.Node                         { return l.modelledCall(c) }
func (l *lowerer) match(*syntax.Match) *ir.Node                                 { panic(l.pending()) }
func (l *lowerer) raising(*syntax.Raise) *ir.Node                               { panic(l.pending()) }
func (l *lowerer) try(*syntax.Try) *ir.Node                                     { panic(l.pending()) }
func (l *lowerer) discard(e syntax.Expr) *ir.Node                               { return l.expr(e) }
func (l *lowerer) exceptionClasses(syntax.Expr) []*ir.Class                     { panic(l.pending()) }
