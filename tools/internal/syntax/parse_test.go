package syntax

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A chunk is one program of a testdata file, where lines of "---" part them.
// A line that ends in `### text` expects a report there that holds the text.
type chunk struct {
	place, text string
}

var expectation = regexp.MustCompile(` *### (.*)`)

func readChunks(t testing.TB, name string) (chunks []chunk) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	line := 1
	for text := range strings.SplitSeq(string(data), "---\n") {
		chunks = append(chunks, chunk{fmt.Sprintf("%s:%d", name, line), text})
		line += strings.Count(text, "\n") + 1
	}
	return chunks
}

// source returns the program without its expectations.
func (c chunk) source() []byte { return []byte(expectation.ReplaceAllString(c.text, "")) }

// expect checks that there is a report on exactly the lines that expect one.
func (c chunk) expect(t *testing.T, reports map[int]string) {
	t.Helper()
	for i, line := range strings.Split(c.text, "\n") {
		got, want := reports[i+1], expectation.FindStringSubmatch(line)
		if (want == nil) != (got == "") || want != nil && !strings.Contains(got, want[1]) {
			t.Errorf("%s: line %d, %q: got %q", c.place, i+1, line, got)
		}
	}
}

func TestInvalid(t *testing.T) {
	ask := startOracle(t, newest)
	for _, c := range readChunks(t, "invalid.txt") {
		var e *Error
		if _, err := Parse(c.source()); !errors.As(err, &e) {
			t.Errorf("%s: accepted", c.place)
			continue
		}
		c.expect(t, map[int]string{e.Pos.Line: e.Error()})
		if !strings.HasPrefix(ask("compile", c.source()), "error: ") {
			t.Errorf("%s: CPython accepts it", c.place)
		}
	}
}

// contractReports says, for each line, what became of the contract on it.
func contractReports(m *Module) map[int]string {
	reports := map[int]string{}
	note := func(owner string, clauses []*Clause, errs []*Error) {
		for _, c := range clauses {
			reports[c.From.Line] += owner + ": " + Unparse(c)
		}
		for _, e := range errs {
			reports[e.Pos.Line] += fmt.Sprintf("%s: %s: %s", owner, e.Code, e.Msg)
		}
	}
	note("module", nil, m.ContractErrors)
	for _, s := range m.ContractImports {
		reports[s.Pos().Line] += "module: " + Unparse(s)
	}
	Walk(m, func(n Node) {
		switch n := n.(type) {
		case *FunctionDef:
			note(n.Name, n.Clauses, n.ContractErrors)
		case *ClassDef:
			note(n.Name, n.Clauses, nil)
		case *For:
			note("for "+Unparse(n.Target), n.Clauses, nil)
		case *While:
			note("while "+Unparse(n.Test), n.Clauses, nil)
		}
		var proofs []*Clause
		Children(n, func(child Node) {
			if p, ok := child.(*Proof); ok {
				proofs = append(proofs, p.Clause)
			} else if proofs != nil {
				note("before "+strings.Fields(Unparse(child))[0], proofs, nil)
				proofs = nil
			}
		})
	})
	return reports
}

func TestContracts(t *testing.T) {
	for _, c := range readChunks(t, "contracts.txt") {
		src := string(c.source())
		for _, variant := range []string{
			src,
			strings.ReplaceAll(src, "#@", "# @"),
			"\ufeff" + strings.ReplaceAll(src, "\n", "\r\n"),
			regexp.MustCompile(`(?m)^(    )+`).ReplaceAllStringFunc(src, func(s string) string { return strings.Repeat("\t", len(s)/4) }),
			strings.TrimSuffix(src, "\n"),
		} {
			m, err := Parse([]byte(variant))
			if err != nil {
				t.Fatalf("%s: %v", c.place, err)
			}
			c.expect(t, contractReports(m))
			if got := HasContracts([]byte(variant)); got != expectation.MatchString(c.text) {
				t.Errorf("%s: HasContracts = %v", c.place, got)
			}
		}
	}
}

func clauseOf(t *testing.T, lines string) (*Module, *Clause) {
	t.Helper()
	m, err := Parse([]byte("#@ ensures " + lines + "\ndef f(): pass"))
	must(t, err)
	if len(m.Clauses) != 1 {
		t.Fatalf("%s: %v", lines, contractReports(m))
	}
	return m, m.Clauses[0]
}

