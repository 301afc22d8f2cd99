package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func isItertool(name string) bool { return name == "itertools.filterfalse" }
func isCounter(t *ir.Type) bool   { return t.Decl.Name == "Counter" }

func (l *lowerer) libraryCall(string, *syntax.Call) *ir.Node                  { return nil }
func (l *lowerer) iterateItertool(string, *syntax.Call) *iteration            { return nil }
func (l *lowerer) equalCollections(_, _ *ir.Node) *ir.Node                    { return nil }
func (l *lowerer) counterBinary(syntax.Operator, *ir.Node, *ir.Node) *ir.Node { return nil }
func (l *lowerer) collectionMethod(*ir.Node, string, *syntax.Call) *ir.Node   { return nil }
func (l *lowerer) dictSubscript(dict, key *ir.Node) *ir.Node                  { return l.lookup(dict, key) }
