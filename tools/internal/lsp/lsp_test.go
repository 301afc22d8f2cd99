package lsp_test

import (
	"context"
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

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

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
	protocol.UnimplementedClient
	testing.TB
	server    protocol.Server
	dir       string
	version   int32
	published chan *protocol.PublishDiagnosticsParams
	status    chan int
}

func (e *editor) PublishDiagnostics(_ context.Context, p *protocol.PublishDiagnosticsParams) error {
	e.published <- p
	return nil
}

func start(t testing.TB, flags ...string) *editor {
	t.Helper()
	e := &editor{TB: t, dir: t.TempDir(), published: make(chan *protocol.PublishDiagnosticsParams, 1000), status: make(chan int, 1)}
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() {
		e.status <- cli.Main(t.Context(), append([]string{"lsp"}, flags...), &cli.Env{Stdin: in, Stdout: out, Stderr: os.Stderr})
		close(e.status)
	}()
	_, _, e.server = protocol.NewClient(context.Background(), e, jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{fromServer, toServer}))
	t.Cleanup(func() {
		<-e.status
		must(t, errors.Join(out.Close(), toServer.Close()))
	})
	if _, err := e.server.Hover(t.Context(), &protocol.HoverParams{}); err == nil {
		t.Error("a request before initialize was answered")
	}
	_, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{})
	must(t, err)
	return e
}

func (e *editor) uri(name string) uri.URI { return uri.File(filepath.Join(e.dir, name)) }

func (e *editor) open(name, text string) {
	e.version++
	must(e, e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: e.uri(name), Version: e.version, Text: text},
	}))
}

func (e *editor) change(name, text string) {
	e.version++
	p := &protocol.DidChangeTextDocumentParams{
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}
	p.TextDocument.URI, p.TextDocument.Version = e.uri(name), e.version
	must(e, e.server.DidChange(e.Context(), p))
}

func (e *editor) save(name string) {
	must(e, e.server.DidSave(e.Context(), &protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: e.uri(name)}}))
}

// next returns the next diagnostics to be published, as "NAME vVERSION [LINE:COLUMN CODE: MESSAGE]...".
func (e *editor) next() string {
	select {
	case p := <-e.published:
		version, _ := p.Version.Get()
		text := fmt.Sprintf("%s v%d", uri.Basename(p.URI), version)
		for _, d := range p.Diagnostics {
			text += fmt.Sprintf(" [%d:%d %s: %s]", d.Range.Start.Line, d.Range.Start.Character, d.Code, d.Message)
		}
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
		e.save("m.py")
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
	must(t, e.server.DidChangeWatchedFiles(t.Context(), &protocol.DidChangeWatchedFilesParams{
		Changes: []protocol.FileEvent{{URI: e.uri("pyproject.toml"), Type: protocol.FileChangeTypeCreated}},
	}))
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

func TestMissingProverAndExit(t *testing.T) {
	e := start(t, "--z3", filepath.Join(t.TempDir(), "z3"))
	e.open("m.py", right)
	e.await("tool-failed: cannot run z3")
	must(t, e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: e.uri("m.py")}}))
	if text := e.next(); text != "m.py v0" {
		t.Errorf("after closing: %s", text)
	}
	must(t, e.server.Exit(t.Context()))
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
