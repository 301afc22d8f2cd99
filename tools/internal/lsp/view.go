package lsp

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A view turns reports into the protocol's terms, for one document. It is used under the server's lock.
type view struct {
	*document
	server *server
	files  map[string][]string // the lines of those that have been needed
}

func (s *server) view(d *document) *view { return &view{d, s, map[string][]string{}} }

func (v *view) lines(path string) []string {
	if v.files[path] == nil {
		var data []byte
		if d := v.server.documents[path]; d != nil && !d.closed {
			data = d.data
		} else {
			data, _ = os.ReadFile(path) // a file that has gone has no lines to point into
		}
		v.files[path] = syntax.DisplayLines(data)
	}
	return v.files[path]
}

// position converts a line and a column in code points, from 1, to the
// protocol's line and UTF-16 offset, from 0.
func (v *view) position(path string, line, column int32) protocol.Position {
	lines := v.lines(path)
	index := min(max(int(line)-1, 0), len(lines)-1)
	text := []rune(lines[index])
	if int(line) <= len(lines) {
		text = text[:min(max(int(column)-1, 0), len(text))]
	}
	return protocol.Position{Line: uint32(index), Character: uint32(len(utf16.Encode(text)))}
}

// extent returns the range of d. If d has only a start, that is the rest of a
// contract line, or else one word.
func (v *view) extent(d *pb.Diagnostic) protocol.Range {
	start := v.position(d.File, d.Line, d.Column)
	if d.EndLine > 0 {
		return protocol.Range{Start: start, End: v.position(d.File, d.EndLine, d.EndColumn)}
	}
	line := v.lines(d.File)[start.Line]
	text := []rune(line)
	inWord := func(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) }
	end := max(int(d.Column), 1) // the index past the first character
	for end < len(text) && (inWord(text[end-1]) && inWord(text[end]) || strings.HasPrefix(strings.TrimSpace(line), "#")) {
		end++
	}
	return protocol.Range{Start: start, End: v.position(d.File, int32(start.Line)+1, int32(end)+1)}
}

// diagnostics returns what r has to say about the document. A fault of one of
// its functions that lies in another file is shown on the function.
func (v *view) diagnostics(r *pb.Report) []protocol.Diagnostic {
	out := []protocol.Diagnostic{}
	for _, d := range r.GetErrors() {
		out = append(out, v.diagnostic(d, &pb.Function{}))
	}
	for _, f := range r.GetFunctions() {
		own := f.File == v.path
		if own && f.Status != pb.Status_ADMITTED && f.Status != pb.Status_UNSUPPORTED {
			out = append(out, v.diagnostic(&pb.Diagnostic{Code: strings.ToLower(f.Status.String()), Message: f.Name + ": " + f.Status.String()}, f))
			out[len(out)-1].Severity = new(protocol.DiagnosticSeverityHint)
		}
		// An error in a sidecar or stub as a whole bears on the source too.
		for _, d := range f.Diagnostics {
			if own || d.File == v.path || f.Name == report.ModuleEntry {
				out = append(out, v.diagnostic(d, f))
			}
		}
	}
	return out
}

func (v *view) diagnostic(d *pb.Diagnostic, f *pb.Function) protocol.Diagnostic {
	out := protocol.Diagnostic{Code: &protocol.IntegerOrString{Value: d.Code}, Source: new("veripy"), Severity: new(protocol.DiagnosticSeverityError)}
	switch {
	case d.Severity == pb.Diagnostic_NOTE:
		out.Severity = new(protocol.DiagnosticSeverityInformation)
	case d.Severity == pb.Diagnostic_WARNING || f.Status == pb.Status_INCONCLUSIVE || f.Status == pb.Status_CONDITIONAL:
		out.Severity = new(protocol.DiagnosticSeverityWarning)
	}
	message, related := d.Message, d.Notes
	if d.File == v.path {
		out.Range = v.extent(d)
	} else {
		anchor := &pb.Diagnostic{File: v.path}
		if f.File == v.path {
			anchor.Line, anchor.Column = f.Line, f.Column
		}
		if out.Range = v.extent(anchor); d.File != "" {
			message, related = report.Place(d)+": "+message, append([]*pb.Diagnostic{d}, related...)
		}
	}
	if c := f.Counterexample; c != nil && len(f.Diagnostics) > 0 && d == f.Diagnostics[0] {
		message += fmt.Sprintf("\n%s %s", c.Call, c.Outcome)
	}
	for _, note := range related {
		if note.File == "" {
			message += "\nnote: " + note.Message
			continue
		}
		where := fileURI(note.File)
		if open := v.server.documents[note.File]; open != nil {
			where = open.uri
		}
		out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{
			Location: protocol.Location{URI: where, Range: v.extent(note)}, Message: note.Message,
		})
	}
	if d.Hint != "" {
		message += "\nhint: " + d.Hint
	}
	out.Message = message
	return out
}
