// Package smt proves goals with an SMT solver, Z3 or cvc5, in a child process.
package smt

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Solver is one solver process. It is not safe for concurrent use.
type Solver struct {
	dialect *Dialect
	budget  uint64
	seed    int

	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	stderr  bytes.Buffer
	err     error
	version string
}

// DefaultBudget is the number of solver steps that one goal may take.
const DefaultBudget = 3_000_000

// hangLimit ends a solver that neither answers nor counts steps. That is a
// failure of the tool, never a verdict.
const hangLimit = 5 * time.Minute

// Start runs the solver at path. A failure to start is returned by the first use.
func Start(dialect *Dialect, path string, budget uint64, seed int) *Solver {
	s := &Solver{dialect: dialect, budget: budget, seed: seed, cmd: exec.Command(path, dialect.args...)}
	// Most of a short run is spent faulting in memory, which glibc would give back at each reset.
	s.cmd.Env = append(os.Environ(), "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456")
	s.cmd.Stderr = &s.stderr
	s.cmd.WaitDelay = time.Second
	s.in, s.err = s.cmd.StdinPipe()
	out, err := s.cmd.StdoutPipe()
	if s.err = errors.Join(s.err, err); s.err == nil {
		s.out, s.err = bufio.NewReader(out), s.cmd.Start()
	}
	if s.err != nil {
		s.err = fmt.Errorf("cannot run %s: %w", dialect.Name, s.err)
	}
	s.prepare(dialect.warm)
	return s
}

// Close ends the process.
func (s *Solver) Close() {
	if s.cmd.Process != nil && s.cmd.ProcessState == nil {
		_ = s.cmd.Process.Kill() // it may have ended already
		_ = s.cmd.Wait()         // the status only says that it was killed
	}
	if s.err == nil {
		s.err = fmt.Errorf("%s was closed", s.dialect.Name)
	}
}

// Ask runs an SMT-LIB script on a clean solver and returns what it prints.
func (s *Solver) Ask(ctx context.Context, script string) (string, error) {
	reply, err := s.exchange(ctx, script)
	s.prepare("(reset)\n" + s.dialect.warm)
	return reply, err
}

// prepare sends commands that print nothing, so that they run while the caller works.
func (s *Solver) prepare(commands string) {
	if s.err == nil {
		_, _ = io.WriteString(s.in, commands) // a failure shows up in the next exchange
	}
}

// Version names the solver and its version.
func (s *Solver) Version(ctx context.Context) (string, error) {
	if s.version == "" {
		if reply, err := s.exchange(ctx, ""); err != nil {
			return "", err
		} else if s.version == "" {
			return "", fmt.Errorf("%s did not say its version: %.200q", s.dialect.Name, reply)
		}
	}
	return s.version, nil
}

const endMark = "veripy-end"

func (s *Solver) exchange(ctx context.Context, script string) (string, error) {
	if s.err != nil {
		return "", s.err
	}
	if err := logScript(s.dialect.warm + script + "(reset)\n"); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hangLimit, fmt.Errorf("no answer in %s", hangLimit))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = s.cmd.Process.Kill() })()
	if s.version == "" {
		script = "(get-info :version)\n" + script
	}
	go func() {
		// A failed write shows up below, as the end of the output.
		_, _ = io.WriteString(s.in, script+"\n(echo \""+endMark+"\")\n")
	}()
	var reply strings.Builder
	for {
		line, err := s.out.ReadString('\n')
		if version, ok := strings.CutPrefix(line, "(:version "); ok && s.version == "" {
			s.version = s.dialect.Name + " " + strings.Trim(version, "\")\r\n")
		} else if strings.Trim(line, "\"\r\n") == endMark {
			return reply.String(), nil
		} else {
			reply.WriteString(line)
		}
		if err != nil {
			s.Close()
			if s.err = context.Cause(ctx); s.err == nil {
				said := strings.TrimSpace(s.stderr.String() + " " + line)
				s.err = fmt.Errorf("%s %.300s", s.cmd.ProcessState, said)
			}
			s.err = fmt.Errorf("%s stopped before it answered: %w", s.dialect.Name, s.err)
			return "", s.err
		}
	}
}

// logScript appends script to the file that VERIPY_SMT_LOG names, if it is set.
func logScript(script string) error {
	path := os.Getenv("VERIPY_SMT_LOG")
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(script)
	return errors.Join(err, f.Close())
}
