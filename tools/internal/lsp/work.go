package lsp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func wake(worker chan struct{}) {
	select {
	case worker <- struct{}{}:
	default:
	}
}

// work calls step, each time it is woken, until step finds nothing to do.
func work(ctx context.Context, woken chan struct{}, step func(context.Context) bool) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-woken:
			for ctx.Err() == nil && step(ctx) {
			}
		}
	}
}

// A job is a document, with every buffer as it was at one moment.
type job struct {
	*buffer
	document *document
	overlay  map[string][]byte
	epoch    int
}

// nextJob returns a job for a document that is due, one being typed in first, or nil.
func (s *server) nextJob(due func(*document) bool) *job {
	j := &job{overlay: map[string][]byte{}, epoch: s.epoch}
	for _, path := range slices.Sorted(maps.Keys(s.documents)) {
		d := s.documents[path]
		if !d.closed {
			j.overlay[path] = d.data
		}
		if due(d) && (j.document == nil || d.modified) {
			j.document, j.buffer = d, d.buffer
		}
	}
	if j.document == nil {
		return nil
	}
	return j
}

// run opens the job's project and calls f. A failure becomes the report's one error.
func (s *server) run(j *job, f func(config.Config, []*pipeline.Project) (*pb.Report, error)) (r *pb.Report) {
	err := pipeline.Recover(func() error {
		if j.err != nil {
			return j.err
		}
		cfg, err := s.Config(j.path)
		if err != nil {
			return err
		}
		projects, err := pipeline.Open([]string{j.path}, cfg, j.overlay)
		if err == nil {
			r, err = f(cfg, projects)
		}
		return err
	})
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return &pb.Report{Errors: []*pb.Diagnostic{report.Errorf(&ir.Pos{File: j.path, Line: e.Pos.Line, Col: e.Pos.Col}, e.Code, "%s", e.Msg)}}
	} else if err != nil {
		return &pb.Report{Errors: []*pb.Diagnostic{report.Errorf(nil, "tool-failed", "%v", err)}}
	}
	return r
}

func (s *server) admit(ctx context.Context, j *job) *pb.Report {
	r := s.run(j, func(_ config.Config, projects []*pipeline.Project) (*pb.Report, error) {
		r := &pb.Report{}
		for _, p := range projects {
			functions, err := p.Check(ctx, pipeline.Selection{}, 1)
			if err != nil {
				return nil, err
			}
			r.Functions, r.Sources = append(r.Functions, functions...), append(r.Sources, p.Sources()...)
		}
		return r, nil
	})
	// The faults of a file with no contract are for the editor's other servers to tell.
	contracted := slices.ContainsFunc(r.Functions, func(f *pb.Function) bool { return f.Name != report.ModuleEntry })
	if !contracted && pipeline.Role(j.path) == pb.Source_CODE && !syntax.HasContracts(j.data) {
		r.Functions, r.Errors = nil, nil
	}
	return r
}

// checkNext admits or publishes one document, and reports whether one was due.
func (s *server) checkNext(ctx context.Context) bool {
	s.mu.Lock()
	j := s.nextJob(func(d *document) bool { return !d.published })
	if j == nil {
		s.mu.Unlock()
		return false
	}
	d := j.document
	if d.admission == nil && !d.closed {
		s.mu.Unlock()
		admission := s.admit(ctx, j)
		s.mu.Lock()
		if j.epoch != s.epoch {
			s.mu.Unlock()
			return true
		}
		d.admission = admission
		wake(s.prover)
	}
	params := &protocol.PublishDiagnosticsParams{URI: d.uri, Diagnostics: []protocol.Diagnostic{}}
	if d.published = true; d.closed {
		delete(s.documents, d.path)
	} else {
		params.Version, params.Diagnostics = new(protocol.UInteger(d.version)), s.view(d).diagnostics(d.known())
	}
	s.mu.Unlock()
	return s.conn.Notify(ctx, protocol.ServerTextDocumentPublishDiagnostics, params) == nil
}

// known returns the most that is known of d's buffer, or nil.
func (d *document) known() *pb.Report { return cmp.Or(d.verdicts, d.admission) }

// proveNext verifies one document, and reports whether one was due.
func (s *server) proveNext(ctx context.Context) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	j := s.nextJob(func(d *document) bool { return d.prove && len(d.admission.GetFunctions()) > 0 })
	s.cancelProof = cancel
	s.mu.Unlock()
	if j == nil {
		return false
	}
	r := s.run(j, func(cfg config.Config, projects []*pipeline.Project) (*pb.Report, error) {
		return s.Verify(ctx, cfg, projects)
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	if d := j.document; j.epoch == s.epoch && ctx.Err() == nil {
		if len(r.Errors) > 0 { // a tool failed, and what admission found still stands
			r.Functions = d.admission.GetFunctions()
		}
		d.verdicts, d.prove, d.published = r, false, false
		wake(s.checker)
	}
	return true
}
