package cli

import (
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	"github.com/veripy/rules_veripy/tools/internal/report"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// outputFlags say how a report is shown.
type outputFlags struct {
	json, quiet, explain  bool
	sarif, html, markdown string
}

func addOutputFlags(flags *flagSet) *outputFlags {
	o := &outputFlags{}
	flags.BoolVar(&o.json, "json", false, "print the report as JSON")
	flags.BoolVar(&o.quiet, "quiet", false, "do not list the functions that pass")
	flags.abbreviate("quiet", "q")
	flags.StringVar(&o.sarif, "sarif", "", "also write the diagnostics to this `file` as SARIF")
	flags.StringVar(&o.html, "html", "", "also write a self-contained page to this `file`")
	flags.StringVar(&o.markdown, "markdown", "", "also write a summary to this `file`")
	return o
}

// explainInTest is how a Bazel test is given --explain.
const explainInTest = "`bazel test --test_arg=--explain`"

func (o *outputFlags) addExplainFlag(flags *flagSet) {
	flags.BoolVar(&o.explain, "explain", false, "also print each verdict's hypotheses, and the goals that Lean leaves open as theorems")
}

// detailed reports whether an output shows digests, which take time to compute.
func (o *outputFlags) detailed() bool { return o.json || o.html != "" }

// emit shows r, and returns errFailed unless r passes.
func (o *outputFlags) emit(env *Env, r *pb.Report, lines report.Lines) error {
	if err := o.show(env, r, lines); err != nil {
		return err
	}
	return outcome(r)
}

// outcome returns errFailed unless r passes.
func outcome(r *pb.Report) error {
	if !report.Passed(r) {
		return errFailed
	}
	return nil
}

// show prints r, and writes the files that were asked for.
func (o *outputFlags) show(env *Env, r *pb.Report, lines report.Lines) error {
	err := writeFiles(
		output{o.sarif, func() ([]byte, error) { return report.SARIF(r) }},
		output{o.html, func() ([]byte, error) { return report.HTML(r, lines) }},
		output{o.markdown, func() ([]byte, error) { return report.Markdown(r, lines), nil }},
	)
	if err != nil {
		return err
	}
	if !o.json {
		return env.printf("%s", report.Printer{Lines: lines, Color: colorful(env.Stdout), Quiet: o.quiet, Explain: o.explain}.Text(r))
	}
	data, err := report.JSON(r)
	if err != nil {
		return err
	}
	return env.printf("%s", data)
}

// An output is a file to write, unless its path is empty.
type output struct {
	path    string
	content func() ([]byte, error)
}

func writeFiles(outputs ...output) error {
	for _, o := range outputs {
		if o.path == "" {
			continue
		}
		data, err := o.content()
		if err == nil {
			err = report.WriteFile(o.path, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func colorful(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }

// requireVerdicts adds an error to r if it has no verdict, or none on a function that was named.
func requireVerdicts(r *pb.Report, s pipeline.Selection) {
	for _, name := range s.Functions {
		if !slices.ContainsFunc(r.Functions, func(f *pb.Function) bool { return pipeline.Selects(name, f.Module, f.Name) }) {
			r.Errors = append(r.Errors, report.Errorf(nil, "no-such-function", "no function with a contract is named %s", name))
		}
	}
	if len(r.Functions)+len(r.Errors) > 0 {
		return
	}
	d := report.Errorf(nil, "nothing-to-verify", "no function was found")
	if !s.All {
		d.Message = "no function has a contract"
		d.Hint = "write `# @ verified` or `# @ ensures ...` above a def; `veripy check --all` lists the functions that can have one"
	}
	r.Errors = append(r.Errors, d)
}

// A progress shows on standard error how far a long run has come: on a terminal
// as one line that changes, and in a log as a line now and then.
type progress struct {
	mu          sync.Mutex
	done, total int
	current     string
	stop        func() // ends the display, and clears it
}

func startProgress(env *Env) *progress {
	period, format, clear := 10*time.Second, "veripy: %d of %d done; at %.50s\n", ""
	if isTerminal(env.Stderr) {
		period, format, clear = 500*time.Millisecond, "\r\x1b[K[%d/%d] %.50s", "\r\x1b[K"
	}
	p, shown := &progress{}, false
	p.mu.Lock()
	defer p.mu.Unlock()
	var timer *time.Timer
	timer = time.AfterFunc(period, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if timer == nil {
			return
		}
		if timer.Reset(period); p.total > 0 {
			shown = true
			env.warnf(format, p.done, p.total, p.current)
		}
	})
	p.stop = sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		timer.Stop()
		if timer = nil; shown {
			env.warnf("%s", clear)
		}
	})
	return p
}

// update says that work on current has begun, with done of total finished.
func (p *progress) update(done, total int, current string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total, p.current = done, total, current
}
