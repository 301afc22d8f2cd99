package syntax

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

var (
	mutants = flag.Int("mutants", 10000, "how many mutated programs to compare with CPython")
	seed    = flag.Uint64("seed", 1, "the seed of the mutations")
)

const oldest, newest = 11, 14

func standardLibrary(t testing.TB, minor int) []string {
	t.Helper()
	files := strings.Split(python(t, minor, `
import pathlib, os
for p in sorted(pathlib.Path(os.__file__).parent.rglob("*.py")):
    if "site-packages" not in p.parts: print(p)`), "\n")
	if len(files) < 400 {
		t.Fatalf("found only %d files in the standard library", len(files))
	}
	return files
}

// disagreement says how Parse differs from CPython 3.minor on src, or is "".
func disagreement(ask oracle, minor int, mode string, src []byte) string {
	want := ask(mode, src)
	m, err := Parse(src)
	if err == nil {
		err = m.CheckVersion(minor)
	}
	switch rejected := strings.HasPrefix(want, "error: "); {
	case err != nil && rejected:
		return ""
	case err != nil:
		return "only we reject it: " + err.Error()
	case rejected:
		return "only CPython rejects it: " + want
	}
	if got := dump(m, true); got != want {
		return "the trees differ:" + firstDifference(got, want)
	}
	return ""
}

func TestStandardLibrary(t *testing.T) {
	for _, minor := range []int{oldest, newest} {
		t.Run(fmt.Sprint("3.", minor), func(t *testing.T) {
			t.Parallel()
			ask := startOracle(t, minor)
			for _, path := range standardLibrary(t, minor) {
				src, err := os.ReadFile(path)
				must(t, err)
				// A full installation's test suite holds files that are meant not to compile.
				mode := "ast"
				if strings.Contains(path, "/test") {
					mode = "compile"
				}
				if d := disagreement(ask, minor, mode, src); d != "" {
					t.Errorf("%s: %s", path, d)
				}
			}
		})
	}
}

func TestGrammar(t *testing.T) {
	for minor := oldest; minor <= newest; minor++ {
		ask := startOracle(t, minor)
		for _, c := range readChunks(t, "valid.txt") {
			if d := disagreement(ask, minor, "compile", []byte(c.text)); d != "" {
				t.Errorf("%s: 3.%d: %s", c.place, minor, d)
			}
		}
	}
}

func TestSourceBytes(t *testing.T) {
	ask := startOracle(t, newest)
	for _, src := range []string{
		"", "\n", "#", "x", " ", "x\n  ", "x\n  #", "if x:\n  y\n ", "\\\n", "\\\nx", "x\\\n", "x\\", "x \\\n\n", "x = \\ \n1",
		"\ufeffx = 1", "\ufeff\ufeffx", "x\ufeff", "\ufeff# coding: utf-8\n", "\ufeff# coding: latin-1\n", "\ufeff# coding: utf8\n",
		"x = '''a\r\nb\rc\n'''\r\ny\rz\r", "x = 1 # a\ry = 2", "x = 'a\\\r\nb'", "x\x00", "#\x00", "x = '\xff'", "x = '\xed\xa0\x80'",
		"if x:\n\ty\n        z\n", "if x:\n\ty\n\tz\n", "if x:\n  \ty\n  \tz\n", "if x:\n \ty\n\t z\n", "if x:\n    if y:\n\tz\n",
		"\fx\n", "if x:\n  \f y\n z\n", "x\f=\f1", "x\v", "x\u00a0= 1", "x = 1 # a\fb\u2028c\x85\n", "x\x1a",
		"if x:\n  \\\n y\n  z\n", "if x:\n\\\n  y\n  z\n", "if x:\n  y\n  \\\n\n  z\n", "if x:\n  y\n\\\n  # c\nz\n", "  \\\nx\n",
		"# coding: latin-1\nx = '\xe9\x85'; \xe9 = 1", "#!python\n# -*- coding: Latin_1-unix -*-\n'\xe9'", "\n#coding=cp1252\n'\x80'",
		"x\n# coding: latin-1\n'\xe9'", "\n\n# coding: latin-1\n'\xe9'", "x # coding: latin-1\n'é'", "# coding: ascii\n'é'",
		"# coding: nonsense\n", "# coding : latin-1\n'é'", "# coding: \t, encoding=latin-1\n'é'", "#\r# coding: latin-1\r'é'",
		"# coding: utf-8\n# coding: latin-1\n'é'", "# coding: UTF8\n'é'", "# coding: utf-8-sig\n'é'",
		"ﬁ = ª.ℌ(ｋ=µ)", "ｉｆ = 1", "Ｎｏｎｅ", "import ａ.ｂ as ｃ", "x² = 1", "é = 'é'; e\u0301 = é", "·x", "x·", "1é", "ｍatch x:\n case 1: pass",
		"x = " + strings.Repeat("9", 4300), "x = " + strings.Repeat("9", 4301), "x = 0x" + strings.Repeat("f", 5000), strings.Repeat("0", 5000),
		strings.Repeat("[", 200) + strings.Repeat("]", 200), strings.Repeat("[", 201) + strings.Repeat("]", 201),
	} {
		if d := disagreement(ask, newest, "compile", []byte(src)); d != "" {
			t.Errorf("%.80q: %s", src, d)
		}
	}
}

