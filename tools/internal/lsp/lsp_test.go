package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/veripy/rules_veripy/tools/internal/cli"
)

// TestMain lets the test binary stand in for veripy.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "lsp" {
		os.Exit(cli.Main(context.Background(), os.Args[1:], &cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
	}
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNeovim(t *testing.T) {
	script, err := filepath.Abs("testdata/session.lua")
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), "nvim", "--clean", "--headless", "-n", "-l", script, self)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "session complete") {
		t.Fatalf("%v\n%s", err, out)
	}
}

// An editor is a client in this process.
type editor struct {
	testing.TB
	conn      *jsonrpc2.Conn
	dir       string
	version   int
	published chan string // as "NAME vVERSION [LINE:COLUMN CODE: MESSAGE]..."
	status    chan int
}

type object = map[string]any

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) {
	var p struct {
		URI         string
		Version     int
		Diagnostics []struct {
			Range         protocol.Range
			Code, Message string
		}
	}
	if err := json.Unmarshal(*req.Params, &p); err != nil {
		e.Error(err)
	}
	text := fmt.Sprintf("%s v%d", filepath.Base(p.URI), p.Version)
	for _, d := range p.Diagnostics {
		text += fmt.Sprintf(" [%d:%d %s: %s]", d.Range.Start.Line, d.Range.Start.Character, d.Code, d.Message)
	}
	e.published <- text
}

func start(t testing.TB, flags ...string) *editor {
	t.Helper()
	e := &editor{TB: t, dir: t.TempDir(), published: make(chan string, 1000), status: make(chan int, 1)}
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() {
		e.status <- cli.Main(t.Context(), append([]string{"lsp"}, flags...), &cli.Env{Stdin: in, Stdout: out, Stderr: t.Output()})
		close(e.status)
	}()
	e.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{fromServer, toServer}, jsonrpc2.VSCodeObjectCodec{}), e)
	t.Cleanup(func() {
		<-e.status
		must(t, errors.Join(out.Close(), toServer.Close()))
	})
	e.expectRefusal("textDocument/hover", object{}, -32002)
	must(t, e.conn.Call(t.Context(), "initialize", object{}, nil))
	return e
}

func (e *editor) expectRefusal(method string, params any, code int64) {
	err := e.conn.Call(e.Context(), method, params, nil)
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != code {
		e.Errorf("%s: got %v, want code %d", method, err, code)
	}
}

func (e *editor) uri(name string) string { return "file://" + filepath.Join(e.dir, name) }

func (e *editor) notify(method, name, text string) {
	must(e, e.conn.Notify(e.Context(), "textDocument/"+method, object{
		"textDocument": object{"uri": e.uri(name), "version": e.version, "text": text},
	}))
}

func (e *editor) open(name, text string) {
	e.version++
	e.notify("didOpen", name, text)
}

func (e *editor) change(name, text string) {
	e.version++
	must(e, e.conn.Notify(e.Context(), "textDocument/didChange", object{
		"textDocument": object{"uri": e.uri(name), "version": e.version}, "contentChanges": []object{{"text": text}},
	}))
}

// next returns the next diagnostics to be published.
func (e *editor) next() string {
	select {
	case text := <-e.published:
		return text
	case <-time.After(time.Minute):
		e.Fatal("nothing more was published")
		return ""
	}
}

// await returns the first publication that holds every part.
func (e *editor) await(parts ...string) string {
	for {
		text := e.next()
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
			return text
		}
		e.Log(text)
	}
}

const (
	right = "# @ ensures result > 0\ndef f() -> int:\n    return 1\n"
	wrong = "# @ ensures result > 0\ndef f() -> int:\n    return 0\n"
)

func TestVerdictsBelongToTheirVersion(t *testing.T) {
	e := start(t)
	e.open("m.py", right)
	for i := range 20 { // odd versions are right
		time.Sleep(time.Duration(i*i) * time.Millisecond / 4)
		e.change("m.py", []string{wrong, right}[i%2])
		e.notify("didSave", "m.py", "")
	}
	for text := ""; !strings.Contains(text, "v21 [1:"); {
		var version int
		text = e.next()
		_, err := fmt.Sscanf(text, "m.py v%d", &version)
		must(t, err)
		if strings.Contains(text, []string{"PROVED", "REFUTED"}[version%2]) {
			t.Fatal(text)
		}
	}
}

