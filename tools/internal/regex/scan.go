package regex

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// scanner reads a pattern or a replacement template. After the first failure it
// is at the end of its text.
type scanner struct {
	text []rune
	at   int
	err  error
}

func (s *scanner) more() bool { return s.at < len(s.text) }

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("%s, at position %d", fmt.Sprintf(format, args...), s.at)
	}
	s.text, s.at = nil, 0
}

func (s *scanner) next() rune {
	if !s.more() {
		s.fail("unexpected end")
		return 0
	}
	s.at++
	return s.text[s.at-1]
}

func (s *scanner) sees(options string) bool {
	return s.more() && strings.ContainsRune(options, s.text[s.at])
}

// accept skips prefix, which is ASCII, if it comes next.
func (s *scanner) accept(prefix string) bool {
	if string(s.text[s.at:min(s.at+len(prefix), len(s.text))]) != prefix {
		return false
	}
	s.at += len(prefix)
	return true
}

// run reads up to limit characters that are among options.
func (s *scanner) run(options string, limit int) string {
	start := s.at
	for s.at-start < limit && s.sees(options) {
		s.at++
	}
	return string(s.text[start:s.at])
}

// skipPast skips a comment, in which a backslash still escapes.
func (s *scanner) skipPast(end rune) (found bool) {
	for s.more() {
		switch s.next() {
		case end:
			return true
		case '\\':
			s.next()
		}
	}
	return false
}

// name reads a group's name or number, and the > after it.
func (s *scanner) name() string {
	name := s.run(letters+digits+"_", unbounded)
	if name == "" || !s.accept(">") {
		s.fail("a group's name must be an ASCII identifier")
	}
	return name
}

// seesOctal reports whether what follows a backslash is a character in octal,
// where it could also be the number of a group.
func (s *scanner) seesOctal() bool {
	probe := *s
	return s.sees("0") || len(probe.run(digits[:8], 3)) == 3
}

// character reads what follows a backslash, as one character.
func (s *scanner) character() rune {
	if s.sees(digits[:8]) {
		n, err := strconv.ParseUint(s.run(digits[:8], 3), 8, 8)
		if err != nil {
			s.fail("an octal escape is over 0o377")
		}
		return rune(n)
	}
	c := s.next()
	if i := strings.IndexRune("abfnrtv", c); i >= 0 {
		return rune("\a\b\f\n\r\t\v"[i])
	}
	if strings.ContainsRune(letters+digits, c) {
		s.fail(`the escape \%c is wrong or not modelled`, c)
	}
	return c
}