func TestContractPrecedence(t *testing.T) {
	for _, c := range [][2]string{
		{"a ==> b ==> c", "a ==> (b ==> c)"},
		{"a or b ==> c and d", "(a or b) ==> (c and d)"},
		{"not a ==> b", "(not a) ==> b"},
		{"a ==> b <==> c ==> d", "(a ==> b) <==> (c ==> d)"},
		{"a if b else c ==> d if e else f", "(a if b else c) ==> (d if e else f)"},
		{"a<==>b==>c<=d", "a <==> (b ==> (c <= d))"},
		{"a ==> forall x in d :: b <==> c", "a ==> (forall x in d :: (b <==> c))"},
		{"a and not exists x in d :: b or c ==> e", "a and (not (exists x in d :: ((b or c) ==> e)))"},
		{"a == forall x in d :: b == c", "a == (forall x in d :: (b == c))"},
		{"forall x in d[::2], y in e[a::b]::x in y", "forall x in (d[::2]), y in (e[a::b]) :: (x in y)"},
		{"forall (i, x) in d :: exists y in x :: p", "forall i, x in d :: (exists y in x :: p)"},
		{"f(forall x in d :: p, q)", "f((forall x in d :: p), q)"},
		{"all(a ==> b for x in d)", "all((a ==> b) for x in d)"},
		{"exists(a) in b and forall x in d :: exists", "((exists)(a) in b) and (forall x in d :: (exists))"},
	} {
		plain, _ := clauseOf(t, c[0])
		explicit, _ := clauseOf(t, c[1])
		if dump(plain, false) != dump(explicit, false) {
			t.Errorf("%s is not %s", c[0], c[1])
		}
		checkRoundTrip(t, plain)
	}
}

func TestClauseTextAndPositions(t *testing.T) {
	m, c := clauseOf(t, "(  # why\n#@     'é#' == é\n# plain\n#@     and  b\n#@ )  # done")
	if want := "('é#' == é and  b)"; c.Text != want {
		t.Errorf("Text = %q, want %q", c.Text, want)
	}
	var got []string
	Walk(c, func(n Node) { got = append(got, fmt.Sprint(n.Pos(), "-", n.End())) })
	if want := []string{"1:4-5:5", "2:8-4:14", "2:8-2:17", "2:8-2:12", "2:16-2:17", "4:13-4:14"}; !slices.Equal(got, want) {
		t.Errorf("spans = %v, want %v", got, want)
	}
	if got := m.Text(c.Exprs[0].(*BoolOp).Values[0]); got != "'é#' == é" {
		t.Errorf("source = %q", got)
	}
}

func TestParseExpr(t *testing.T) {
	for src, want := range map[string]string{
		" list[int] |\n None ": "list[int] | None", "a, b": "(a, b)", "'\\ud800\\n'": `"\ud800\n"`, "(1).a + -2 ** (-x) ** y": "(1).a + -2 ** (-x) ** y",
		"": "1:1: expected an expression, found the end of the input", "a b": "1:3: expected the end of the expression, found 'b'",
		"a ==> b": "1:5: expected an expression, found '>'", "(yield)": "1:2: 'yield' outside function",
	} {
		e, err := ParseExpr(src)
		got := fmt.Sprint(err)
		if err == nil {
			got = Unparse(e)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", src, got, want)
		}
	}
}

func TestParseTextIgnoresCodingLine(t *testing.T) {
	m, err := ParseText("# coding: latin-1\r\n'é'")
	must(t, err)
	if got := Unparse(m); got != `"é"` {
		t.Errorf("got %s", got)
	}
}

