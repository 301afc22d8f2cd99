package model

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// damaged turns a panic into an error. Decoding indexes its tables freely, and
// leaves it to Go's own checks to find a reference that is out of range or missing.
func damaged(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("damaged data: %v", r)
	}
}

// Decode returns the program in m, and the functions that are to be proved.
func Decode(m *pb.Model) (prog *ir.Program, goals []*ir.Func, err error) {
	defer damaged(&err)
	settings, err := config.FromSettings(m.GetSettings())
	if err != nil {
		return nil, nil, err
	}
	defs := slices.Concat(m.GetGoals(), m.GetInterface().GetDefinitions())
	funcs := make(map[string]*ir.Func, len(defs))
	for _, d := range defs {
		funcs[d.Id] = &ir.Func{}
	}
	if len(funcs) != len(defs) {
		return nil, nil, errors.New("damaged data: a function is defined twice")
	}
	all := each(defs, func(d *pb.Definition) *ir.Func { return (&decoder{in: d, funcs: funcs}).function() })
	for _, f := range all {
		if err := f.Check(); err != nil {
			return nil, nil, err
		}
	}
	goals = all[:len(m.Goals)]
	if slices.ContainsFunc(goals, func(f *ir.Func) bool { return f.Body == nil }) {
		return nil, nil, errors.New("damaged data: a goal has no body")
	}
	lemmas := each(m.GetInterface().GetLemmas(), func(id string) *ir.Func { return funcs[id] })
	return &ir.Program{Python: settings.Python(), Funcs: ir.Closure(slices.Concat(all, lemmas)...), Lemmas: lemmas}, goals, nil
}

// A decoder holds the tables of one definition, as far as they have been read.
type decoder struct {
	in      *pb.Definition
	funcs   map[string]*ir.Func
	types   table[ir.Type]
	classes table[ir.Class]
	vars    table[ir.Var]
	loops   table[ir.Loop]
	nodes   table[ir.Node]
}

type table[T any] []*T

func (t table[T]) at(ref uint32) *T { return t[ref-1] }

func (t table[T]) optional(ref uint32) *T {
	if ref == 0 {
		return nil
	}
	return t.at(ref)
}

func (d *decoder) function() *ir.Func {
	in := d.in
	for _, t := range in.Types {
		decl := ir.Decl{Module: t.Module, Name: t.Name, Flavor: ir.Flavor(t.Flavor), Names: t.Names}
		d.types = append(d.types, ir.MakeType(ir.Kind(t.Kind), each(t.Args, d.types.at), decl))
	}
	for _, c := range in.Classes {
		d.classes = append(d.classes, ir.ClassOf(c.Module, c.Name, each(c.Bases, d.classes.at)...))
	}
	d.vars = each(in.Vars, func(v *pb.Definition_Var) *ir.Var { return &ir.Var{Name: v.Name, Type: d.types.at(v.Type)} })
	d.loops = make(table[ir.Loop], len(in.Loops))
	for _, n := range in.Nodes {
		d.nodes = append(d.nodes, d.node(n))
	}
	f := d.funcs[in.Id]
	*f = ir.Func{
		ID: in.Id, Module: in.Module, Name: in.Name, Origin: ir.Origin(in.Origin), Spelling: in.Spelling, Rank: int(in.Rank),
		Params: each(in.Params, func(p *pb.Definition_Param) *ir.Param {
			return &ir.Param{Var: d.vars.at(p.Var), Kind: ir.ParamKind(p.Kind), Default: d.nodes.optional(p.Default), Mutates: p.Mutates, Writes: p.Writes}
		}),
		Result: d.vars.at(in.Result), Contract: in.Contract, Hypotheses: in.Hypotheses,
		Requires: each(in.Requires, d.clause), Ensures: each(in.Ensures, d.clause), Decreases: each(in.Decreases, d.nodes.at),
		Triggers: each(in.Triggers, func(t *pb.Definition_Trigger) []*ir.Node { return each(t.Terms, d.nodes.at) }),
		Body:     d.nodes.optional(in.Body),
		Summary: ir.Summary{
			Raises: each(in.Raises, func(x *pb.Definition_Exception) ir.Exception {
				return ir.Exception{Class: d.classes.at(x.Class), Explicit: x.Explicit}
			}),
			Cycle: in.Cycle, Deep: in.Deep, Varies: in.Varies,
		},
	}
	return f
}

func (d *decoder) clause(c *pb.Definition_Clause) *ir.Clause {
	return &ir.Clause{Expr: d.nodes.at(c.Expr), Ghost: c.Ghost}
}

// loop decodes a loop when its first node is reached, so that it can refer only
// to earlier nodes.
func (d *decoder) loop(ref uint32) *ir.Loop {
	if ref != 0 && d.loops.at(ref) == nil {
		l := d.in.Loops[ref-1]
		d.loops[ref-1] = &ir.Loop{
			Counter: d.vars.at(l.Counter), Invariants: each(l.Invariants, d.clause), Decreases: each(l.Decreases, d.nodes.at),
			Scope:    each(l.Scope, func(b *pb.Definition_Binding) ir.Binding { return ir.Binding{Name: b.Name, Expr: d.nodes.at(b.Expr)} }),
			Iterates: each(l.Iterates, d.vars.at),
		}
	}
	return d.loops.optional(ref)
}

func (d *decoder) node(m *pb.Definition_Node) *ir.Node {
	n := &ir.Node{
		Op: ir.Op(m.Op), Type: d.types.at(m.Type), Args: each(m.Args, d.nodes.at), Var: d.vars.optional(m.Var), N: int(m.N),
		Name: m.Name, Of: d.types.optional(m.Of), Func: d.funcs[m.Callee], Classes: each(m.Classes, d.classes.at), Loop: d.loop(m.Loop),
	}
	if n.Op == ir.Const {
		n.Value = value(n.Type, m.Value)
	} else if n.Op == ir.Stuck || len(m.Message) > 0 {
		n.Value = string(m.Message)
	}
	return n
}

func value(t *ir.Type, m *pb.Value) ir.Value {
	all := func(t *ir.Type, items []*pb.Value) ir.Seq {
		return each(items, func(item *pb.Value) ir.Value { return value(t, item) })
	}
	switch {
	case t == ir.Bool:
		return m.Number != 0
	case t == ir.Float:
		return math.Float64frombits(uint64(m.Number))
	case t == ir.Int || t.Kind == ir.KEnum:
		if n, ok := new(big.Int).SetString(m.Big, 16); ok {
			return n
		}
		return big.NewInt(m.Number)
	case isText(t):
		return ir.StrValue(each(m.Units, func(c uint32) rune { return rune(c) }))
	case t.IsSeq():
		return all(t.Elem(), m.Items)
	case t.IsProduct():
		fields := make(ir.Seq, len(t.Args))
		for i, field := range t.Args {
			fields[i] = value(field, m.Items[i])
		}
		return fields
	case t.IsMap():
		return ir.Map{Keys: all(t.Elem(), m.Items), Values: all(t.Args[1], m.Values[:len(m.Items)])}
	case t.Kind == ir.KUnion:
		return ir.Variant{Type: t.Args[m.Number], Value: value(t.Args[m.Number], m.Items[0])}
	}
	return nil
}
