package lean

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

//go:embed theory.lean
var theory string

const header = `set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option maxRecDepth 20000
attribute [local instance low] Classical.propDecidable
namespace Veripy
`

var declaredPattern = lazyPattern(`(?:def|theorem) (\w+)`)

// preamble returns the header, and the paragraphs of the theory that text needs.
func preamble(text string) string {
	mentioned := map[string]bool{}
	mention := func(text string) {
		for _, word := range wordPattern().FindAllString(text, -1) {
			mentioned[word] = true
		}
	}
	mention(text)
	needed := ""
	for _, paragraph := range slices.Backward(strings.Split(theory, "\n\n")) {
		if slices.ContainsFunc(declaredPattern().FindAllStringSubmatch(paragraph, -1), func(m []string) bool { return mentioned[m[1]] }) {
			mention(paragraph)
			needed = paragraph + "\n" + needed
		}
	}
	return header + needed
}

// source is a Lean file in the making, without its preamble.
type source struct {
	strings.Builder
	lines   int
	audited []string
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

// message is something that Lean said.
type message struct {
	Severity string
	Pos      struct{ Line, Column int }
	Data     string
}

// messages are all that Lean said of a source with that many lines.
type messages struct {
	list  []message
	lines int
}

// failure returns the first error in those lines that holds the text, or nil.
func (ms messages) failure(in span, text string) *message {
	for _, m := range ms.list {
		if m.Severity == "error" && in.first <= m.Pos.Line && m.Pos.Line <= in.last && strings.Contains(m.Data, text) {
			return &m
		}
	}
	return nil
}

var axiomsPattern = lazyPattern(`^'Veripy\.\w+' (?:does not depend on any axioms|depends on axioms: \[([^\]]*)\])\s*$`)

// accepted returns nil only if the audit shows a theorem that the
// kernel checked from Lean's three standard axioms. Silence is a failure.
func (ms messages) accepted(a audit) error {
	if m := ms.failure(a.span, ""); m != nil {
		return errors.New(m.Data)
	}
	answers := slices.DeleteFunc(slices.Clone(ms.list), func(m message) bool { return m.Pos.Line != ms.lines+a.n })
	if len(answers) != 1 || !axiomsPattern().MatchString(answers[0].Data) {
		return errors.New("its axioms were not listed")
	}
	for axiom := range strings.FieldsSeq(strings.ReplaceAll(axiomsPattern().FindStringSubmatch(answers[0].Data)[1], ",", " ")) {
		if axiom != "propext" && axiom != "Classical.choice" && axiom != "Quot.sound" {
			return fmt.Errorf("it depends on the axiom %s", axiom)
		}
	}
	return nil
}

// hangLimit ends a Lean that neither finishes nor counts heartbeats. That is a
// failure of the tool, never a verdict.
const hangLimit = 30 * time.Minute

// run has the Lean at path check s, with that many thousand heartbeats for each
// declaration. An error means that the tool failed.
func run(ctx context.Context, path string, s *source, heartbeats uint64) (messages, error) {
	before := preamble(s.String())
	text := before + s.String()
	// These come last, since each waits for its proof. In full, no other name can look like a standard axiom's.
	for _, name := range s.audited {
		text += "set_option pp.fullNames true in #print axioms " + name + "\n"
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hangLimit, fmt.Errorf("no answer in %s", hangLimit))
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--stdin", "--json", "--threads=2", fmt.Sprint("-DmaxHeartbeats=", heartbeats))
	// These would let another library stand in for Lean's own.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "LEAN_") })
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &stderr
	out, failed := cmd.Output()
	if err := errors.Join(context.Cause(ctx), logRun(text, out)); err != nil {
		return messages{}, fmt.Errorf("lean: %w", err)
	}
	said := messages{lines: s.lines}
	for line := range bytes.Lines(out) {
		var m message
		if err := json.Unmarshal(line, &m); err != nil {
			return messages{}, fmt.Errorf("lean: unexpected output %.200q", line)
		}
		if m.Pos.Line -= strings.Count(before, "\n"); m.Pos.Line < 1 && m.Severity == "error" {
			return messages{}, fmt.Errorf("lean rejected the theory, which is written for version %s: %.300s", testedVersion, m.Data)
		}
		said.list = append(said.list, m)
	}
	// Status 1 goes with an error in the file. Any other failure is Lean's own.
	if failed != nil && (cmd.ProcessState.ExitCode() != 1 || said.failure(span{1, math.MaxInt}, "") == nil) {
		return messages{}, fmt.Errorf("lean stopped before it answered: %w %.300s", failed, bytes.TrimSpace(stderr.Bytes()))
	}
	return said, nil
}

const testedVersion = "4.33"

// logRun appends a run to the file that VERIPY_LEAN_LOG names, if it is set.
func logRun(text string, out []byte) error {
	path := os.Getenv("VERIPY_LEAN_LOG")
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "%s/- Lean said:\n%s-/\n", text, out)
	return errors.Join(err, f.Close())
}
