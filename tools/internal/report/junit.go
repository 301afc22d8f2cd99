package report

import (
	"cmp"
	"encoding/xml"

	pb "github.com/veripy/rules_veripy/tools/proto"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int32         `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns r as JUnit XML: one case for each function, and for each error of the run.
func JUnit(r *pb.Report, lines Lines) ([]byte, error) {
	suite := junitSuite{Name: cmp.Or(r.Label, "veripy")}
	add := func(c junitCase) {
		suite.Cases = append(suite.Cases, c)
		if suite.Tests++; c.Failure != nil {
			suite.Failures++
		}
	}
	for _, f := range r.Functions {
		c := junitCase{Class: f.Module, Name: f.Name, File: f.File, Line: f.Line}
		if !Passes(f) {
			c.Failure = &junitFailure{Type: statusName(f.Status), Message: reason(f), Text: Printer{Lines: lines}.Function(f)}
		}
		add(c)
	}
	for _, d := range r.Errors {
		add(junitCase{Class: suite.Name, Name: d.Code, Failure: &junitFailure{Type: d.Code, Message: d.Message, Text: d.Hint}})
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

// reason returns the first thing to say about f's verdict.
func reason(f *pb.Function) string {
	if len(f.Diagnostics) == 0 {
		return statusName(f.Status)
	}
	return f.Diagnostics[0].Message
}

// details returns d's message with its notes and hint, one to a line.
func details(d *pb.Diagnostic, c *pb.Counterexample) string {
	text := d.Message
	line := func(label, more string) {
		if more != "" {
			text += "\n" + label + ": " + more
		}
	}
	line("call", c.GetCall())
	line("old", c.GetOldOutcome())
	line("CPython", c.GetOutcome())
	for _, note := range d.Notes {
		line(cmp.Or(Place(note), "note"), note.Message)
	}
	line("help", d.Hint)
	return printable(text)
}

// findings calls visit on each diagnostic of f, the first with the counterexample.
func findings(f *pb.Function, visit func(d *pb.Diagnostic, text string)) {
	all, c := f.Diagnostics, f.Counterexample
	if len(all) == 0 && !Passes(f) {
		all = []*pb.Diagnostic{{Code: "verdict", File: f.File, Line: f.Line, Message: statusName(f.Status)}}
	}
	for _, d := range all {
		visit(d, details(d, c))
		c = nil
	}
}
