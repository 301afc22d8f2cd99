package admit

import (
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func (l *lowerer) callOrOpaque(c *syntax.Call) *ir.Node { return l.modelledCall(c) }
