package admit

// Module re. A pattern is known when its function is admitted, so it is part of
// the type of a compiled pattern and of a match, and survives being stored. A
// compiled pattern has no fields; a match has its subject and its spans.

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/diag"
	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/regex"
	"github.com/veripy/rules_veripy/tools/internal/syntax"
)

func (l *lowerer) badRegex(format string, args ...any) *diag.Diagnostic {
	return l.refusal("unsupported-regex", "", format, args...)
}

func regexFlagType() *ir.Type {
	return ir.RecordOf(ir.Decl{Module: "re", Name: "RegexFlag", Flavor: ir.Internal, Names: []string{"value"}}, ir.Int)
}

func regexFlag(flags regex.Flags) *ir.Node {
	return ir.NewConst(regexFlagType(), ir.Seq{big.NewInt(int64(flags))})
}

func regexConstant(name string) *ir.Node {
	flags, ok := map[string]regex.Flags{
		"A": regex.ASCII, "ASCII": regex.ASCII, "I": regex.IgnoreCase, "IGNORECASE": regex.IgnoreCase,
		"M": regex.Multiline, "MULTILINE": regex.Multiline, "S": regex.DotAll, "DOTALL": regex.DotAll,
		"U": regex.Unicode, "UNICODE": regex.Unicode, "X": regex.Verbose, "VERBOSE": regex.Verbose,
	}[name]
	if !ok {
		return nil
	}
	return regexFlag(flags)
}

func (l *lowerer) regexFlags(n *ir.Node) regex.Flags {
	switch v, ok := l.constant(l.origin(n)); {
	case ok && n.Type == regexFlagType():
		return regex.Flags(v.(ir.Seq)[0].(*big.Int).Int64())
	case ok && n.Type == ir.Int && v.(*big.Int).Sign() == 0:
		return 0
	}
	panic(l.badRegex("the flags must be constants of module re"))
}

func regexDecl(class string, p *regex.Pattern, fields ...string) ir.Decl {
	name := fmt.Sprintf("%s[%+q, %d]", class, string(p.Source), p.Flags)
	return ir.Decl{Module: "re", Name: name, Flavor: ir.Internal, Names: fields}
}

func matchType(p *regex.Pattern) *ir.Type {
	return ir.RecordOf(regexDecl("Match", p, "string", "the spans"), p.Text(), p.Spans())
}

// regexOf returns the class and pattern that t names, if it is from [regexDecl].
func (l *lowerer) regexOf(t *ir.Type) (class string, p *regex.Pattern) {
	class, rest, ok := strings.Cut(t.Decl.Name, "[")
	if !ok || t.Decl.Module != "re" {
		return "", nil
	}
	quoted, _ := strconv.QuotedPrefix(rest)
	source, _ := strconv.Unquote(quoted)
	flags, _ := strconv.Atoi(strings.Trim(rest[len(quoted):], ", ]"))
	return class, l.compileRegex([]rune(source), regex.Flags(flags))
}

func (l *lowerer) compileRegex(source []rune, flags regex.Flags) *regex.Pattern {
	if !slices.Equal([]rune(string(source)), source) {
		panic(l.badRegex(`write a surrogate in a pattern as an escape that re reads, such as r"\ud800"`))
	}
	p, err := regex.Compile(source, flags, l.s.python.Minor)
	if err != nil {
		panic(l.badRegex("in this pattern: %v", err))
	}
	return p
}

// regexParameters are those of a pattern's method, after which a function of re takes flags.
func regexParameters(op string) []string {
	switch op {
	case "match", "fullmatch", "search", "findall", "finditer":
		return []string{"string"}
	case "sub":
		return []string{"repl", "string", "count?"}
	case "split":
		return []string{"string", "maxsplit?"}
	}
	return nil
}

// regexCall lowers re.op(...), or returns nil.
func (l *lowerer) regexCall(op string, call *syntax.Call) *ir.Node {
	switch {
	case op == "compile":
		return l.withPattern(op, call, func(r regexLowerer, _ []syntax.Expr) *ir.Node {
			return ir.NewConst(ir.RecordOf(regexDecl("Pattern", r.re.Pattern)), ir.Seq{})
		})
	case regexParameters(op) != nil:
		return l.withPattern(op, call, func(r regexLowerer, args []syntax.Expr) *ir.Node { return r.operation(op, args) })
	}
	return nil
}