func TestSidecarBuffers(t *testing.T) {
	e := start(t)
	e.open("m.py", "# @ ghost_ensures result == one()\ndef f() -> int:\n    return 1\n")
	e.await("m.py v1 [0:")
	e.open("m.proofs.py", "def one() -> int:\n    return 1\n")
	e.await("m.py", "f: PROVED")
	e.change("m.proofs.py", "def one(\n")
	if text := e.await("m.py", "m.proofs.py:1:8"); strings.Contains(text, "PROVED") {
		t.Error(text)
	}
}

func TestSettingsAndEncodings(t *testing.T) {
	e := start(t)
	e.open("m.py", "# coding: latin-1\n# @ ensures result == 1\ndef f() -> int:\n    é = 1\n    return é\n")
	e.await("f: PROVED")
	must(t, os.WriteFile(filepath.Join(e.dir, "pyproject.toml"), []byte("[tool.veripy]\npython-version = '2.7'\n"), 0o666))
	must(t, e.conn.Notify(t.Context(), "workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri("pyproject.toml"), "type": 1}}}))
	e.await("tool-failed", "2.7")
	e.change("m.py", "# coding: latin-1\n"+right+"'€'")
	e.await("[4:1 source-encoding")
}

func TestFileWithoutContractsIsLeftAlone(t *testing.T) {
	e := start(t)
	e.open("m.py", "def f(:\n")
	if text := e.next(); text != "m.py v1" {
		t.Error(text)
	}
}

func TestBadMessagesDoNotEndTheSession(t *testing.T) {
	e := start(t)
	e.expectRefusal("textDocument/rename", object{}, jsonrpc2.CodeMethodNotFound)
	e.expectRefusal("textDocument/hover", object{"position": "here"}, jsonrpc2.CodeInvalidParams)
	e.change("unopened.py", right)
	e.open("notes.txt", right)
	e.open("m.py", right)
	e.await("f: PROVED")
	must(t, e.conn.Call(t.Context(), "textDocument/hover", object{
		"textDocument": object{"uri": e.uri("m.py")}, "position": object{"line": 99, "character": 99},
	}, nil))
}

func TestMissingProverAndExit(t *testing.T) {
	e := start(t, "--z3", filepath.Join(t.TempDir(), "z3"))
	e.open("m.py", right)
	e.await("tool-failed: cannot run z3")
	e.notify("didClose", "m.py", "")
	if text := e.next(); text != "m.py v0" {
		t.Errorf("after closing: %s", text)
	}
	must(t, e.conn.Notify(t.Context(), "exit", nil))
	if status := <-e.status; status != 1 {
		t.Errorf("exit without shutdown gave status %d", status)
	}
}

// BenchmarkKeystroke measures the time from an edit of a 2,000-line file, every
// function of which has a contract, to its admission error at the client.
func BenchmarkKeystroke(b *testing.B) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, `# @ requires forall i in range(1, len(xs)) :: xs[i - 1] <= xs[i]
# @ ensures result is not None ==> xs[result] == x + %[1]d
def find_%[1]d(xs: list[int], x: int) -> int | None:
    """Sucht x, über Halbierung."""
    low, high = 0, len(xs)
    wanted = x + %[1]d
    while low < high:
        # @ invariant 0 <= low <= high <= len(xs)
        # @ invariant all(xs[i] < wanted for i in range(low))
        # @ decreases high - low
        middle = (low + high) // 2
        if xs[middle] < wanted:
            low = middle + 1
        elif xs[middle] > wanted:
            high = middle
        else:
            return middle
    return None


`, i)
	}
	e := start(b)
	e.open("m.py", "")
	var slowest time.Duration
	for b.Loop() {
		began := time.Now()
		e.change("m.py", text.String()+"# @ verified\ndef g() -> int:\n    return missing\n")
		e.await(fmt.Sprintf("v%d [2002:", e.version))
		slowest = max(slowest, time.Since(began))
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
}
