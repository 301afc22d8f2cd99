package replay

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for child.py
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

//go:embed child.py
var child string

// defaultLimit is the processor time that a call, or one of its clauses, may take.
const defaultLimit = 2 * time.Second

// Interpreter is a CPython executable and how to run it.
type Interpreter struct {
	Path   string
	Python ir.Python // gives the digit limit
	// SameVersion makes it an error if the executable is not the version that Python names.
	SameVersion bool
	Limit       time.Duration // of processor time for each call; 0 for the default
}

type wireRequest struct {
	Subject *wireSubject `json:"subject,omitempty"` // absent if it is that of the request before
	Call    string       `json:"call"`
	Values  []string     `json:"values,omitempty"`
	Judge   bool         `json:"judge"`
	Sure    bool         `json:"sure"`
}

// stream yields the result of each request until yield returns false. A call
// that kills the process is unjudged, and the rest go to a new one.
func (py Interpreter) stream(ctx context.Context, requests []Request, yield func(*Result) bool) error {
	for len(requests) > 0 {
		stopped := false
		done, err := py.process(ctx, requests, func(r *Result) bool {
			stopped = !yield(r)
			return !stopped
		})
		if err != nil || stopped || done == len(requests) {
			return err
		}
		if !yield(&Result{Call: requests[done].Call, State: Unjudged, Reason: "ran out of time or memory"}) {
			return nil
		}
		requests = requests[done+1:]
	}
	return nil
}

// process runs one child, and returns how many requests it answered.
func (py Interpreter) process(ctx context.Context, requests []Request, yield func(*Result) bool) (done int, err error) {
	var input, stderr bytes.Buffer
	encoder := json.NewEncoder(&input)
	for i, r := range requests {
		w := wireRequest{Call: r.Call, Values: r.Values, Judge: r.Judge, Sure: r.sure}
		if i == 0 || requests[i-1].Subject != r.Subject {
			w.Subject = &r.Subject.wire
		}
		if err := encoder.Encode(w); err != nil {
			return 0, err
		}
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	// -I would also ignore the hash seed.
	cmd := exec.CommandContext(running, py.Path, "-S", "-s", "-B", "-P", "-W", "ignore", "-X", "utf8",
		"-X", "int_max_str_digits="+strconv.Itoa(py.Python.DigitLimit),
		"-c", child, fmt.Sprint(cmp.Or(py.Limit, defaultLimit).Seconds()))
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PYTHON") }), "PYTHONHASHSEED=0")
	cmd.Stdin, cmd.Stderr = &input, &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, fmt.Errorf("starting Python: %w", err)
	}
	decoder := json.NewDecoder(stdout)
	var minor int
	started := decoder.Decode(&minor) == nil
	if started && py.SameVersion && minor != py.Python.Minor {
		err = fmt.Errorf("%s is Python 3.%d, but the model is of 3.%d", py.Path, minor, py.Python.Minor)
	}
	for more := started && err == nil; more && done < len(requests); done++ {
		var answer struct {
			Result
			Fault *wireFault
		}
		if decoder.Decode(&answer) != nil {
			break
		}
		if answer.Fault != nil {
			answer.Result.Fault = requests[done].Subject.fault(answer.Fault)
		}
		more = yield(&answer.Result)
	}
	stop()
	status := cmd.Wait()
	// A signal is one of the limits; an exit status is a failure of the interpreter.
	if !started || cmd.ProcessState.ExitCode() > 0 {
		err = fmt.Errorf("%s failed as Python 3.11 or later (%v): %s", py.Path, status, Abridge(lastLine(stderr.String())))
	}
	return done, cmp.Or(ctx.Err(), err)
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}