// withPattern gives body the pattern of a call of re.op, and its [regexParameters].
func (l *lowerer) withPattern(op string, call *syntax.Call, body func(regexLowerer, []syntax.Expr) *ir.Node) *ir.Node {
	args := l.arguments(call, slices.Concat([]string{"pattern"}, regexParameters(op), []string{"flags?"})...)
	var flags regex.Flags
	if e := args[len(args)-1]; e != nil {
		flags = l.regexFlags(l.expr(e))
	}
	return l.with1(l.expr(args[0]), func(source *ir.Node) *ir.Node {
		class, p := l.regexOf(source.Type)
		switch {
		case class == "Pattern" && flags == 0:
		case source.Type == ir.Bytes:
			p = l.compileRegex(l.constantText(source, ir.Bytes, "unsupported-regex", "the pattern"), flags|regex.Bytes)
		default:
			p = l.compileRegex(l.constantText(source, ir.Str, "unsupported-regex", "the pattern"), flags)
		}
		return body(l.regexLowerer(p), args[1:])
	})
}

// finditer returns the list of matches if call is of re.finditer or of a
// pattern's finditer, and otherwise nil.
func (l *lowerer) finditer(call *syntax.Call) *ir.Node {
	const op = "finditer"
	matches := func(r regexLowerer, args []syntax.Expr) *ir.Node {
		return r.all(r.subject(args[0]), ir.NewInt(0), func(text, all *ir.Node) *ir.Node {
			return r.mapped(all, func(spans *ir.Node) *ir.Node { return r.match(text, spans) })
		})
	}
	if l.external(call.Func) == "re."+op {
		return l.withPattern(op, call, matches)
	}
	method, ok := call.Func.(*syntax.Attribute)
	if !ok || method.Attr != op {
		return nil
	}
	return l.with1(l.expr(method.Value), func(recv *ir.Node) *ir.Node {
		class, p := l.regexOf(recv.Type)
		if class != "Pattern" {
			panic(l.badRegex("finditer is modelled only for a constant pattern"))
		}
		return matches(l.regexLowerer(p), l.arguments(call, regexParameters(op)...))
	})
}

// regexMethod lowers a method of a compiled pattern or of a match.
func (l *lowerer) regexMethod(recv *ir.Node, name string, call *syntax.Call) *ir.Node {
	class, p := l.regexOf(recv.Type)
	if params := regexParameters(name); class == "Pattern" && params != nil {
		return l.regexLowerer(p).operation(name, l.arguments(call, params...))
	}
	if class == "Match" {
		return l.regexLowerer(p).matchMethod(recv, name, call)
	}
	panic(l.badRegex("the method %s is not modelled", name))
}

// regexLowerer lowers the operations of one pattern.
type regexLowerer struct {
	*lowerer
	re *regex.Model
}

func (l *lowerer) regexLowerer(p *regex.Pattern) regexLowerer {
	return regexLowerer{l, &regex.Model{Pattern: p, InClass: func(k regex.Class, c *ir.Node) *ir.Node {
		return l.prelude([]string{regex.Digit: "is_decimal", regex.Space: "is_space", regex.Word: "is_word"}[k], c)
	}}}
}

func (r regexLowerer) subject(e syntax.Expr) *ir.Node {
	return r.coerce(r.expr(e), r.re.Text(), "the text to match")
}

func (r regexLowerer) limit(e syntax.Expr) *ir.Node {
	if e == nil {
		return ir.NewInt(0)
	}
	return r.prelude("machine_index", r.integer(r.expr(e)))
}

func (r regexLowerer) match(text, spans *ir.Node) *ir.Node {
	return ir.New(ir.MakeProduct, matchType(r.re.Pattern), text, spans)
}

// all gives body the spans of each match.
func (r regexLowerer) all(text, limit *ir.Node, body func(text, all *ir.Node) *ir.Node) *ir.Node {
	return r.with2(text, limit, func(text, limit *ir.Node) *ir.Node {
		return r.with1(ir.NewCall(r.generated(r.re.FindAllFunc()), text, limit), func(all *ir.Node) *ir.Node { return body(text, all) })
	})
}