func TestDisplayLines(t *testing.T) {
	for src, want := range map[string][]string{
		"\ufeff(\r\n\xff\rb":       {"(", "\ufffd", "b"},
		"#coding=latin-1\n(\xe9\n": {"#coding=latin-1", "(é"},
	} {
		if got := DisplayLines([]byte(src)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	const n = 100_000
	repeat := strings.Repeat
	for _, src := range []string{
		repeat("(", n), repeat("-", n) + "1", repeat("not ", n) + "1", "1" + repeat("+1", n), "1" + repeat("**1", n),
		"a" + repeat(".a", n), "a" + repeat("()", n), repeat("lambda:", n) + "1", repeat("lambda a=", n), repeat("1 if 1 else ", n) + "1",
		"if a: pass\n" + repeat("elif a: pass\n", n), repeat(`f"{`, n), "[1 " + repeat("for a in b ", n) + "]", "0o" + repeat("77", n),
		"match a:\n case a" + repeat(".a", n) + ": pass", repeat(" ", MaxFileSize+1), repeat("a;", maxTokens),
		"a" + repeat("\u0301", 40),
	} {
		var e *Error
		if _, err := Parse([]byte(src)); !errors.As(err, &e) || e.Code != CodeLimit {
			t.Errorf("%.30q: got %v", src, err)
		}
	}
	for _, clause := range []string{repeat("a ==> ", n), repeat("a <==> ", n), repeat("forall a in ", n), repeat("a + ", n)} {
		m, err := Parse([]byte("#@ requires " + clause + "a"))
		must(t, err)
		if len(m.ContractErrors) != 1 || m.ContractErrors[0].Code != CodeLimit {
			t.Errorf("%.30q: got %v", clause, m.ContractErrors)
		}
	}
}

// checkRoundTrip checks that Unparse loses nothing, and that Walk misses nothing.
func checkRoundTrip(t *testing.T, m *Module) {
	t.Helper()
	text := Unparse(m)
	again, err := ParseText(text)
	if err != nil {
		t.Fatalf("%q became %q: %v", m.Source, text, err)
	}
	want := dump(m, false)
	if got := dump(again, false); got != want {
		t.Fatalf("%q became %q:%s", m.Source, text, firstDifference(got, want))
	}
	names := 0
	Walk(m, func(n Node) {
		if _, ok := n.(*Name); ok {
			names++
		}
		if n.End().Before(n.Pos()) {
			t.Fatalf("%q: a %T ends before it starts", m.Source, n)
		}
	})
	if all := strings.Count(want, "(name "); names != all {
		t.Fatalf("%q: Walk saw %d of %d names", m.Source, names, all)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"valid.txt", "invalid.txt", "contracts.txt"} {
		for _, c := range readChunks(f, name) {
			f.Add(c.source())
		}
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		has := HasContracts(src)
		m, err := Parse(src)
		if err != nil {
			var e *Error
			if !errors.As(err, &e) || e.Pos.Line < 1 || e.Pos.Col < 1 {
				t.Fatalf("%q: unplaced error %v", src, err)
			}
			return
		}
		if len(contractReports(m)) > 0 && !has {
			t.Fatalf("%q: HasContracts missed one", src)
		}
		checkRoundTrip(t, m)
	})
}

// FuzzContract puts contract lines anywhere in a program. None may be lost, or fail the parse.
func FuzzContract(f *testing.F) {
	program := strings.SplitAfter(`class A:
    @d
    def f(
        x): # c
        for i in x:
            if a: pass
            elif b:
                match i:
                    case 1:
                        y = [
                        ]
            else:
                try:
                    pass

                finally:
                    def g(): pass
        else:
            while 1:
                pass
z = 1
`, "\n")
	for i, c := range readChunks(f, "contracts.txt") {
		for j, line := range regexp.MustCompile(`#@ (.*)`).FindAllStringSubmatch(string(c.source()), -1) {
			f.Add(line[1], uint8(i+j), uint8(4*j))
		}
	}
	f.Fuzz(func(t *testing.T, clause string, line, indent uint8) {
		first := strings.TrimSpace(strings.SplitN(clause, "\n", 2)[0])
		if strings.ContainsAny(clause, "\x00\r") || strings.ToValidUTF8(clause, "") != clause || first == "" || first[0] == '#' {
			return
		}
		marker, at := strings.Repeat(" ", int(indent%32))+"#@ ", int(line)%len(program)
		src := strings.Join(program[:at], "") + marker + strings.ReplaceAll(clause, "\n", "\n"+marker) + "\n" + strings.Join(program[at:], "")
		m, err := ParseText(src)
		if err != nil || len(contractReports(m)) == 0 {
			t.Fatalf("the contract was lost (%v):\n%s", err, src)
		}
		checkRoundTrip(t, m)
	})
}

func TestEncode(t *testing.T) {
	for text, want := range map[string]string{
		"'é€'":                    "'é€'<nil>",
		"#coding=cp1252\r\n'é€'":  "#coding=cp1252\r\n'\xe9\x80'<nil>",
		"#coding=latin-1\r\n'é€'": "2:3: the encoding latin-1 has no U+20AC",
	} {
		if data, err := Encode(text); fmt.Sprintf("%s%v", data, err) != want {
			t.Errorf("%q: got %q, %v", text, data, err)
		}
	}
}
