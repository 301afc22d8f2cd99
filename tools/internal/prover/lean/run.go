package lean

import (
	"bytes"
	"context"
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
func run(ctx context.Context, path string, s *source, heartbeats uint64, args ...string) (messages, error) {
	before := s.preamble()
	text := before + s.String()
	// These come last, since each waits for its proof. In full, no other name can look like a standard axiom's.
	for _, name := range s.audited {
		text += "set_option pp.fullNames true in #print axioms " + name + "\n"
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hangLimit, fmt.Errorf("no answer in %s", hangLimit))
	defer cancel()
	cmd := exec.CommandContext(ctx, path, append(args, "--stdin", "--json", "--threads=2", "--tstack=262144", fmt.Sprint("-DmaxHeartbeats=", heartbeats))...)
	// These would let another library stand in for Lean's own.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "LEAN_") })
	if s.library != "" {
		cmd.Env = append(cmd.Env, "LEAN_PATH="+s.library)
	}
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
