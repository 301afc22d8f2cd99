package model

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// An encoder fills the tables of one definition, in order of first use.
type encoder struct {
	out     *pb.Definition
	types   map[*ir.Type]uint32
	classes map[*ir.Class]uint32
	vars    map[*ir.Var]uint32
	loops   map[*ir.Loop]uint32
	nodes   map[*ir.Node]uint32
	callees []*ir.Func
}

// encode returns f as a message, and the functions that the message names.
func encode(f *ir.Func) (*pb.Definition, []*ir.Func) {
	d := &pb.Definition{
		Id: f.ID, Module: f.Module, Name: f.Name, Origin: uint32(f.Origin), Spelling: f.Spelling, Rank: int64(f.Rank),
		Contract: f.Contract, Hypotheses: f.Hypotheses, Cycle: f.Cycle, Deep: f.Deep, Varies: f.Varies,
	}
	e := &encoder{
		out: d, types: map[*ir.Type]uint32{}, classes: map[*ir.Class]uint32{},
		vars: map[*ir.Var]uint32{}, loops: map[*ir.Loop]uint32{}, nodes: map[*ir.Node]uint32{},
	}
	d.Params = each(f.Params, func(p *ir.Param) *pb.Definition_Param {
		return &pb.Definition_Param{Var: e.variable(p.Var), Kind: uint32(p.Kind), Default: e.node(p.Default), Mutates: p.Mutates, Writes: p.Writes}
	})
	d.Result = e.variable(f.Result)
	d.Requires, d.Ensures = each(f.Requires, e.clause), each(f.Ensures, e.clause)
	d.Decreases = each(f.Decreases, e.node)
	d.Triggers = each(f.Triggers, func(terms []*ir.Node) *pb.Definition_Trigger {
		return &pb.Definition_Trigger{Terms: each(terms, e.node)}
	})
	d.Body = e.node(f.Body)
	d.Raises = each(f.Raises, func(x ir.Exception) *pb.Definition_Exception {
		return &pb.Definition_Exception{Class: e.class(x.Class), Explicit: x.Explicit}
	})
	return d, e.callees
}

// each maps f over in. The result is nil if in is empty.
func each[T, U any](in []T, f func(T) U) []U {
	out := slices.Grow([]U(nil), len(in))
	for _, x := range in {
		out = append(out, f(x))
	}
	return out
}

// enter returns the reference to key, after appending build's entry to the
// table if key is new.
func enter[K, M any](key *K, refs map[*K]uint32, table *[]M, build func() M) uint32 {
	if key != nil && refs[key] == 0 {
		entry := build()
		*table = append(*table, entry)
		refs[key] = uint32(len(*table))
	}
	return refs[key]
}

func (e *encoder) typ(t *ir.Type) uint32 {
	return enter(t, e.types, &e.out.Types, func() *pb.Definition_Type {
		return &pb.Definition_Type{
			Kind: uint32(t.Kind), Args: each(t.Args, e.typ),
			Module: t.Decl.Module, Name: t.Decl.Name, Flavor: uint32(t.Decl.Flavor), Names: t.Decl.Names,
		}
	})
}

func (e *encoder) class(c *ir.Class) uint32 {
	return enter(c, e.classes, &e.out.Classes, func() *pb.Definition_Class {
		return &pb.Definition_Class{Module: c.Module, Name: c.Name, Bases: each(c.Bases, e.class)}
	})
}

func (e *encoder) variable(v *ir.Var) uint32 {
	return enter(v, e.vars, &e.out.Vars, func() *pb.Definition_Var {
		return &pb.Definition_Var{Name: v.Name, Type: e.typ(v.Type)}
	})
}

func (e *encoder) clause(c *ir.Clause) *pb.Definition_Clause {
	return &pb.Definition_Clause{Expr: e.node(c.Expr), Ghost: c.Ghost}
}

func (e *encoder) loop(l *ir.Loop) uint32 {
	return enter(l, e.loops, &e.out.Loops, func() *pb.Definition_Loop {
		return &pb.Definition_Loop{
			Counter: e.variable(l.Counter), Invariants: each(l.Invariants, e.clause), Decreases: each(l.Decreases, e.node),
			Scope: each(l.Scope, func(b ir.Binding) *pb.Definition_Binding {
				return &pb.Definition_Binding{Name: b.Name, Expr: e.node(b.Expr)}
			}),
			Iterates: each(l.Iterates, e.variable),
		}
	})
}

func (e *encoder) node(n *ir.Node) uint32 {
	return enter(n, e.nodes, &e.out.Nodes, func() *pb.Definition_Node {
		m := &pb.Definition_Node{
			Op: uint32(n.Op), Type: e.typ(n.Type), Args: each(n.Args, e.node), Var: e.variable(n.Var), N: int64(n.N),
			Name: n.Name, Of: e.typ(n.Of), Classes: each(n.Classes, e.class), Loop: e.loop(n.Loop),
		}
		if n.Op == ir.Const {
			m.Value = encodeValue(n.Type, n.Value)
		} else if text, ok := n.Value.(string); ok {
			m.Message = []byte(text)
		}
		if n.Func != nil {
			m.Callee = n.Func.ID
			if !slices.Contains(e.callees, n.Func) {
				e.callees = append(e.callees, n.Func)
			}
		}
		return m
	})
}

// encodeValue returns the value v of type t as a message.
func encodeValue(t *ir.Type, v ir.Value) *pb.Value {
	all := func(t *ir.Type, items ir.Seq) []*pb.Value {
		return each(items, func(item ir.Value) *pb.Value { return encodeValue(t, item) })
	}
	m := &pb.Value{}
	switch v := v.(type) {
	case nil:
	case bool:
		if v {
			m.Number = 1
		}
	case *big.Int:
		if v.IsInt64() {
			m.Number = v.Int64()
		} else {
			m.Big = v.Text(16)
		}
	case float64:
		m.Number = int64(math.Float64bits(v))
	case ir.Seq:
		switch {
		case isText(t):
			m.Units = each(v.Runes(), func(c rune) uint32 { return uint32(c) })
		case t.IsProduct():
			for i, field := range v {
				m.Items = append(m.Items, encodeValue(t.Args[i], field))
			}
		default:
			m.Items = all(t.Elem(), v)
		}
	case ir.Map:
		m.Items, m.Values = all(t.Elem(), v.Keys), all(t.Args[1], v.Values)
	case ir.Variant:
		m.Number, m.Items = int64(slices.Index(t.Args, v.Type)), []*pb.Value{encodeValue(v.Type, v.Value)}
	default:
		panic(fmt.Sprintf("a %T is no IR value", v))
	}
	return m
}

func isText(t *ir.Type) bool { return t == ir.Str || t == ir.Bytes || t == ir.ByteArray }
