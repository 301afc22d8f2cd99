package regex_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/veripy/rules_veripy/tools/internal/regex"
	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

type answer struct {
	Found    [][][]int
	Replaced []*string
}

func askPython(t *testing.T, minor int, cases []testCase) []*answer {
	t.Helper()
	input, err := json.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), fmt.Sprintf("python3.%d", minor), "-I", "testdata/oracle.py")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), t.Output()
	output, err := cmd.Output()
	var answers []*answer
	if err := errors.Join(err, json.Unmarshal(output, &answers)); err != nil {
		t.Fatal(err)
	}
	return answers
}

func expand(pieces []regex.Piece, text []rune, all [][]int) string {
	var out []rune
	done := 0
	for _, spans := range all {
		out, done = append(out, text[done:spans[0]]...), spans[1]
		for _, p := range pieces {
			if out = append(out, p.Text...); p.Group >= 0 && spans[2*p.Group] >= 0 {
				out = append(out, text[spans[2*p.Group]:spans[2*p.Group+1]]...)
			}
		}
	}
	return string(append(out, text[done:]...))
}

// compare returns how many of the patterns that CPython accepts are refused.
func compare(t *testing.T, minor int, cases []testCase) (refused int) {
	t.Helper()
	for i, want := range askPython(t, minor, cases) {
		c := cases[i]
		p, err := c.compile(minor)
		if err != nil || want == nil {
			if err == nil {
				t.Errorf("%q is accepted, but CPython rejects it", c.Source)
			} else if want != nil {
				refused++
			}
			continue
		}
		pieces, badTemplate := p.Template([]rune(c.Template))
		for j, subject := range c.Subjects {
			text := []rune(subject)
			all, err := p.FindAll(text, 0)
			var got [][]int
			for _, mode := range []regex.Mode{regex.Search, regex.Match, regex.FullMatch} {
				spans, gaveUp := p.Find(mode, text)
				got, err = append(got, spans), errors.Join(err, gaveUp)
			}
			if err != nil {
				continue
			}
			if got = append(got, all...); !slices.EqualFunc(want.Found[j], got, slices.Equal) {
				t.Errorf("%q with flags %d on %.40q (-CPython +ours):\n%s", c.Source, c.Flags, subject, cmp.Diff(want.Found[j], got))
				break
			}
			if badTemplate == nil && (want.Replaced[j] == nil || *want.Replaced[j] != expand(pieces, text, all)) {
				t.Errorf("%q replaced by %q in %.40q is not %.40q", c.Source, c.Template, subject, expand(pieces, text, all))
			}
		}
	}
	return refused
}

func TestAgreesWithCPython(t *testing.T) {
	for minor := ucd.Oldest; minor <= ucd.Newest; minor++ {
		t.Run(fmt.Sprint("3.", minor), func(t *testing.T) {
			t.Parallel()
			if refused := compare(t, minor, randomCases(uint64(minor))); refused > *patterns/10 {
				t.Errorf("%d of %d patterns are refused", refused, *patterns)
			}
		})
	}
}

func TestIgnoreCaseOnEveryLetter(t *testing.T) {
	var letters []rune
	for _, m := range []ucd.Mapping{ucd.Lower, ucd.Upper} {
		letters = slices.AppendSeq(letters, maps.Keys(ucd.For(ucd.Newest).Changes(m)))
	}
	slices.Sort(letters)
	sources := []string{`[\w]`, `[a\W]`, "[^a-z]", "ß", "ſ", "İ", "ı", "σ", "µ", "ǅ", "\u0345", "\u1e9e", "\u0390"}
	for lo := 0; lo < 0x2200; lo += 0xA7 {
		sources = append(sources, fmt.Sprintf(`[\u%04x-\u%04x]`, lo, lo+0xA7))
	}
	var cases []testCase
	for _, source := range sources {
		cases = append(cases, testCase{Source: source, Flags: regex.IgnoreCase, Subjects: []string{string(letters)}})
	}
	for minor := ucd.Oldest; minor <= ucd.Newest; minor++ {
		if refused := compare(t, minor, cases); refused > 0 {
			t.Errorf("3.%d: %d patterns are refused", minor, refused)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		`(a)\1`:                                 "back reference",
		`(?P<x>a)(?P=x)`:                        "not modelled",
		`(?>a)`:                                 "not modelled",
		`a*+`:                                   "possessive",
		`(?=(a))`:                               "look-ahead",
		`a{65537}`:                              "repeat count",
		`(?i)[\U00010400x]`:                     "past U+FFFF",
		strings.Repeat("a", regex.MaxLength+1):  "longer than",
		strings.Repeat("(?:", 1000):             "nested",
		strings.Repeat("()", regex.MaxGroups+1): "groups",
	} {
		if _, err := regex.Compile([]rune(source), 0, ucd.Newest); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", source, err, want)
		}
	}
}

func TestGivesUpOnCatastrophicBacktracking(t *testing.T) {
	p, err := regex.Compile([]rune(`(a*)*b`), 0, ucd.Newest)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Find(regex.Search, []rune(strings.Repeat("a", 100))); !errors.Is(err, regex.ErrTooCostly) {
		t.Errorf("got %v", err)
	}
}