func (r regexLowerer) operation(op string, args []syntax.Expr) *ir.Node {
	switch op {
	case "findall":
		return r.all(r.subject(args[0]), ir.NewInt(0), func(text, all *ir.Node) *ir.Node {
			return r.mapped(all, func(spans *ir.Node) *ir.Node {
				nothing := runesConst(text.Type, nil)
				if last := len(r.re.Groups) - 1; last <= 1 {
					return r.group(text, spans, last, nothing)
				}
				return tupleOf(r.groups(text, spans, nothing)...)
			})
		})
	case "finditer":
		panic(r.storedIterator("the result of finditer"))
	case "split":
		if len(r.re.Groups) == 1 {
			return ir.NewCall(r.generated(r.re.GapsFunc()), r.subject(args[0]), r.limit(args[1]))
		}
		return r.all(r.subject(args[0]), r.limit(args[1]), r.pieces)
	case "sub":
		return r.sub(args[0], args[1], args[2])
	}
	mode := map[string]regex.Mode{"match": regex.Match, "fullmatch": regex.FullMatch, "search": regex.Search}[op]
	return r.with1(r.subject(args[0]), func(text *ir.Node) *ir.Node {
		return r.with1(ir.NewCall(r.generated(r.re.FindFunc(mode)), text), func(spans *ir.Node) *ir.Node {
			return choose(below(regex.Start(spans, 0), ir.NewInt(0)), ir.NewNone(), r.match(text, spans))
		})
	})
}

// regexGap returns the text between matches k-1 and k of all.
func regexGap(text, all, k *ir.Node) *ir.Node {
	zero := ir.NewInt(0)
	return sliceOf(text,
		choose(below(zero, k), regex.End(itemOf(all, minus(k, ir.NewInt(1))), 0), zero),
		choose(below(k, lengthOf(all)), regex.Start(itemOf(all, k), 0), lengthOf(text)))
}

// pieces is the result of split: the gaps, with the groups of each match between them.
func (r regexLowerer) pieces(text, all *ir.Node) *ir.Node {
	stride := ir.NewInt(int64(len(r.re.Groups)))
	return r.tabulate(plus(times(lengthOf(all), stride), ir.NewInt(1)), func(i *ir.Node) *ir.Node {
		k := floorDiv(i, stride)
		piece := regexGap(text, all, k)
		for g, group := range r.groups(text, itemOf(all, k), ir.NewNone()) {
			piece = choose(identical(minus(i, times(k, stride)), ir.NewInt(int64(g+1))), group, piece)
		}
		return piece
	})
}

func (r regexLowerer) sub(repl, subject, count syntax.Expr) *ir.Node {
	t := r.re.Text()
	literal := func(text *ir.Node) *ir.Node {
		return r.with([]*ir.Node{text, r.subject(subject), r.limit(count)}, func(ops []*ir.Node) *ir.Node {
			return ir.NewCall(r.generated(r.re.SubFunc()), ops[1], ops[0], ops[2])
		})
	}
	computed := func(insert func(text, spans *ir.Node) *ir.Node) *ir.Node {
		return r.all(r.subject(subject), r.limit(count), func(text, all *ir.Node) *ir.Node {
			matches := lengthOf(all)
			parts := r.tabulate(matches, func(k *ir.Node) *ir.Node {
				return concatText(t, regexGap(text, all, k), insert(text, itemOf(all, k)))
			})
			return concatText(t, r.prelude("joined", runesConst(t, nil), parts), regexGap(text, all, matches))
		})
	}
	value, refused := r.attempt(func() *ir.Node { return r.coerce(r.expr(repl), t, "the replacement") })
	if refused != nil {
		if object := r.callbackObject(repl); object != nil && r.disturbs(ir.NewBlock(r.subject(subject), r.limit(count)), object) {
			panic(r.refusal("unsupported-evaluation-order", "assign it to a variable first", "an argument changes the object that is called"))
		}
		return computed(func(text, spans *ir.Node) *ir.Node {
			return r.coerce(r.callback(repl, r.match(text, spans)), t, "the replacement")
		})
	}
	v, constant := r.constant(value)
	if !constant {
		return literal(r.prelude("plain_replacement", value))
	}
	pieces, err := r.re.Template(v.(ir.Seq).Runes())
	switch {
	case err != nil:
		panic(r.badRegex("in this replacement: %v", err))
	case len(pieces) == 0:
		return literal(value)
	case len(pieces) == 1 && pieces[0].Group < 0:
		return literal(runesConst(t, pieces[0].Text))
	}
	return computed(func(text, spans *ir.Node) *ir.Node {
		parts := make([]*ir.Node, len(pieces))
		for i, p := range pieces {
			if parts[i] = runesConst(t, p.Text); p.Group >= 0 {
				parts[i] = r.group(text, spans, p.Group, runesConst(t, nil))
			}
		}
		return concatText(t, parts...)
	})
}

