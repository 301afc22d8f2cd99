package native

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// Spec is a format specification. A zero rune is an option that was left out.
type Spec struct {
	Fill      rune // -1 if left out
	Align     rune // one of <>^=
	Sign      rune // one of + - and space
	NoNegZero bool // z
	Alternate bool // #
	Zero      bool // 0
	Width     int  // -1 if left out
	Grouping  rune // , or _
	Precision int  // -1 if left out
	Type      rune
}

// MaxWidth bounds the widths and precisions that are computed.
const MaxWidth = 1 << 16

// ParseSpec reads a format specification, without regard to the value's type.
func ParseSpec(text []rune) (Spec, error) {
	take := func(options string) rune {
		if len(text) == 0 || !strings.ContainsRune(options, text[0]) {
			return 0
		}
		r := text[0]
		text = text[1:]
		return r
	}
	number := func() int {
		n := -1
		for d := take(alphabet[:10]); d != 0; d = take(alphabet[:10]) {
			n = min(max(n, 0)*10+int(d-'0'), MaxWidth+1)
		}
		return n
	}
	s := Spec{Fill: -1, Precision: -1}
	if len(text) > 1 && strings.ContainsRune("<>^=", text[1]) {
		s.Fill, text = text[0], text[1:]
	}
	s.Align, s.Sign = take("<>^="), take("+- ")
	s.NoNegZero, s.Alternate, s.Zero = take("z") != 0, take("#") != 0, take("0") != 0
	s.Width, s.Grouping = number(), take(",_")
	if take(".") != 0 {
		if s.Precision = number(); s.Precision < 0 {
			return s, errors.New("no precision follows the point")
		}
	}
	switch s.Type = take("bcdeEfFgGosxX%"); {
	case len(text) > 0:
		return s, fmt.Errorf("%q is not modelled here", string(text))
	case max(s.Width, s.Precision) > MaxWidth:
		return s, fmt.Errorf("a width or precision is over %d", MaxWidth)
	}
	return s, nil
}

// Padding returns the fill and alignment in force, for a number or for text.
func (s Spec) Padding(number bool) (fill, align rune) {
	fill, align = s.Fill, s.Align
	if fill < 0 {
		if fill = ' '; s.Zero {
			fill = '0'
		}
	}
	switch {
	case align != 0:
		return fill, align
	case !number:
		return fill, '<'
	case s.Zero:
		return fill, '='
	}
	return fill, '>'
}

// Radix returns the base in which an integer is shown, and what precedes its digits.
func (s Spec) Radix() (base int, prefix string) {
	base, ok := map[rune]int{'b': 2, 'o': 8, 'x': 16, 'X': 16}[s.Type]
	if !ok {
		return 10, ""
	}
	if s.Alternate {
		prefix = "0" + string(s.Type)
	}
	return base, prefix
}

// Plus returns what stands for the sign of a number that is not negative.
func (s Spec) Plus() string {
	if s.Sign == '+' || s.Sign == ' ' {
		return string(s.Sign)
	}
	return ""
}

// format takes a number and a specification that suits it.
func (c call) format() (ir.Value, error) {
	s, err := ParseSpec(c.text(1))
	if err != nil {
		return nil, ErrUnknown
	}
	var negative bool
	var prefix, body string
	base := 10
	switch v := c.args[0].(type) {
	case *big.Int:
		base, prefix = s.Radix()
		body, negative = strings.CutPrefix(v.Text(base), "-")
	case float64:
		body = s.magnitude(math.Abs(v))
		mantissa, _, _ := strings.Cut(body, "e")
		negative = math.Signbit(v) && !math.IsNaN(v) && (!s.NoNegZero || strings.Trim(mantissa, "0.%") != "")
	}
	sign := s.Plus()
	if negative {
		sign = "-"
	}
	rest := strings.TrimLeft(body, alphabet[:base])
	whole := body[:len(body)-len(rest)]
	fill, align := s.Padding(true)
	if s.Grouping != 0 && whole != "" {
		least := 0
		if fill == '0' && align == '=' {
			least = s.Width - len(sign+prefix+rest)
		}
		body = group(whole, base, least, byte(s.Grouping)) + rest
	}
	if 'A' <= s.Type && s.Type <= 'Z' {
		body = strings.ToUpper(body)
	}
	return ir.StrValue(pad([]rune(sign+prefix), []rune(body), s.Width, fill, align)), nil
}

// group separates digits into groups, adding zeros until it is least long.
func group(digits string, base, least int, separator byte) string {
	size := 4
	if base == 10 {
		size = 3
	}
	var out []byte
	for i := 0; i < len(digits) || len(out) < least; i++ {
		if i > 0 && i%size == 0 {
			out = append(out, separator)
		}
		if out = append(out, '0'); i < len(digits) {
			out[len(out)-1] = digits[len(digits)-1-i]
		}
	}
	slices.Reverse(out)
	return string(out)
}

func pad(head, body []rune, width int, fill, align rune) []rune {
	room := slices.Repeat([]rune{fill}, max(width-len(head)-len(body), 0))
	switch align {
	case '<':
		return slices.Concat(head, body, room)
	case '^':
		return slices.Concat(room[:len(room)/2], head, body, room[len(room)/2:])
	case '=':
		return slices.Concat(head, room, body)
	}
	return slices.Concat(room, head, body)
}

// magnitude spells a float that is not negative, in lowercase.
func (s Spec) magnitude(x float64) string {
	if s.Type == '%' {
		s.Type = 'f'
		return s.magnitude(x*100) + "%"
	}
	switch {
	case math.IsNaN(x):
		return "nan"
	case !finite(x):
		return "inf"
	case s.Type != 0 && s.Precision < 0:
		s.Precision = 6
	}
	var text string
	switch s.Type {
	case 'f', 'F':
		text = strconv.FormatFloat(x, 'f', s.Precision, 64)
	case 'e', 'E':
		text = strconv.FormatFloat(x, 'e', s.Precision, 64)
	default:
		text = s.general(x)
	}
	mantissa, _, scientific := strings.Cut(text, "e")
	exponent := text[len(mantissa):]
	if strings.Contains(mantissa, ".") && !s.Alternate && !strings.ContainsRune("eEfF", s.Type) {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	switch {
	case strings.Contains(mantissa, "."):
	case s.Type == 0 && !scientific:
		mantissa += ".0"
	case s.Alternate:
		mantissa += "."
	}
	return mantissa + exponent
}

// general shows Precision significant digits, or else the fewest that identify
// x, with an exponent only if x is very large or small.
func (s Spec) general(x float64) string {
	decimals, positional := -1, 16
	if s.Precision >= 0 {
		positional = max(s.Precision, 1)
		if decimals = positional - 1; s.Type == 0 {
			positional--
		}
	}
	text := strconv.FormatFloat(x, 'e', decimals, 64)
	exponent, _ := strconv.Atoi(text[strings.IndexByte(text, 'e')+1:])
	if exponent < -4 || exponent >= positional {
		return text
	}
	if decimals >= 0 {
		decimals -= exponent
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
