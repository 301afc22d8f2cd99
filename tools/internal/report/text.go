package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	pb "github.com/veripy/rules_veripy/tools/proto"
)

// Lines returns the lines of a source file, or nil if they are not known.
type Lines func(file string) []string

// Printer writes reports as a compiler would.
type Printer struct {
	Lines Lines // may be nil
	Color bool
	Quiet bool // leave out the functions that pass with nothing to say
	// Explain adds the contract, the hypotheses, the inferred clauses, and the
	// proposition or else the goals that Lean left open.
	Explain bool
}

// ANSI styles.
const (
	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	blue   = "1;34"
)

func (p Printer) paint(style, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// Text returns all of r, ending in a summary.
func (p Printer) Text(r *pb.Report) string {
	var b strings.Builder
	for _, f := range r.Functions {
		if !p.Quiet || !Passes(f) || len(f.Diagnostics) > 0 {
			b.WriteString(p.Function(f))
		}
	}
	for _, d := range r.Errors {
		p.diagnostic(&b, d)
	}
	if p.Explain {
		p.openGoals(&b, r)
	}
	style := red
	if Passed(r) {
		style = green
	}
	b.WriteString(p.paint(style, Summary(r)) + "\n")
	return b.String()
}

// Function returns one verdict with its explanation.
func (p Printer) Function(f *pb.Function) string {
	style := yellow
	if Passes(f) {
		style = green
	} else if f.Counterexample != nil {
		style = red
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s%s\n", p.paint(style, fmt.Sprintf("%-12s", statusName(f.Status))), printable(Name(f)), remarks(f))
	head := b.Len()
	for i, d := range f.Diagnostics {
		if i == 1 {
			p.counterexample(&b, f.Counterexample)
		}
		p.diagnostic(&b, d)
	}
	if len(f.Diagnostics) < 2 {
		p.counterexample(&b, f.Counterexample)
	}
	if p.Explain {
		p.explain(&b, f)
	}
	if b.Len() > head {
		b.WriteByte('\n')
	}
	return b.String()
}

func (p Printer) explain(b *strings.Builder, f *pb.Function) {
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(b, "  %s\n", p.paint(blue, title+":"))
		}
		for _, line := range lines {
			fmt.Fprintf(b, "    %s\n", printable(line))
		}
	}
	section("Contract", f.Contract)
	section("Hypotheses", f.Hypotheses)
	var uses []string
	for _, use := range f.ReliesOn {
		uses = append(uses, use.Name+" ("+strings.ToLower(use.Standing.String())+")")
	}
	section("Relies on", uses)
	loops := map[int32][]string{}
	for _, found := range f.Inferred {
		loops[found.Line] = append(loops[found.Line], "# @ "+found.Clause)
	}
	for _, line := range slices.Sorted(maps.Keys(loops)) {
		section(fmt.Sprintf("Inferred for the loop at line %d", line), loops[line])
	}
	if f.Proposition != "" && len(f.Theorems) == 0 {
		section("Proposition", strings.Split(strings.TrimRight(f.Proposition, "\n"), "\n"))
	}
}

// remarks says that a change was accepted, or how each of several back ends fared.
func remarks(f *pb.Function) string {
	if f.Accepted {
		return " (accepted)"
	}
	if len(f.Proofs) < 2 {
		return ""
	}
	parts := make([]string, len(f.Proofs))
	for i, a := range f.Proofs {
		if parts[i] = a.Backend + ": open"; a.Discharged {
			parts[i] = a.Backend + ": proved"
		}
	}
	return printable(" (" + strings.Join(parts, ", ") + ")")
}

func (p Printer) counterexample(b *strings.Builder, c *pb.Counterexample) {
	p.remark(b, "call", c.GetCall())
	if c.GetOldOutcome() != "" {
		p.remark(b, "old", c.OldOutcome)
		p.remark(b, "new", c.Outcome)
	} else {
		p.remark(b, "CPython", c.GetOutcome())
	}
}

func (p Printer) remark(b *strings.Builder, label, text string) {
	if text != "" {
		fmt.Fprintf(b, "  %s %s\n", p.paint(blue, label+":"), strings.ReplaceAll(printable(text), "\n", "\n    "))
	}
}

// Place returns where d is, as in "tax.py:12:4", or "" if it has no file.
func Place(d *pb.Diagnostic) string {
	if d.File == "" || d.Line == 0 {
		return d.File
	}
	return fmt.Sprintf("%s:%d:%d", d.File, d.Line, max(d.Column, 1))
}