// group returns the text of group g, or absent if it is unset.
func (r regexLowerer) group(text, spans *ir.Node, g int, absent *ir.Node) *ir.Node {
	start := regex.Start(spans, g)
	part := sliceOf(text, start, regex.End(spans, g))
	if !r.re.Groups[g].Optional {
		return part
	}
	return choose(below(start, ir.NewInt(0)), absent, part)
}

func (r regexLowerer) groups(text, spans, absent *ir.Node) []*ir.Node {
	var out []*ir.Node
	for g := 1; g < len(r.re.Groups); g++ {
		out = append(out, r.group(text, spans, g, absent))
	}
	return out
}

// groupNumber returns the group that e names, or 0 if e is nil.
func (r regexLowerer) groupNumber(e syntax.Expr) int {
	if e == nil {
		return 0
	}
	n := r.expr(e)
	v, ok := r.constant(n)
	for g, group := range r.re.Groups {
		if ok && (n.Type == ir.Int && ir.Identical(v, big.NewInt(int64(g))) ||
			n.Type == ir.Str && group.Name != "" && ir.Identical(v, strConst(group.Name).Value)) {
			return g
		}
	}
	panic(r.badRegex("this must be the constant number or name of a group of the pattern"))
}

func (r regexLowerer) matchMethod(m *ir.Node, name string, call *syntax.Call) *ir.Node {
	text, spans := fieldOf(m, 0), fieldOf(m, 1)
	switch name {
	case "group", "__getitem__":
		if len(call.Args) <= 1 || len(call.Keywords) > 0 {
			return r.group(text, spans, r.groupNumber(r.arguments(call, "group?", "/")[0]), ir.NewNone())
		}
		fields := make([]*ir.Node, len(call.Args))
		for i, e := range call.Args {
			fields[i] = r.group(text, spans, r.groupNumber(e), ir.NewNone())
		}
		return tupleOf(fields...)
	case "groups", "groupdict":
		absent := ir.NewNone()
		if e := r.arguments(call, "default?")[0]; e != nil {
			absent = r.expr(e)
		}
		return r.with1(absent, func(absent *ir.Node) *ir.Node {
			groups := r.groups(text, spans, absent)
			if name == "groups" {
				return tupleOf(groups...)
			}
			named := &syntax.Dict{Span: r.span}
			for i, g := range r.re.Groups[1:] {
				if g.Name != "" {
					named.Keys, named.Values = append(named.Keys, r.quote(strConst(g.Name))), append(named.Values, r.quote(groups[i]))
				}
			}
			return r.expr(named)
		})
	case "start", "end", "span":
		g := r.groupNumber(r.arguments(call, "group?", "/")[0])
		start, end := regex.Start(spans, g), regex.End(spans, g)
		return map[string]*ir.Node{"start": start, "end": end, "span": tupleOf(start, end)}[name]
	}
	panic(r.badRegex("the method %s of a match is not modelled", name))
}

// generated returns the session's one copy of f, a function of a pattern. It is
// kept as an instance of a prelude def, so that it is settled and forgotten
// together with the character classes that its contract calls.
func (r regexLowerer) generated(f *ir.Func) *ir.Func {
	s, host := r.s, r.s.preludeDef("is_word")
	if host.instances[f.ID] == nil {
		if host.instances == nil {
			host.instances = map[string]*instance{}
		}
		in := &instance{fn: host, key: f.ID, f: f}
		f.Pos = host.unit.pos(host.def.Span)
		host.instances[f.ID], s.instances[f], s.created = in, in, append(s.created, in)
	}
	return host.instances[f.ID].f
}
