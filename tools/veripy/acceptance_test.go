package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// expectations returns, by function, the `# expect: STATUS` note above it.
func expectations(source string) map[string]string {
	note, definition := regexp.MustCompile(`^\s*# expect: (\S+)`), regexp.MustCompile(`^(\s*)(?:async )?(def|class) (\w+)`)
	out, pending, class := map[string]string{}, "", ""
	for line := range strings.Lines(source) {
		if m := note.FindStringSubmatch(line); m != nil {
			pending = strings.ToUpper(m[1])
		} else if m := definition.FindStringSubmatch(line); m != nil {
			if m[1] == "" {
				class = ""
			}
			if m[2] == "class" {
				class = m[3] + "."
			} else if pending != "" {
				out[class+m[3]], pending = pending, ""
			}
		}
	}
	return out
}

// meets checks the verdicts on a file of cases.
func (w *workspace) meets(name string) {
	w.Helper()
	want := expectations(w.read(name))
	got := w.veripy("verify", "--json", name).statuses()
	if len(want) == 0 {
		w.Fatalf("%s expects nothing", name)
	}
	for function, status := range want {
		if got[function] != status && (status != "NOT-PROVED" || got[function] == "PROVED" || got[function] == "") {
			w.Errorf("%s: %s is %q, want %s", name, function, got[function], status)
		}
	}
}

func TestCoreNeedsNoInvariant(t *testing.T) {
	t.Parallel()
	w := copyOf(t, "acceptance")
	w.write("bare.py", regexp.MustCompile(`(?m)^ *# ?@ (invariant|decreases) .*\n`).ReplaceAllString(w.read("core.py"), ""))
	if strings.Contains(w.read("bare.py"), "@ invariant") {
		t.Fatal("an invariant is left")
	}
	w.meets("bare.py")
}

func TestAcceptance(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/acceptance/*.py")) {
		if name := filepath.Base(path); !strings.HasSuffix(name, ".proofs.py") {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				copyOf(t, "acceptance").meets(name)
			})
		}
	}
}

// propositions returns what a report says of each function, apart from where it is.
func (r run) propositions() map[string]string {
	out := map[string]string{}
	for _, f := range r.report().Functions {
		out[f.Name] = f.Status.String() + " " + f.GetDigests().GetModel() + " " + f.GetCounterexample().GetCall()
	}
	return out
}

func TestFormattedCopy(t *testing.T) {
	t.Parallel()
	for _, formatter := range [][]string{{"black", "--quiet", "."}, {"ruff", "format", "--no-cache", "."}} {
		w := copyOf(t, "acceptance")
		encode := func() string {
			args := []string{"encode", "--model=model", "--source-map=map"}
			for _, path := range must(filepath.Glob(w.path("*.py"))) {
				module, _, _ := strings.Cut(filepath.Base(path), ".")
				args = append(args, "--src="+module+"="+path)
			}
			w.veripy(args...).exits(0)
			return w.read("model")
		}
		before := encode()
		w.tool(formatter[0], formatter[1:]...)
		// The same model means the same proofs, of every case.
		if strings.Contains(w.read("core.py"), "#@") || encode() != before {
			t.Errorf("%s left the contracts alone, or changed the model", formatter[0])
		}
		if formatter[0] == "black" {
			w.meets("core.py")
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	source := "# Café\n" + bad + strings.ReplaceAll(good, "good", "größer") +
		"# @ verified\ndef count(n: int) -> int:\n    while n > 0:\n        # @ decreases n\n        n -= 1\n    return n\n"
	want := newWorkspace(t, "m.py", source).veripy("verify", "--json", ".").gives(map[string]string{"bad": "REFUTED", "größer": "PROVED", "count": "PROVED"}).propositions()
	for name, text := range map[string]string{
		"BOM":             "\ufeff" + source,
		"CRLF":            strings.ReplaceAll(source, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(source, "\n", "\r"),
		"tabs":            strings.ReplaceAll(source, "    ", "\t"),
		"trailing spaces": strings.ReplaceAll(source, "\n", "  \n"),
		"no last newline": strings.TrimSuffix(source, "\n"),
		"form feed":       "\f\n" + source,
		"decomposed":      strings.ReplaceAll(source, "ö", "o\u0308"),
		"Latin-1":         "# coding: latin-1\n" + strings.NewReplacer("é", "\xe9", "ö", "\xf6", "ß", "\xdf").Replace(source),
	} {
		w := newWorkspace(t, "My Döcs (2)/m.py", text)
		if diff := cmp.Diff(want, w.veripy("verify", "--json", ".").propositions()); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
		w.veripy("verify", "--function=bad", ".").exits(1, "| # @ ensures result > x")
	}
}
