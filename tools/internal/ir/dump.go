package ir

import (
	"fmt"
	"strings"
)

// String prints n as an indented S-expression, for tests and debugging.
func (n *Node) String() string {
	d := dumper{names: map[*Var]string{}}
	d.node(n, 0)
	return d.String()
}

// String prints f with its contract, for tests and debugging.
func (f *Func) String() string {
	d := dumper{names: map[*Var]string{}}
	d.WriteString("def " + f.ID)
	for _, p := range f.Params {
		fmt.Fprintf(&d, " (%s %s)", d.name(p.Var), p.Var.Type)
	}
	fmt.Fprintf(&d, " -> %s", f.Result.Type)
	d.clauses("requires", f.Requires, 1)
	d.clauses("ensures", f.Ensures, 1)
	if f.Body != nil {
		d.line(1)
		d.node(f.Body, 1)
	}
	return d.String()
}

type dumper struct {
	strings.Builder
	names map[*Var]string
}

func (d *dumper) name(v *Var) string {
	if _, ok := d.names[v]; !ok {
		d.names[v] = fmt.Sprintf("%s.%d", v.Name, len(d.names))
	}
	return d.names[v]
}

func (d *dumper) line(depth int) { d.WriteString("\n" + strings.Repeat("  ", depth)) }

func (d *dumper) clauses(kind string, clauses []*Clause, depth int) {
	for _, c := range clauses {
		d.line(depth)
		d.WriteString(kind + " ")
		d.node(c.Expr, depth+1)
	}
}

func (d *dumper) node(n *Node, depth int) {
	switch n.Op {
	case Load:
		d.WriteString(d.name(n.Var))
		return
	case Const:
		if s, ok := n.Value.(Seq); ok && n.Type == Str {
			fmt.Fprintf(d, "%q", string(s.Runes()))
		} else {
			fmt.Fprint(d, n.Value)
		}
		return
	}
	d.WriteString("(" + n.Op.String())
	switch {
	case n.Var != nil:
		d.WriteString(" " + d.name(n.Var))
	case n.Func != nil:
		d.WriteString(" " + n.Func.ID)
	case n.Of != nil:
		d.WriteString(" " + n.Of.String())
	case n.Name != "":
		d.WriteString(" " + n.Name)
	case n.Op == Cast || n.Op == Copy:
		d.WriteString(" " + n.Type.String())
	case n.Op == Field || n.Op == SetField || n.N != 0:
		fmt.Fprintf(d, " #%d", n.N)
	case n.Loop != nil:
		d.WriteString(" " + d.name(n.Loop.Counter))
		d.clauses("invariant", n.Loop.Invariants, depth+1)
	}
	for _, c := range n.Classes {
		d.WriteString(" " + c.Name)
	}
	for _, a := range n.Args {
		if n.Op == Block || n.Op == Try || n.Loop != nil || n.Op == Cond && n.Type == None {
			d.line(depth + 1)
		} else {
			d.WriteByte(' ')
		}
		d.node(a, depth+1)
	}
	d.WriteByte(')')
}
