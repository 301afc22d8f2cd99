package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/veripy/rules_veripy/tools/internal/closure"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

const settingsFile = "pyproject.toml"

// A buffer is one version of a document. It never changes.
type buffer struct {
	uri     protocol.DocumentUri
	path    string
	version int32
	text    string
	data    []byte // as it would be saved
	err     error  // why it cannot be
}

// A document is an open file, and what is known of its current buffer.
type document struct {
	*buffer
	modified bool // since it was opened or saved
	closed   bool // its diagnostics are still to be cleared

	admission *pb.Report // nil while it is due
	verdicts  *pb.Report // nil if there are none, or they have expired
	prove     bool       // verdicts are due
	published bool
}

// stem returns what the paths of a module's source and sidecars share, or "" for any other file.
func stem(path string) string {
	if stem, ok := strings.CutSuffix(path, pipeline.Suffix(pipeline.Role(path))); ok {
		return stem
	}
	return ""
}

func pathOf(u protocol.DocumentUri) string {
	parsed, err := url.Parse(u)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	return filepath.Clean(parsed.Path)
}

func fileURI(path string) protocol.DocumentUri {
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func newBuffer(u protocol.DocumentUri, version int32, text string) *buffer {
	b := &buffer{uri: u, path: pathOf(u), version: version, text: text}
	if b.data, b.err = syntax.Encode(text); b.err != nil {
		b.data = []byte(text)
	}
	return b
}

// open returns the open document with this URI, or nil.
func (s *server) open(u protocol.DocumentUri) *document {
	if d := s.documents[pathOf(u)]; d != nil && !d.closed {
		return d
	}
	return nil
}

// reads reports whether a change to the file at path may change what is known of d.
func (d *document) reads(path string) bool {
	if filepath.Base(path) == settingsFile || stem(path) == stem(d.path) {
		return true
	}
	// A stub in a contracts folder shares only its base name with its module.
	return slices.ContainsFunc(slices.Concat(d.admission.GetSources(), d.verdicts.GetSources()), func(source *pb.Source) bool {
		return filepath.Base(stem(source.File)) == filepath.Base(stem(path))
	})
}

// changed forgets all that depends on the file at path.
func (s *server) changed(path string) {
	s.epoch++
	s.cancelProof()
	for _, d := range s.documents {
		if d.reads(path) {
			d.admission, d.verdicts, d.published = nil, nil, false
		}
	}
	wake(s.checker)
}

// refresh has every saved document that lacks verdicts verified. One that was
// refused is looked at again, since a file that it missed may now be there.
func (s *server) refresh() {
	for _, d := range s.documents {
		if s.expireIfStale(d); refused(d.admission) && !d.closed {
			d.admission, d.verdicts, d.published = nil, nil, false
		}
		d.prove = d.verdicts == nil && !d.modified && !d.closed
	}
	wake(s.checker)
	wake(s.prover)
}

func refused(r *pb.Report) bool {
	return len(r.GetErrors()) > 0 || slices.ContainsFunc(r.GetFunctions(), func(f *pb.Function) bool { return f.Status == pb.Status_UNSUPPORTED })
}

// expireIfStale notices the changes on disk that the editor has not told of.
func (s *server) expireIfStale(d *document) {
	for _, source := range d.verdicts.GetSources() {
		if s.open(fileURI(source.File)) != nil {
			continue
		}
		if data, err := os.ReadFile(source.File); err != nil || closure.NewFile(source.File, data).Digest() != source.Digest {
			s.changed(source.File)
		}
	}
}

func (s *server) didOpen(_ *glsp.Context, p *protocol.DidOpenTextDocumentParams) error {
	b := newBuffer(p.TextDocument.URI, p.TextDocument.Version, p.TextDocument.Text)
	if stem(b.path) != "" {
		s.documents[b.path] = &document{buffer: b}
		s.changed(b.path)
		s.refresh()
	}
	return nil
}

func (s *server) didChange(_ *glsp.Context, p *protocol.DidChangeTextDocumentParams) error {
	d := s.open(p.TextDocument.URI)
	if d == nil || len(p.ContentChanges) == 0 {
		return nil
	}
	whole, ok := p.ContentChanges[len(p.ContentChanges)-1].(protocol.TextDocumentContentChangeEventWhole)
	if ok {
		d.buffer = newBuffer(d.uri, p.TextDocument.Version, whole.Text)
	}
	// After an edit that is not the whole text, which we asked for, the text is unknown.
	d.modified, d.prove, d.closed = true, false, !ok
	s.changed(d.path)
	return nil
}

func (s *server) didSave(_ *glsp.Context, p *protocol.DidSaveTextDocumentParams) error {
	if d := s.open(p.TextDocument.URI); d != nil {
		d.modified, d.verdicts = false, nil
	} else {
		s.changed(pathOf(p.TextDocument.URI))
	}
	s.refresh()
	return nil
}

func (s *server) didClose(_ *glsp.Context, p *protocol.DidCloseTextDocumentParams) error {
	if d := s.open(p.TextDocument.URI); d != nil {
		d.closed = true
		s.changed(d.path)
		s.refresh()
	}
	return nil
}

func (s *server) didChangeWatchedFiles(_ *glsp.Context, p *protocol.DidChangeWatchedFilesParams) error {
	for _, change := range p.Changes {
		if s.open(change.URI) == nil { // an open file is what its buffer says
			s.changed(pathOf(change.URI))
		}
	}
	s.refresh()
	return nil
}
