package regex

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

type parser struct {
	scanner
	pattern *Pattern
	tables  *ucd.Tables
	flags   Flags // in force here
	depth   int
	begun   bool // too late for flags that apply to the whole pattern
}

func (r *parser) choice() *node {
	parts := []*node{r.sequence()}
	for r.accept("|") {
		r.begun = true
		parts = append(parts, r.sequence())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return measured(node{kind: choice, parts: parts})
}

func (r *parser) sequence() *node {
	var parts []*node
	repeatable := false
	for r.more() && !r.sees("|)") {
		if r.skipComment() || !r.begun && r.globalFlags() {
			continue
		}
		r.begun = true
		least, most, ok := r.quantifier()
		if !ok {
			grouped := r.sees("(")
			parts = append(parts, r.atom())
			repeatable = grouped || parts[len(parts)-1].kind != anchor
			continue
		}
		if !repeatable {
			r.fail("nothing to repeat, or a possessive repeat")
			break
		}
		last := len(parts) - 1
		parts[last] = measured(node{kind: repeat, parts: []*node{parts[last]}, min: least, max: most, lazy: r.accept("?")})
		repeatable = false
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return measured(node{kind: sequence, parts: parts})
}

func (r *parser) skipComment() bool {
	switch {
	case r.accept("(?#"):
		if !r.skipPast(')') {
			r.fail("unterminated comment")
		}
		return true
	case r.flags&Verbose == 0:
		return false
	case r.accept("#"):
		r.skipPast('\n')
		return true
	}
	return r.run(" \t\n\r\v\f", unbounded) != ""
}

func (r *parser) flagLetters(options string) (flags Flags) {
	for _, c := range r.run(options, unbounded) {
		flags |= map[rune]Flags{'a': ASCII, 'i': IgnoreCase, 'm': Multiline, 's': DotAll, 'u': Unicode, 'x': Verbose}[c]
	}
	return flags
}

func (r *parser) globalFlags() bool {
	start := r.at
	if r.accept("(?") {
		if flags := r.flagLetters("aimsux"); flags != 0 && r.accept(")") {
			r.flags |= flags
			return true
		}
	}
	r.at = start
	return false
}

func (r *parser) quantifier() (least, most int, ok bool) {
	start := r.at
	switch {
	case r.accept("*"):
		return 0, unbounded, true
	case r.accept("+"):
		return 1, unbounded, true
	case r.accept("?"):
		return 0, 1, true
	case !r.accept("{"):
		return 0, 0, false
	}
	low := r.run(digits, unbounded)
	high, comma := low, r.accept(",")
	if comma {
		high = r.run(digits, unbounded)
	}
	if low == "" && !comma || !r.accept("}") {
		r.at = start // a plain brace
		return 0, 0, false
	}
	if least, most = r.count(low, 0), r.count(high, unbounded); least > most {
		r.fail("the bounds of a repeat are in the wrong order")
	}
	return least, most, true
}

func (r *parser) count(text string, absent int) int {
	if text == "" {
		return absent
	}
	n, err := strconv.Atoi(text)
	if err != nil || n > MaxRepeat {
		r.fail("a repeat count is over %d", MaxRepeat)
		return absent
	}
	return n
}

func (r *parser) atom() *node {
	at := func(plain, multiline place) *node {
		if r.flags&Multiline != 0 {
			plain = multiline
		}
		return measured(node{kind: anchor, place: plain, set: r.class(Word, false)})
	}
	switch {
	case r.accept("("):
		return r.group()
	case r.accept("["):
		return measured(node{kind: single, set: r.brackets()})
	case r.accept("."):
		s := &set{negated: true}
		if r.flags&DotAll == 0 {
			s.spans = []span{{'\n', '\n'}}
		}
		return measured(node{kind: single, set: s})
	case r.accept("^"):
		return at(textStart, lineStart)
	case r.accept("$"):
		return at(lastLineEnd, lineEnd)
	case r.accept(`\A`):
		return at(textStart, textStart)
	case r.accept(`\Z`) || r.pattern.minor >= 14 && r.accept(`\z`):
		return at(textEnd, textEnd)
	case r.accept(`\b`):
		return at(boundary, boundary)
	case r.accept(`\B`):
		return at(noBoundary, noBoundary)
	}
	if probe := r.scanner; probe.accept(`\`) && probe.sees(digits) && !probe.seesOctal() {
		r.fail("a back reference is not regular")
	}
	c, s := r.member()
	if s == nil {
		s = &set{spans: r.fold([]span{{c, c}})}
	}
	return measured(node{kind: single, set: s})
}

// group reads what follows an opening parenthesis.
func (r *parser) group() *node {
	outer := r.flags
	n := node{kind: sequence}
	switch {
	case !r.accept("?"):
		n = r.capture("")
	case r.accept("P<"):
		n = r.capture(r.name())
	case r.sees("=!<"):
		n = node{kind: look, behind: r.accept("<"), negative: r.accept("!")}
		if !n.negative && !r.accept("=") {
			r.fail("unknown extension")
		}
	default:
		on, minus := r.flagLetters("imsx"), r.accept("-")
		off := r.flagLetters("imsx")
		if r.flags = r.flags&^off | on; !r.accept(":") || on&off != 0 || minus && off == 0 {
			r.fail("this kind of group is wrong or not modelled")
		}
	}
	if r.depth++; r.depth > MaxNesting {
		r.fail("groups are nested over %d deep", MaxNesting)
	}
	body := r.choice()
	r.depth, r.flags, n.parts = r.depth-1, outer, []*node{body}
	switch {
	case !r.accept(")"):
		r.fail("unbalanced parenthesis")
	case n.kind == sequence:
		return body
	case n.behind && (!body.fixed() || body.longest > MaxRepeat):
		r.fail("a look-behind must have a small, fixed width")
	case n.kind == look && len(body.all(capture)) > 0:
		r.fail("a group in a look-ahead or look-behind is not modelled")
	}
	return measured(n)
}

func (r *parser) capture(name string) node {
	groups := &r.pattern.Groups
	taken := slices.ContainsFunc(*groups, func(g Group) bool { return g.Name == name })
	if name != "" && (taken || strings.ContainsAny(name[:1], digits)) {
		r.fail("a group cannot be named %s here", name)
	}
	if *groups = append(*groups, Group{Name: name}); len(*groups) > MaxGroups+1 {
		r.fail("there are over %d groups", MaxGroups)
	}
	return node{kind: capture, group: len(*groups) - 1}
}

// brackets reads what follows an opening bracket.
func (r *parser) brackets() *set {
	s := &set{negated: r.accept("^")}
	var literal []span
	for first := true; r.err == nil && (first || !r.accept("]")); first = false {
		lo, class := r.member()
		hi := lo
		if probe := r.scanner; probe.accept("-") && !probe.sees("]") {
			var other *set
			r.next()
			if hi, other = r.member(); class != nil || other != nil || hi < lo {
				r.fail("bad character range")
			}
		}
		if class == nil {
			literal = append(literal, span{lo, hi})
		} else {
			s.spans, s.classes, s.outside = append(s.spans, class.spans...), append(s.classes, class.classes...), append(s.outside, class.outside...)
		}
	}
	s.spans = merged(append(s.spans, r.fold(literal)...))
	return s
}

// member reads one character, or else an escape that stands for a set.
func (r *parser) member() (rune, *set) {
	if !r.accept(`\`) {
		return r.next(), nil
	}
	switch {
	case r.sees("dswDSW"):
		i := strings.IndexRune("dswDSW", r.next())
		return 0, r.class(Class(i%3), i >= 3)
	case r.sees("x") || r.sees("uU") && r.flags&Bytes == 0:
		length := 2 << strings.IndexRune("xuU", r.next())
		hex := r.run(digits+"abcdefABCDEF", length)
		n, _ := strconv.ParseInt(hex, 16, 32)
		if len(hex) != length || n > unicode.MaxRune {
			r.fail("bad hexadecimal escape")
		}
		return rune(n), nil
	}
	return r.character(), nil
}

func (r *parser) class(k Class, outside bool) *set {
	switch ascii := r.flags&(ASCII|Bytes) != 0; {
	case ascii && outside:
		return &set{spans: complement(k.ascii())}
	case ascii:
		return &set{spans: k.ascii()}
	case outside:
		return &set{outside: []Class{k}}
	}
	return &set{classes: []Class{k}}
}

func (r *parser) fold(spans []span) []span {
	switch {
	case r.flags&IgnoreCase == 0:
		return spans
	case slices.ContainsFunc(spans, func(s span) bool { return s.hi > 0xFFFF }):
		// What it does there has changed between patch releases.
		r.fail("ignoring case is not modelled for characters past U+FFFF")
		return nil
	case r.flags&(ASCII|Bytes) != 0:
		return merged(foldedASCII(spans))
	}
	return merged(folded(r.tables, spans))
}
