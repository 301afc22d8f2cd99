package report

import (
	"bytes"
	_ "embed" // for page.html
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"

	pb "github.com/veripy/rules_veripy/tools/proto"
)

//go:embed page.html
var pageTemplate string

// page is what page.html shows.
type page struct {
	Report      *pb.Report
	Summary     string
	Tallies     []tally
	Failures    []*pageFunction
	Packages    []pagePackage
	Assumptions []*pageAssumption
	Files       []*pageFile
}

type pagePackage struct {
	Name      string
	Tallies   []tally
	Functions []*pageFunction
}

type pageFunction struct {
	*pb.Function
	Anchor   string
	Findings []string
}

type pageAssumption struct {
	*pb.Reliance
	Users []*pageFunction
}

type pageFile struct {
	Name   string
	Failed bool
	Lines  []pageLine // nil if the source is not at hand
}

type pageLine struct {
	Number    int
	Text      string
	Contract  bool
	Functions []*pageFunction // defined here
	Findings  []pageFinding
}

type pageFinding struct{ Status, Text string }

// HTML returns r as one page that needs no other file and runs no script.
func HTML(r *pb.Report, lines Lines) ([]byte, error) {
	p := &page{Report: r, Summary: Summary(r), Tallies: tallies(r.Functions)}
	files := map[string]*pageFile{}
	lineAt := func(file string, number int32, failed bool) *pageLine {
		if files[file] == nil {
			files[file] = newPageFile(file, lines(file))
			p.Files = append(p.Files, files[file])
		}
		f := files[file]
		if f.Failed = f.Failed || failed; number < 1 || int(number) > len(f.Lines) {
			return &pageLine{}
		}
		return &f.Lines[number-1]
	}
	packages, assumed := map[string][]*pageFunction{}, map[string]*pageAssumption{}
	for i, f := range r.Functions {
		shown := &pageFunction{Function: f, Anchor: "f" + strconv.Itoa(i)}
		line := lineAt(f.File, max(f.Line, 1), !Passes(f))
		line.Functions = append(line.Functions, shown)
		findings(f, func(d *pb.Diagnostic, text string) {
			shown.Findings = append(shown.Findings, strings.TrimPrefix(Place(d)+": "+text, ": "))
			if d.File != "" {
				line := lineAt(d.File, d.Line, !Passes(f))
				line.Findings = append(line.Findings, pageFinding{statusName(f.Status), text})
			}
		})
		if !Passes(f) {
			p.Failures = append(p.Failures, shown)
		}
		for _, use := range f.ReliesOn {
			if use.Standing == pb.Reliance_ASSUMED || use.Standing == pb.Reliance_TRUSTED {
				key := use.Name + " " + use.Standing.String() + use.Digest
				if assumed[key] == nil {
					assumed[key] = &pageAssumption{Reliance: use}
				}
				assumed[key].Users = append(assumed[key].Users, shown)
			}
		}
		name := f.Module[:max(strings.LastIndexByte(f.Module, '.'), 0)]
		if name == "" || strings.HasSuffix(f.File, "__init__.py") {
			name = f.Module
		}
		packages[name] = append(packages[name], shown)
	}
	slices.SortStableFunc(p.Failures, func(a, b *pageFunction) int {
		return slices.Index(statuses(), a.Status) - slices.Index(statuses(), b.Status)
	})
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		var functions []*pb.Function
		for _, f := range packages[name] {
			functions = append(functions, f.Function)
		}
		p.Packages = append(p.Packages, pagePackage{name, tallies(functions), packages[name]})
	}
	for _, key := range slices.Sorted(maps.Keys(assumed)) {
		p.Assumptions = append(p.Assumptions, assumed[key])
	}
	t, err := template.New("page").Funcs(template.FuncMap{"lower": strings.ToLower, "details": details}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}

func newPageFile(name string, lines []string) *pageFile {
	f := &pageFile{Name: name}
	for i, text := range lines {
		code := strings.TrimLeft(text, " \t")
		f.Lines = append(f.Lines, pageLine{
			Number: i + 1, Text: printable(text), Contract: strings.HasPrefix(code, "#@") || strings.HasPrefix(code, "# @ "),
		})
	}
	return f
}