func level(d *pb.Diagnostic) string {
	return strings.ToLower(pb.Diagnostic_Severity_name[int32(d.Severity)])
}

func (p Printer) diagnostic(b *strings.Builder, d *pb.Diagnostic) {
	style := map[pb.Diagnostic_Severity]string{pb.Diagnostic_ERROR: red, pb.Diagnostic_WARNING: yellow}[d.Severity]
	if place := Place(d); place != "" {
		b.WriteString(p.paint(bold, printable(place)+":") + " ")
	}
	b.WriteString(p.paint(cmp.Or(style, blue), level(d)+":") + " " + strings.ReplaceAll(printable(d.Message), "\n", "\n    "))
	if d.Code != "" {
		b.WriteString(" [" + printable(d.Code) + "]")
	}
	b.WriteByte('\n')
	p.excerpt(b, d)
	for _, note := range d.Notes {
		if note.File == "" {
			p.remark(b, "note", note.Message)
		} else {
			p.diagnostic(b, note)
		}
	}
	p.remark(b, "help", d.Hint)
}

// maxExcerpt is the most characters of a source line that are shown.
const maxExcerpt = 160

// excerpt shows the first line of d's span, underlined.
func (p Printer) excerpt(b *strings.Builder, d *pb.Diagnostic) {
	if p.Lines == nil || d.Line < 1 {
		return
	}
	lines := p.Lines(d.File)
	if int(d.Line) > len(lines) {
		return
	}
	line := []rune(lines[d.Line-1])
	from := min(max(int(d.Column)-1, 0), len(line))
	to := len(line)
	if d.EndLine <= d.Line {
		to = min(max(int(d.EndColumn)-1, from), to)
	}
	start := max(0, min(from-maxExcerpt/2, len(line)-maxExcerpt))
	end := min(len(line), start+maxExcerpt)
	show := func(from, to int) string { return printable(string(line[from:min(to, end)])) }
	number := fmt.Sprintf("%5d", d.Line)
	fmt.Fprintf(b, "%s %s\n", p.paint(blue, number+" |"), show(start, end))
	fmt.Fprintf(b, "%s %s%s\n", p.paint(blue, strings.Repeat(" ", len(number))+" |"),
		strings.Repeat(" ", columns(show(start, from))), p.paint(green, "^"+strings.Repeat("~", max(columns(show(from, to))-1, 0))))
}

// isPlain reports whether text is all printable ASCII and line breaks, as most is.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c > '~' || c < ' ' && c != '\n' {
			return false
		}
	}
	return true
}

// columns returns the width of text on a terminal.
func columns(text string) (n int) {
	if isPlain(text) {
		return len(text)
	}
	for _, c := range text {
		switch kind := width.LookupRune(c).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		case !unicode.In(c, unicode.Mn, unicode.Me):
			n++
		}
	}
	return n
}

// printable escapes the characters that would control a terminal or reorder
// what it shows. Line breaks are kept, and a tab becomes four spaces.
func printable(text string) string {
	if isPlain(text) {
		return text
	}
	var b strings.Builder
	for _, c := range text {
		switch {
		case c == '\t':
			b.WriteString("    ")
		case c != '\n' && (unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c)):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

// maxBlockers is the length of the ranking.
const maxBlockers = 15

// Blockers ranks the reasons for refusal by how many functions each blocks.
func Blockers(r *pb.Report) string {
	counts, first := map[string]int{}, map[string]*pb.Diagnostic{}
	for _, f := range r.Functions {
		seen := map[string]bool{}
		for _, d := range f.Diagnostics {
			if f.Status == pb.Status_UNSUPPORTED && d.Severity == pb.Diagnostic_ERROR && !seen[d.Code] {
				seen[d.Code] = true
				counts[d.Code]++
				first[d.Code] = cmp.Or(first[d.Code], d)
			}
		}
	}
	if len(counts) == 0 {
		return ""
	}
	codes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var b strings.Builder
	b.WriteString("\nWhat blocks admission, by number of functions:\n")
	for _, code := range codes[:min(len(codes), maxBlockers)] {
		fmt.Fprintf(&b, "%7d  %-28s first at %s\n", counts[code], code, Place(first[code]))
	}
	if rest := len(codes) - maxBlockers; rest > 0 {
		fmt.Fprintf(&b, "         and %s\n", Plural(rest, "rarer reason"))
	}
	return printable(b.String())
}
