package repair

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the instructions
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

//go:embed instructions.txt
var instructions string

// A request is what the engine is given. docs/repair.md describes it.
type request struct {
	Version      int               `json:"version"`
	Round        int               `json:"round"`
	Rounds       int               `json:"rounds"`
	Seconds      int               `json:"seconds"`
	Instructions string            `json:"instructions"`
	Verify       []string          `json:"verify"`
	Failures     []json.RawMessage `json:"failures"`
	Rejected     []json.RawMessage `json:"rejected"`
	Files        []requestFile     `json:"files"`
}

type requestFile struct {
	Path     string `json:"path"`
	Editable bool   `json:"editable"`
	Text     string `json:"text"`
}

// messages returns the JSON forms of report messages.
func messages[M proto.Message](list []M) ([]json.RawMessage, error) {
	out := []json.RawMessage{}
	for _, m := range list {
		data, err := protojson.Marshal(m)
		if err != nil {
			return nil, err
		}
		out = append(out, data)
	}
	return out, nil
}

func (s *Session) request(round int, limit time.Duration, rejected []*pb.Diagnostic) ([]byte, error) {
	r := request{Version: 1, Round: round, Rounds: s.Rounds, Seconds: int(limit.Seconds()), Instructions: instructions, Verify: s.verifyCommand()}
	for _, path := range slices.Sorted(maps.Keys(s.Files)) {
		r.Files = append(r.Files, requestFile{path, s.editable(path), report.Valid(strings.Join(s.Files.Lines(path), "\n") + "\n")})
	}
	var failed, refused error
	r.Failures, failed = messages(s.failures(s.inCopy(s.Report)))
	r.Rejected, refused = messages(rejected)
	if err := errors.Join(failed, refused); err != nil {
		return nil, err
	}
	return marshal(r)
}

func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	err := e.Encode(v)
	return b.Bytes(), err
}

// errTimeout says that the engine was stopped.
var errTimeout = errors.New("the engine ran out of time")

// An answer is what came of running the engine.
type answer struct {
	files  Tree // as it left them
	output []byte
	status int
}

// ask runs the engine on a fresh copy of the files. On errTimeout, the answer has no files.
func (s *Session) ask(ctx context.Context, request []byte, limit time.Duration) (a answer, err error) {
	scratch, err := os.MkdirTemp("", "veripy-engine-")
	if err != nil {
		return a, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // what the engine made unremovable is no reason to fail
	work, requestPath := filepath.Join(scratch, "work"), filepath.Join(scratch, "request.json")
	if err := errors.Join(writeTree(work, s.Files), os.WriteFile(requestPath, request, 0o666)); err != nil {
		return a, err
	}

	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output := &cappedBuffer{}
	cmd := exec.CommandContext(limited, "sh", "-c", s.Engine)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = work, bytes.NewReader(request), output, output
	cmd.Env = append(cmd.Environ(), "VERIPY_REQUEST="+requestPath, "VERIPY_CWD="+s.cwd)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond // a process that it left behind may hold the pipes
	if err := cmd.Start(); err != nil && limited.Err() == nil {
		return a, fmt.Errorf("starting the engine: %w", err)
	} else if err == nil {
		_ = cmd.Wait()   // its status is recorded, and decides nothing
		_ = cmd.Cancel() // it fails if nothing was left behind
	}
	a.output, a.status = output.data, cmd.ProcessState.ExitCode()
	switch {
	case limited.Err() != nil:
		return a, cmp.Or(ctx.Err(), errTimeout)
	case a.status == 126 || a.status == 127:
		return a, fmt.Errorf("the shell cannot run the engine: %s\nIt runs in a copy of the files, so name a script by its full path, or from $VERIPY_CWD",
			bytes.TrimSpace(a.output))
	}
	// An agent's notes and caches are not edits. They are never applied.
	a.files, err = readTree(work, func(name string, isDir bool) bool {
		return isDir && name[0] != '.' || !isDir && (isPython(name) || name == "pyproject.toml")
	})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		err = nil // what cannot be read counts as deleted
	}
	return a, err
}

func writeTree(dir string, files Tree) error {
	for path, data := range files {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// A cappedBuffer keeps the first mebibyte written to it.
type cappedBuffer struct{ data []byte }

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.data = append(b.data, p[:min(len(p), 1<<20-len(b.data))]...)
	return len(p), nil
}
