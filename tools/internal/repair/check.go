// Package repair lets an outside program edit proofs, and nothing else.
//
// [Check] decides whether a change touches only proof text. [Session.Run] is the
// loop around it: verify, ask the engine, check its edits, and verify again.
package repair

// The check works by allow-list. In a source file or stub, the lines of loop
// invariants, measures and proof clauses are taken out of both versions, and
// what is left must be the same text. In a sidecar anything may change but the
// definitions that give a contract its meaning (reach.go). A Lean sidecar holds
// only proofs. No other file may change at all.

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// The codes of the diagnostics with which an edit is rejected.
const (
	codeContract   = "repair-contract-changed"
	codeSignature  = "repair-signature-changed"
	codeCode       = "repair-code-changed"
	codeDefinition = "repair-definition-changed"
	codeFile       = "repair-file-changed"
	codeMalformed  = "repair-malformed"
	codeAssumption = "repair-new-assumption"
	codeDependency = "repair-new-dependency"
	codeRegression = "repair-regression"
)

// A Tree holds the contents of files, by path.
type Tree map[string][]byte

// Lines returns the lines of a file, for excerpts.
func (t Tree) Lines(path string) []string { return syntax.DisplayLines(t[path]) }

// Changed returns the paths that differ between two trees, in order.
func Changed(before, after Tree) []string {
	both := maps.Clone(before)
	if both == nil {
		both = Tree{}
	}
	maps.Copy(both, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(path string) bool {
		old, was := before[path]
		data, is := after[path]
		return was == is && bytes.Equal(old, data)
	})
}

// Check returns each way in which after differs from before by more than proof
// text. It can protect only the contracts that are in before.
func Check(before, after Tree) []*pb.Diagnostic {
	var faults []*pb.Diagnostic
	reach := sync.OnceValue(func() map[string]*sidecar { return reached(before) })
	for _, path := range Changed(before, after) {
		c := &fileCheck{path: path}
		old, was := before[path]
		data, is := after[path]
		switch role := pipeline.Role(path); {
		case isSidecar(path) && is && !hasKey(after, sourceOf(path)):
			c.reject(syntax.Pos{}, codeFile, "this sidecar has no source file beside it")
		case role == pb.Source_LEAN_PROOFS:
		case role == pb.Source_PROOFS:
			if m := c.parse(data); m != nil {
				c.sidecar(reach()[path], m)
			}
		case !was && role == pb.Source_CONTRACTS:
			c.reject(syntax.Pos{}, codeAssumption, "a contracts file was added, and its contracts could be assumed without proof")
		case !was:
			c.reject(syntax.Pos{}, codeFile, "this file was added, and it is not a sidecar")
		case !is:
			c.reject(syntax.Pos{}, codeFile, "this file was deleted")
		case !isPython(path):
			c.reject(syntax.Pos{}, codeFile, "this file was changed, and it holds no proof text")
		default:
			c.source(old, data)
		}
		faults = append(faults, c.faults...)
	}
	return faults
}

func hasKey(t Tree, path string) bool {
	_, ok := t[path]
	return ok
}

func isSidecar(path string) bool {
	role := pipeline.Role(path)
	return role == pb.Source_PROOFS || role == pb.Source_LEAN_PROOFS
}

// isPython reports whether path names a source file, a stub with contracts or a sidecar.
func isPython(path string) bool { return strings.HasSuffix(path, pipeline.Suffix(pipeline.Role(path))) }

// sourceOf returns the path of the source file that path is, or stands beside.
func sourceOf(path string) string {
	return strings.TrimSuffix(path, pipeline.Suffix(pipeline.Role(path))) + ".py"
}

func proofsOf(path string) string {
	return strings.TrimSuffix(sourceOf(path), ".py") + closure.ProofsSuffix
}

// moduleFiles returns the paths of a module's source and of all that may stand beside it.
func moduleFiles(path string) []string {
	stem := strings.TrimSuffix(sourceOf(path), ".py")
	return []string{stem + ".py", stem + closure.ProofsSuffix, stem + closure.LeanSuffix, stem + closure.ContractsSuffix}
}

// A fileCheck collects the faults of one file. Positions are in its new version.
type fileCheck struct {
	path   string
	faults []*pb.Diagnostic
}

func (c *fileCheck) reject(pos syntax.Pos, code, format string, args ...any) {
	c.faults = append(c.faults, report.Errorf(&ir.Pos{File: c.path, Line: pos.Line, Col: pos.Col}, code, format, args...))
}

// parse returns nil, and rejects the file, if it does not parse.
func (c *fileCheck) parse(data []byte) *syntax.Module {
	m, err := syntax.Parse(data)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		c.reject(e.Pos, codeMalformed, "the file does not parse: %s", e.Msg)
	}
	return m
}
