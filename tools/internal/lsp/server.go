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
	"fmt"
	"io"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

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
	Options
	conn     *jsonrpc2.Conn
	dispatch protocol.Handler
	exit     context.CancelFunc

	checker, prover chan struct{} // each holds a token while there may be work

	mu                 sync.Mutex
	documents          map[string]*document // by path
	epoch              int                  // counts the changes to any file
	cancelProof        context.CancelFunc
	stopped            bool
	watches, versioned bool // what the editor can do
}

// Serve speaks the protocol until the editor exits or ctx ends. It leaves no prover running.
func Serve(ctx context.Context, in io.Reader, out io.Writer, o Options) error {
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	s := &server{
		Options: o, exit: exit, documents: map[string]*document{},
		checker: make(chan struct{}, 1), prover: make(chan struct{}, 1), cancelProof: func() {},
	}
	s.dispatch = protocol.Handler{
		Initialize: s.initialize, Initialized: s.initialized, Shutdown: s.shutdown,
		TextDocumentDidOpen: s.didOpen, TextDocumentDidChange: s.didChange, TextDocumentDidSave: s.didSave, TextDocumentDidClose: s.didClose,
		WorkspaceDidChangeWatchedFiles: s.didChangeWatchedFiles, TextDocumentHover: s.hover, TextDocumentCodeAction: s.codeAction,
	}
	s.mu.Lock()
	s.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stream{in, out}, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed())
	s.mu.Unlock()

	var workers sync.WaitGroup
	workers.Go(func() { work(ctx, s.checker, s.checkNext) })
	workers.Go(func() { work(ctx, s.prover, s.proveNext) })
	<-s.conn.DisconnectNotify()
	exit()
	workers.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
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

const codeNotInitialized = -32002

// handle answers one message, under the lock.
func (s *server) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (result any, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	refuse := func(code int64, why string) (any, error) {
		if req.Notif && code != jsonrpc2.CodeInvalidParams {
			return nil, nil // the protocol has such notifications dropped
		}
		return nil, &jsonrpc2.Error{Code: code, Message: req.Method + ": " + why}
	}
	switch {
	case req.Method == protocol.MethodExit:
		s.exit()
		return nil, nil
	case s.stopped:
		return refuse(jsonrpc2.CodeInvalidRequest, "the server is shutting down")
	case !s.dispatch.IsInitialized() && req.Method != protocol.MethodInitialize:
		return refuse(codeNotInitialized, "the server is not initialised")
	}
	message := &glsp.Context{Method: req.Method, Params: []byte("{}")}
	if req.Params != nil {
		message.Params = *req.Params
	}
	known, valid := true, true
	err = pipeline.Recover(func() (err error) {
		result, known, valid, err = s.dispatch.Handle(message)
		return err
	})
	switch {
	case !known:
		return refuse(jsonrpc2.CodeMethodNotFound, "not supported")
	case !valid:
		return refuse(jsonrpc2.CodeInvalidParams, fmt.Sprint(err))
	}
	return result, err
}

func (s *server) initialize(_ *glsp.Context, p *protocol.InitializeParams) (any, error) {
	set := func(flag *bool) bool { return flag != nil && *flag }
	if w := p.Capabilities.Workspace; w != nil {
		s.watches = w.DidChangeWatchedFiles != nil && set(w.DidChangeWatchedFiles.DynamicRegistration)
		s.versioned = w.WorkspaceEdit != nil && set(w.WorkspaceEdit.DocumentChanges)
	}
	return &protocol.InitializeResult{
		ServerInfo: &protocol.InitializeResultServerInfo{Name: "veripy", Version: new(config.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: true},
			HoverProvider:      true,
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{actionKind}},
		},
	}, nil
}

func (s *server) initialized(*glsp.Context, *protocol.InitializedParams) error {
	if !s.watches {
		return nil
	}
	// The reply is not awaited. If the editor declines, changes on disk are still noticed on hover and on save.
	_, err := s.conn.DispatchCall(context.Background(), protocol.ServerClientRegisterCapability, &protocol.RegistrationParams{
		Registrations: []protocol.Registration{{
			ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: &protocol.DidChangeWatchedFilesRegistrationOptions{
				Watchers: []protocol.FileSystemWatcher{{GlobPattern: "**/*.{py,pyi,lean}"}, {GlobPattern: "**/" + settingsFile}},
			},
		}},
	})
	return err
}

func (s *server) shutdown(*glsp.Context) error {
	s.stopped = true
	clear(s.documents)
	s.cancelProof()
	return nil
}
