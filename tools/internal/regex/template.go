package regex

import (
	"slices"
	"strconv"
)

// Piece is part of a replacement: Text, or else a group's.
type Piece struct {
	Text  []rune
	Group int // -1 for Text
}

// Template parses the replacement string of a sub.
func (p *Pattern) Template(text []rune) ([]Piece, error) {
	s := scanner{text: text}
	var pieces []Piece
	literal := func(c ...rune) {
		if len(pieces) == 0 || pieces[len(pieces)-1].Group >= 0 {
			pieces = append(pieces, Piece{Group: -1})
		}
		last := &pieces[len(pieces)-1]
		last.Text = append(last.Text, c...)
	}
	reference := func(name string) {
		n, err := strconv.Atoi(name)
		if err != nil {
			n = slices.IndexFunc(p.Groups, func(g Group) bool { return g.Name == name })
		}
		if n < 0 || n >= len(p.Groups) {
			s.fail("there is no group %s", name)
		}
		pieces = append(pieces, Piece{Group: n})
	}
	for s.more() {
		switch {
		case !s.accept(`\`):
			literal(s.next())
		case s.accept("g<"):
			reference(s.name())
		case s.sees(digits) && !s.seesOctal():
			reference(s.run(digits, 2))
		case s.sees(letters + digits + `\`):
			literal(s.character())
		default:
			literal('\\', s.next())
		}
	}
	return pieces, s.err
}