func TestEncodings(t *testing.T) {
	ask := startOracle(t, newest)
	for name := range strings.FieldsSeq(`ascii us-ascii latin latin1 l1 latin2 latin9 iso-8859-2 iso8859_3 iso-8859-4 iso-8859-5
		iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-9 iso-8859-10 iso-8859-13 iso-8859-14 iso-8859-15 iso-8859-16 cp1250 windows-1251
		cp1252 cp1253 cp1254 cp1256 cp1257 cp1258 cp437 cp850 cp852 cp866 koi8-r mac-roman macroman utf u8`) {
		for b := 0x7f; b <= 0xff; b++ {
			src := fmt.Appendf(nil, "# coding: %s\n'%s'", name, []byte{byte(b)})
			if d := disagreement(ask, newest, "ast", src); d != "" {
				t.Errorf("%q: %s", src, d)
			}
		}
	}
}

// Python 3.12 has Unicode 15.0. Newer characters in names are refused.
func TestIdentifierCharacters(t *testing.T) {
	want := python(t, 12, `print("".join("012"[chr(c).isidentifier() + ("a" + chr(c)).isidentifier()] for c in range(0x110000)))`)
	for r := range unicode.MaxRune + 1 {
		if isIdentifierRune(r, true) != (want[r] == '2') || isIdentifierRune(r, false) != (want[r] != '0') {
			t.Errorf("%U is in class %c", r, want[r])
		}
	}
}

func TestCharacterNames(t *testing.T) {
	src := python(t, 12, `
import unicodedata
for c in range(0x110000):
    if name := unicodedata.name(chr(c), ""): print('"\\N{%s}"' % name, end="")`)
	for line := range strings.Lines(nameAliases) {
		if _, alias, ok := strings.Cut(strings.TrimSpace(line), ";"); ok && line[0] != '#' {
			src += `"\N{` + alias + `}"`
		}
	}
	if d := disagreement(startOracle(t, newest), newest, "ast", []byte(src)); d != "" {
		t.Error(d)
	}
}

// TestMutants damages the valid and invalid examples, and asks CPython about each result.
func TestMutants(t *testing.T) {
	t.Parallel()
	token := regexp.MustCompile(`\w+|\n *|[-+*/<>=!:]=|\*\*|\S| `)
	var programs [][]string
	var words []string
	for _, c := range slices.Concat(readChunks(t, "valid.txt"), readChunks(t, "invalid.txt")) {
		tokens := token.FindAllString(expectation.ReplaceAllString(c.text, ""), -1)
		programs, words = append(programs, tokens), append(words, tokens...)
	}
	ask, askOldest, rng := startOracle(t, newest), startOracle(t, oldest), rand.New(rand.NewPCG(*seed, 0))
	failures := 0
	for i := 0; i < *mutants && failures < 40; i++ {
		tokens := slices.Clone(programs[rng.IntN(len(programs))])
		for range 1 + rng.IntN(2) {
			at, source := rng.IntN(len(tokens)), rng.IntN(len(words))
			switch rng.IntN(5) {
			case 0:
				tokens[at] = ""
			case 1:
				tokens[at] = words[source]
			case 2:
				tokens[at] += " " + words[source] + " "
			case 3:
				tokens[at] = tokens[rng.IntN(len(tokens))]
			default:
				tokens[at] += strings.Join(words[source:min(source+4, len(words))], "")
			}
		}
		src := []byte(strings.Join(tokens, ""))
		d := disagreement(ask, newest, "compile", src)
		if old := disagreement(askOldest, oldest, "ast", src); strings.HasPrefix(old, "the trees differ") {
			d = "3.11: " + old
		}
		if d != "" && !knownDifference.MatchString(d) {
			failures++
			t.Errorf("%q: %s", src, d)
		}
	}
}

// knownDifference matches code on which the supported versions disagree. We accept
// := or yield in an annotation, and a lone surrogate in a docstring. We refuse
// what two versions read in two ways.
var knownDifference = regexp.MustCompile(`only CPython .*(cannot be used within an annotation|surrogates not allowed)|versions of Python disagree`)

// BenchmarkStandardLibrary reports how many times faster Parse is than ast.parse.
func BenchmarkStandardLibrary(b *testing.B) {
	var sources [][]byte
	size := 0
	files := standardLibrary(b, newest)
	for _, path := range files {
		src, err := os.ReadFile(path)
		must(b, err)
		sources, size = append(sources, src), size+len(src)
	}
	var theirs float64
	_, err := fmt.Sscan(python(b, newest, `
import ast, sys, time
sources = [open(p, "rb").read() for p in sys.argv[1:]]
start = time.perf_counter()
for s in sources: ast.parse(s)
print(time.perf_counter() - start)`, files...), &theirs)
	must(b, err)
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, src := range sources {
			_, err := Parse(src)
			must(b, err)
		}
	}
	b.ReportMetric(theirs/(b.Elapsed().Seconds()/float64(b.N)), "x-ast.parse")
}
