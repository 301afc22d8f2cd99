// Package lsp is the language server.
//
// Three goroutines share the open documents, under one lock. The connection's
// handles messages in order, and never does slow work. The checker admits each
// changed buffer, and is the only one to publish, so diagnostics cannot overtake
// each other. The prover verifies saved buffers, one at a time.
//
// A verdict is never shown for other text than it was reached on. Whatever
// changes a file drops, at once, the verdicts that read it, and a result that
// comes in after any change is thrown away and computed again.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Options connect the server to the command line's settings and tools.
type Options struct {
	// Config returns the settings that apply to a file.
	Config func(path string) (config.Config, error)
	// Verify proves every function of the projects, and lists the files that it read.
	Verify func(context.Context, config.Config, []*pipeline.Project) (*pb.Report, error)
}

// ErrNoShutdown says that the editor left without asking the server to shut down.
var ErrNoShutdown = errors.New("the editor did not ask for a shutdown")

type server struct {
	protocol.UnimplementedServer
	Options
	client protocol.Client
	exit   context.CancelFunc
	tasks  sync.WaitGroup

	checker, prover chan struct{} // each holds a token while there may be work

	mu                 sync.Mutex
	documents          map[string]*document // by path
	epoch              int                  // counts the changes to any file
	cancelProof        context.CancelFunc
	started, stopped   bool
	watches, versioned bool // what the editor can do
}

// Serve speaks the protocol until the editor exits or ctx ends. It leaves no prover running.
func Serve(ctx context.Context, in io.Reader, out io.Writer, o Options) error {
	inner, exit := context.WithCancel(ctx)
	defer exit()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream{in, out}), jsonrpc2.WithCodec(codec{}))
	s := &server{
		Options: o, client: protocol.ClientDispatcher(conn), exit: exit, documents: map[string]*document{},
		checker: make(chan struct{}, 1), prover: make(chan struct{}, 1), cancelProof: func() {},
	}
	s.tasks.Go(func() { work(inner, s.checker, s.checkNext) })
	s.tasks.Go(func() { work(inner, s.prover, s.proveNext) })
	// protocol.NewServer would handle messages concurrently, and so reorder edits.
	conn.Go(inner, s.guard(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	var err error
	select {
	case <-conn.Done():
		err = conn.Err()
	case <-inner.Done():
		err = ctx.Err()
	}
	exit()
	s.tasks.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !s.stopped {
		return ErrNoShutdown
	}
	return nil
}

type stream struct {
	io.Reader
	io.Writer
}

func (stream) Close() error { return nil }

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// guard holds the lock around each message, and keeps to the protocol's life cycle.
func (s *server) guard(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch method := req.Method(); {
		case method == protocol.MethodExit:
			s.exit()
		case s.stopped:
			err = jsonrpc2.ErrInvalidRequest
		case !s.started && method != protocol.MethodInitialize:
			err = jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "the server is not initialised")
		default:
			err = pipeline.Recover(func() (err error) {
				result, err = handle(ctx, req)
				return err
			})
		}
		if !req.IsCall() {
			return nil, nil // an error from a notification would end the connection
		}
		return result, err
	}
}

func (s *server) Initialize(_ context.Context, p *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	set := func(flag *bool) bool { return flag != nil && *flag }
	if w := p.Capabilities.Workspace; w != nil {
		s.watches = w.DidChangeWatchedFiles != nil && set(w.DidChangeWatchedFiles.DynamicRegistration)
		s.versioned = w.WorkspaceEdit != nil && set(w.WorkspaceEdit.DocumentChanges)
	}
	s.started = true
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "veripy", Version: protocol.NewOptional(config.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			HoverProvider:      protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{actionKind}},
		},
	}, nil
}

func (s *server) Initialized(ctx context.Context, _ *protocol.InitializedParams) error {
	if !s.watches {
		return nil
	}
	watchers, err := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{
		{GlobPattern: protocol.Pattern("**/*.{py,pyi,lean}")}, {GlobPattern: protocol.Pattern("**/" + settingsFile)},
	}})
	if err != nil {
		return err
	}
	ctx = jsonrpc2.DetachContext(ctx)
	go func() { // the reply comes through the goroutine that runs this handler
		// If the editor declines, changes on disk are still noticed on hover and on save.
		_ = s.client.RegisterCapability(ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: watchers},
		}})
	}()
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.stopped = true
	clear(s.documents)
	s.cancelProof()
	return nil
}
