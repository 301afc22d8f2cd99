package lsp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"
	"google.golang.org/protobuf/proto"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

const actionKind = protocol.CodeActionKindRefactorRewrite

// A subject is a function of a document, with what is known of it.
type subject struct {
	*pb.Function
	tree *syntax.Module
	def  *syntax.FunctionDef
}

// subjects returns the functions that touch the given lines, counted from 0, contracts included.
func (s *server) subjects(d *document, first, last uint32) (found []subject) {
	if d == nil {
		return nil
	}
	s.expireIfStale(d)
	tree, err := syntax.Parse(d.data)
	if err != nil {
		return nil
	}
	syntax.Walk(tree, func(n syntax.Node) {
		def, ok := n.(*syntax.FunctionDef)
		if !ok {
			return
		}
		top := syntax.FirstLine(def)
		if len(def.Clauses) > 0 {
			top = def.Clauses[0].From.Line
		}
		if int(last)+1 < top || int(first)+1 > def.To.Line {
			return
		}
		for _, f := range d.known().GetFunctions() {
			if f.File == d.path && int(f.Line) >= top && int(f.Line) <= def.NamePos.Line && f.Name != report.ModuleEntry {
				found = append(found, subject{f, tree, def})
			}
		}
	})
	return found
}

// hover answers on a function's contract, its def line, and the lines of its diagnostics.
// The rest is left to the editor's other servers.
func (s *server) hover(_ *glsp.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	d, line := s.open(p.TextDocument.URI), int(p.Position.Line)+1
	for _, f := range s.subjects(d, p.Position.Line, p.Position.Line) {
		if line <= f.def.NamePos.Line ||
			slices.ContainsFunc(f.Diagnostics, func(m *pb.Diagnostic) bool { return m.File == d.path && int(m.Line) == line }) ||
			slices.ContainsFunc(f.tree.Clauses, func(c *syntax.Clause) bool { return c.From.Line <= line && line <= c.To.Line }) {
			return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: describe(f.Function)}}, nil
		}
	}
	return nil, nil
}

// describe returns a verdict in Markdown. It is one indented code block, so the
// user's text cannot be taken for markup.
func describe(f *pb.Function) string {
	f = proto.CloneOf(f)
	f.Proposition = "" // too long for a pop-up
	text := report.Printer{}.Function(f)
	list := func(title string, items []string) {
		if len(items) > 0 {
			text += "\n" + title + "\n  " + strings.Join(items, "\n  ") + "\n"
		}
	}
	var reliances []string
	for _, r := range f.ReliesOn {
		reliances = append(reliances, fmt.Sprintf("%s (%s)", r.Name, strings.ToLower(r.Standing.String())))
	}
	if f.Status == pb.Status_ADMITTED {
		text += "\nThis text has no verdict yet. Saving it starts a proof.\n"
	}
	if f.Counterexample == nil {
		list("Hypotheses:", f.Hypotheses)
		list("Relies on:", reliances)
	}
	return "    " + strings.NewReplacer("\n", "\n    ", "\r", " ").Replace(strings.TrimRight(text, "\n"))
}

// codeAction offers to write down what was inferred for the loops of each function in the range.
func (s *server) codeAction(_ *glsp.Context, p *protocol.CodeActionParams) (any, error) {
	actions, d := []*protocol.CodeAction{}, s.open(p.TextDocument.URI)
	if only := p.Context.Only; len(only) > 0 && !slices.Contains(only, actionKind) && !slices.Contains(only, protocol.CodeActionKindRefactor) {
		return actions, nil
	}
	for _, f := range s.subjects(d, p.Range.Start.Line, p.Range.End.Line) {
		var edits []protocol.TextEdit
		insertions, lineEnd := pipeline.Insertions(f.tree, f.Inferred), "\n"
		if strings.Contains(d.text, "\r\n") {
			lineEnd = "\r\n"
		}
		for _, line := range slices.Sorted(maps.Keys(insertions)) {
			at, text := protocol.Position{Line: uint32(line)}, strings.Join(insertions[line], lineEnd)+lineEnd
			edits = append(edits, protocol.TextEdit{Range: protocol.Range{Start: at, End: at}, NewText: text})
		}
		if len(edits) > 0 {
			actions = append(actions, &protocol.CodeAction{
				Title: "Insert the inferred invariants of " + f.Name, Kind: new(actionKind), Edit: s.workspaceEdit(d, edits),
			})
		}
	}
	return actions, nil
}

// workspaceEdit ties edits to the version of d, if the editor understands that.
func (s *server) workspaceEdit(d *document, edits []protocol.TextEdit) *protocol.WorkspaceEdit {
	if !s.versioned {
		return &protocol.WorkspaceEdit{Changes: map[protocol.DocumentUri][]protocol.TextEdit{d.uri: edits}}
	}
	change := &protocol.TextDocumentEdit{}
	change.TextDocument.URI, change.TextDocument.Version = d.uri, new(d.version)
	for _, edit := range edits {
		change.Edits = append(change.Edits, edit)
	}
	return &protocol.WorkspaceEdit{DocumentChanges: []any{change}}
}
