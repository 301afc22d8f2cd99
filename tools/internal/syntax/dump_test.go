package syntax

import (
	"bufio"
	"fmt"
	"math"
	"math/big"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// An oracle is CPython running testdata/oracle.py.
type oracle func(mode string, src []byte) string

func startOracle(t testing.TB, minor int) oracle {
	t.Helper()
	cmd := exec.Command(fmt.Sprintf("python3.%d", minor), "-I", "testdata/oracle.py")
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		must(t, in.Close())
		must(t, cmd.Wait())
	})
	replies := bufio.NewReader(out)
	return func(mode string, src []byte) string {
		_, err := fmt.Fprintf(in, "%s %x\n", mode, src)
		must(t, err)
		reply, err := replies.ReadString('\n')
		if err != nil {
			t.Fatalf("CPython died on %q: %v", src, err)
		}
		return strings.TrimSuffix(reply, "\n")
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func python(t testing.TB, minor int, script string, args ...string) string {
	t.Helper()
	cmd := exec.Command(fmt.Sprintf("python3.%d", minor), append([]string{"-I", "-c", script}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	must(t, err)
	return strings.TrimSpace(string(out))
}

// dump writes a tree as oracle.py does. Without positions, it also writes the contracts.
func dump(m *Module, positions bool) string {
	d := &dumper{module: m, contracts: !positions, layouts: map[reflect.Type][]dumpField{}}
	d.node(m, positions)
	return d.String()
}

type dumper struct {
	strings.Builder
	module    *Module
	contracts bool
	layouts   map[reflect.Type][]dumpField
}

type dumpField struct {
	name  string
	index int
}

func (d *dumper) layout(t reflect.Type) []dumpField {
	if fields, ok := d.layouts[t]; ok {
		return fields
	}
	var fields []dumpField
	for i := range t.NumField() {
		f := t.Field(i)
		name := strings.ToLower(f.Name)
		switch name {
		case "span", "clause", "namepos", "source", "lines", "text", "contracterrors":
		case "clauses", "contractimports":
			if d.contracts && (name != "clauses" || t.Name() != "Module") {
				fields = append(fields, dumpField{name, i})
			}
		default:
			if f.IsExported() {
				fields = append(fields, dumpField{name, i})
			}
		}
	}
	key := func(f dumpField) string { // flags that stand for another of CPython's classes come last
		flag := f.name == "isstar" || f.name == "stars" || f.name == "isasync" && t.Name() != "Comprehension"
		return when(flag, "~") + f.name
	}
	slices.SortFunc(fields, func(a, b dumpField) int { return strings.Compare(key(a), key(b)) })
	d.layouts[t] = fields
	return fields
}

func (d *dumper) node(n Node, placed bool) {
	v := reflect.ValueOf(n).Elem()
	d.WriteString("(" + strings.ToLower(v.Type().Name()))
	switch n.(type) {
	case *Module, *Arguments, *WithItem, *MatchCase, *Comprehension:
	default:
		if placed {
			col := func(p Pos) int { return d.module.Offset(p) - d.module.starts[p.Line-1] }
			fmt.Fprintf(d, "@%d:%d-%d:%d", n.Pos().Line, col(n.Pos()), n.End().Line, col(n.End()))
		}
	}
	switch n.(type) {
	case *Constant, *MatchSingleton:
		d.literal(v.FieldByName("Value").Interface())
		return
	case *JoinedStr, *TemplateStr:
		placed = false
	}
	for _, f := range d.layout(v.Type()) {
		if field := v.Field(f.index); !field.IsZero() && (field.Kind() != reflect.Slice || field.Len() > 0) {
			d.WriteString(" " + f.name + "=")
			d.value(field, placed)
		}
	}
	d.WriteByte(')')
}

func (d *dumper) value(v reflect.Value, placed bool) {
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			d.value(v.Index(i), placed)
		}
		return
	}
	switch x := v.Interface().(type) {
	case nil:
		d.WriteString("None")
	case *Proof:
		if d.contracts {
			d.node(x, placed)
		}
	case Node:
		d.node(x, placed)
	case string:
		fmt.Fprintf(d, "<%x>", x)
	case bool:
		d.WriteByte('1')
	case Context:
		d.WriteString([]string{Store: "(store)", Del: "(del)"}[x])
	case Operator:
		const names = "- and or add sub mult matmult div mod pow lshift rshift bitor bitxor bitand floordiv " +
			"invert not uadd usub eq noteq lt lte gt gte is isnot in notin"
		d.WriteString("(" + strings.Fields(names)[x] + ")")
	default:
		fmt.Fprint(d, x)
	}
}

func (d *dumper) literal(value any) {
	switch v := value.(type) {
	case nil:
		d.WriteString(" None")
	case bool:
		d.WriteString(" " + when(v, "True") + when(!v, "False"))
	case Ellipsis:
		d.WriteString(" Ellipsis")
	case *big.Int:
		fmt.Fprintf(d, " %#x", v)
	case float64:
		fmt.Fprintf(d, " float%016x%016x", math.Float64bits(v), 0)
	case complex128:
		fmt.Fprintf(d, " complex%016x%016x", math.Float64bits(real(v)), math.Float64bits(imag(v)))
	case []byte:
		fmt.Fprintf(d, " b%x", v)
	case []rune:
		wide := make([]byte, 0, 4*len(v))
		for _, r := range v {
			wide = append(wide, 0, byte(r>>16), byte(r>>8), byte(r))
		}
		fmt.Fprintf(d, " s%x", wide)
	}
	d.WriteByte(')')
}

// firstDifference shows where two long texts part.
func firstDifference(got, want string) string {
	i := 0
	for i < len(got) && i < len(want) && got[i] == want[i] {
		i++
	}
	from := max(0, i-80)
	return fmt.Sprintf("\n got %.200s\nwant %.200s", got[from:], want[from:])
}
