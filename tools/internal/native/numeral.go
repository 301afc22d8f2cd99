package native

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

func (c call) intOp(op string) (ir.Value, error) {
	switch op {
	case "valid":
		_, ok := parseInt(c.numeral(0), c.small(1), c.py.DigitLimit)
		return ok, nil
	case "parse":
		n, _ := parseInt(c.numeral(0), c.small(1), 0)
		return n, nil
	case "format":
		return c.format()
	}
	return undefined(op)
}

// numeral returns a text argument as int and float read it: in lowercase ASCII,
// without the white space around it.
func (c call) numeral(i int) string {
	text := c.text(i)
	for j, r := range text {
		switch {
		case r < 128:
		case c.tables().Is(ucd.Space, r):
			text[j] = ' '
		case c.tables().Is(ucd.Decimal, r):
			text[j] = '0' + rune(c.tables().DecimalValue(r))
		default:
			text[j] = '?'
		}
	}
	return strings.ToLower(strings.Trim(string(text), " \t\n\v\f\r"))
}

func cutSign(s string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(s, "-"); negative {
		return rest, true
	}
	return strings.TrimPrefix(s, "+"), false
}

// dropUnderscores removes the underscores of s, each of which must stand
// between two digits.
func dropUnderscores(s, digits string) (string, bool) {
	digit := func(i int) bool { return 0 <= i && i < len(s) && strings.IndexByte(digits, s[i]) >= 0 }
	for i := range len(s) {
		if s[i] == '_' && (!digit(i-1) || !digit(i+1)) {
			return "", false
		}
	}
	return strings.ReplaceAll(s, "_", ""), true
}

const alphabet = "0123456789abcdefghijklmnopqrstuvwxyz"

func parseInt(s string, base, limit int) (*big.Int, bool) {
	s, negative := cutSign(s)
	for prefix, radix := range map[string]int{"0b": 2, "0o": 8, "0x": 16} {
		if strings.HasPrefix(s, prefix) && (base == 0 || base == radix) {
			s, base = strings.TrimPrefix(s[2:], "_"), radix
			break
		}
	}
	onlyZero := base == 0 && strings.HasPrefix(s, "0")
	if base == 0 {
		base = 10
	}
	n := new(big.Int)
	if base < 2 || base > len(alphabet) {
		return n, false
	}
	s, ok := dropUnderscores(s, alphabet)
	if !ok || s == "" || strings.Trim(s, alphabet[:base]) != "" || base&(base-1) != 0 && limit > 0 && len(s) > limit {
		return n, false
	}
	if n.SetString(s, base); negative {
		n.Neg(n)
	}
	return n, !onlyZero || n.Sign() == 0
}

func parseFloat(s string) (float64, bool) {
	unsigned, _ := cutSign(s)
	if unsigned == "nan" {
		return math.NaN(), true
	}
	s, ok := dropUnderscores(s, alphabet[:10])
	if !ok || strings.Contains(s, "x") {
		return 0, false
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}
