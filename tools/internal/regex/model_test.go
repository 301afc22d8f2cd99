package regex_test

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/veripy/rules_veripy/tools/internal/eval"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/regex"
	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// model knows the classes only on the characters of c's subjects.
func model(c testCase, p *regex.Pattern, minor int) *regex.Model {
	return &regex.Model{Pattern: p, InClass: func(k regex.Class, code *ir.Node) *ir.Node {
		class, _ := regex.Compile([]rune([]string{regex.Digit: `\d`, regex.Space: `\s`, regex.Word: `\w`}[k]), 0, minor)
		members := slices.DeleteFunc([]rune(strings.Join(c.Subjects, "")), func(r rune) bool {
			spans, _ := class.Find(regex.Match, []rune{r})
			return spans == nil
		})
		return ir.New(ir.Contains, ir.Bool, ir.NewConst(ir.Str, ir.StrValue(members)), code)
	}}
}

func check(f *ir.Func, minor int, subject string, more ...ir.Value) eval.Judgement {
	args := append([]ir.Value{ir.StrValue([]rune(subject))}, more...)
	return eval.Check(f, eval.Input{Args: args}, eval.Options{Python: ir.Python{Minor: minor}})
}

// Provers take these contracts on trust, so each must hold of the matcher.
func TestContractsHold(t *testing.T) {
	held, unknown := 0, 0
	for i, c := range randomCases(0) {
		minor := ucd.Oldest + i%3 + i%2
		p, err := c.compile(minor)
		if err != nil {
			continue
		}
		m, count := model(c, p, minor), big.NewInt([]int64{0, 0, 0, 1, 2, -1, 0}[i%7])
		for f, more := range map[*ir.Func][]ir.Value{
			m.FindFunc(regex.Search): nil, m.FindFunc(regex.Match): nil, m.FindFunc(regex.FullMatch): nil,
			m.FindAllFunc(): {count}, m.GapsFunc(): {count},
			m.SubFunc(): {ir.StrValue([]rune([]string{"", "-", "x", "ab", "a"}[i%5])), count},
		} {
			if err := f.Check(); err != nil {
				t.Fatal(err)
			}
			for _, subject := range c.Subjects {
				switch j := check(f, minor, subject, more...); j.Status {
				case eval.Holds:
					held++
				case eval.Unknown:
					unknown++
				default:
					t.Fatalf("%s of %q with flags %d on %q %v gives %v, against\n%v", f.Name, c.Source, c.Flags, subject, more, j.Outcome.Value, j.Clause.Expr)
				}
			}
		}
	}
	if unknown*100 > held {
		t.Errorf("%d calls were checked, and %d given up", held, unknown)
	}
}

// For these patterns the contract leaves a prover no doubt whether a text matches.
func TestContractsAreExact(t *testing.T) {
	for _, c := range []struct{ source, yes, no string }{
		{`[a-z][a-z0-9]*(?:-[a-z0-9]+)*`, "a-1-b", "a--b"},
		{`([a-z]+):([0-9]{1,4})`, "ab:80", "ab:12345"},
		{`(?:\d{1,3}\.){3}\d{1,3}`, "1.22.3.4", "1.2.3"},
		{`[+-]?\d+(\.\d*)?`, "-1.", "-.1"},
		{`(?=.*\d)(?!a)\w{3,}`, "bb1", "ab1"},
		{`ab|c$`, "c", "c\n"},
	} {
		p, err := regex.Compile([]rune(c.source), 0, ucd.Newest)
		if err != nil {
			t.Fatal(err)
		}
		f := model(testCase{Subjects: []string{c.yes, c.no}}, p, ucd.Newest).FindFunc(regex.FullMatch)
		for subject, span := range map[string][2]int{c.yes: {-1, -1}, c.no: {0, len(c.no)}} {
			var lie ir.Seq
			for i := range 2 * len(p.Groups) {
				lie = append(lie, big.NewInt(int64(span[i%2])))
			}
			f.Body = ir.New(ir.Return, ir.Never, ir.NewConst(p.Spans(), lie))
			if j := check(f, ucd.Newest, subject); j.Status != eval.EnsuresFails {
				t.Errorf("%q allows the wrong answer for %q", c.source, subject)
			}
		}
	}
}
