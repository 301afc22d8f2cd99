package lean

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/prover/lean/certify"
)

//go:embed theory.lean
var theory string

// fewImports is all that certificates need. It loads in a third of the time of the whole Init library.
const fewImports = `prelude
import Init.BinderPredicates
import Init.Data.Bool
import Init.Data.Int.DivMod.Bootstrap
import Init.Data.Int.Order
import Init.Data.List.BasicAux
import Init.Data.RArray
import Init.Data.Sum.Basic
`

const header = `set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option maxRecDepth 20000
attribute [local instance low] Classical.propDecidable
namespace Veripy
`

// source is a Lean file in the making, without its preamble.
type source struct {
	strings.Builder
	lines     int
	audited   []string
	certified int    // how many of those have a certificate
	library   string // the folder of a compiled preamble for certificates, if there is one
	whole     bool   // the source is that preamble
}

var (
	declaredPattern = lazyPattern(`(?:def|theorem) (\w+)`)
	tacticPattern   = lazyPattern(`(?m)^grind_pattern .*\n`)
)

// preamble returns the header, and the parts of the theory and the checker that s needs.
func (s *source) preamble() string {
	all := theory + "\n" + certify.Lemmas
	switch {
	case s.whole:
		return fewImports + header + tacticPattern().ReplaceAllString(all, "") + certify.Checker
	case s.certified == 0:
		return header + needed(theory, s.String())
	case s.certified < len(s.audited):
		return header + needed(all, s.String()) + certify.Checker
	case s.library != "":
		return "prelude\nimport " + libraryName + "\n" + header
	}
	return fewImports + header + tacticPattern().ReplaceAllString(needed(all, s.String()), "") + certify.Checker
}

// needed returns the paragraphs that declare a name which text mentions, or which those do.
func needed(paragraphs, text string) (out string) {
	mentioned := map[string]bool{}
	mention := func(text string) {
		for _, word := range wordPattern().FindAllString(text, -1) {
			mentioned[word] = true
		}
	}
	mention(text)
	for _, paragraph := range slices.Backward(strings.Split(paragraphs, "\n\n")) {
		if slices.ContainsFunc(declaredPattern().FindAllStringSubmatch(paragraph, -1), func(m []string) bool { return mentioned[m[1]] }) {
			mention(paragraph)
			out = paragraph + "\n" + out
		}
	}
	return out
}

// span is the lines of a source from first to last, counting from 1.
type span struct{ first, last int }

// add appends text, which ends a line.
func (s *source) add(text string) span {
	first := s.lines + 1
	s.WriteString(text)
	s.lines += strings.Count(text, "\n")
	return span{first, s.lines}
}

// audit is a declaration whose axioms are asked for, in the nth line after the source.
type audit struct {
	span
	n int
}

// audit appends the declaration of the theorem name, and will ask what it rests on.
func (s *source) audit(name, declaration string) audit {
	s.audited = append(s.audited, name)
	return audit{s.add(declaration), len(s.audited)}
}

// certificateHeartbeats only ends the check of a wrong certificate. The budget limits the search for one.
const certificateHeartbeats = 400_000

// prove appends a theorem that automation wrote.
func (s *source) prove(t theorem) audit {
	if t.certified {
		s.certified++
		s.add(fmt.Sprintf("set_option maxHeartbeats %d in\n", certificateHeartbeats))
	}
	return s.audit(t.name(), t.String())
}
