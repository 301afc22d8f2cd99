package native

import (
	"fmt"
	"slices"
	"strings"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	"github.com/veripy/rules_veripy/tools/internal/ucd"
)

// characterOp looks a code point up in the Unicode tables.
func (c call) characterOp(op string) (ir.Value, error) {
	u, r := c.tables(), rune(c.small(0))
	first := func(options ...bool) ir.Value { return intValue(slices.Index(options, true) + 1) }
	switch p := ucd.Property(op); p {
	case ucd.Printable, ucd.NameStart, ucd.NameContinue:
		return u.Is(p, r), nil
	case "kind":
		alpha, numeric := u.Is(ucd.Alpha, r), u.Is(ucd.Numeric, r)
		return first(u.Is(ucd.Decimal, r), u.Is(ucd.Digit, r), numeric && !alpha, numeric, alpha), nil
	case "case":
		return first(u.Is(ucd.Lowercase, r), u.Is(ucd.Uppercase, r), u.Is(ucd.Cased, r)), nil
	case "value":
		return intValue(u.DecimalValue(r)), nil
	case "changes":
		return u.Changes([]ucd.Mapping{ucd.Lower, ucd.Upper, ucd.Casefold}[c.small(1)])[r] != nil, nil
	}
	return undefined(op)
}

func (c call) textOp(op string) (ir.Value, error) {
	u, text := c.tables(), c.text(0)
	switch op {
	case "repr":
		return ir.StrValue(quote(text, func(r rune) bool { return u.Is(ucd.Printable, r) })), nil
	case "bytes_repr":
		return ir.StrValue(quote(text, func(rune) bool { return false })), nil
	case "escape":
		var out []rune
		for _, r := range text {
			if r < 128 {
				out = append(out, r)
			} else {
				out = append(out, escape(r)...)
			}
		}
		return ir.StrValue(out), nil
	case "recase":
		methods := []string{"lower", "upper", "casefold", "swapcase", "title", "capitalize"}
		return ir.StrValue(recase(u, methods[c.small(1)], text)), nil
	}
	return undefined(op)
}

func recase(u *ucd.Tables, method string, text []rune) []rune {
	const capitalSigma, finalSigma = 0x3A3, 0x3C2
	var out []rune
	for i, r := range text {
		m := ucd.Mapping(method)
		switch method {
		case "swapcase":
			if m = ucd.Lower; u.Is(ucd.Lowercase, r) {
				m = ucd.Upper
			} else if !u.Is(ucd.Uppercase, r) {
				out = append(out, r)
				continue
			}
		case "title", "capitalize":
			if m = ucd.Lower; i == 0 || method == "title" && !u.Is(ucd.Cased, text[i-1]) {
				m = ucd.Title
			}
		}
		if m == ucd.Lower && r == capitalSigma && nextIsCased(u, text, i, -1) && !nextIsCased(u, text, i, 1) {
			out = append(out, finalSigma)
		} else {
			out = u.Append(out, m, r)
		}
	}
	return out
}

// nextIsCased looks from text[i] in the direction step, past case-ignorable characters.
func nextIsCased(u *ucd.Tables, text []rune, i, step int) bool {
	for i += step; 0 <= i && i < len(text); i += step {
		if !u.Is(ucd.CaseIgnorable, text[i]) {
			return u.Is(ucd.Cased, text[i])
		}
	}
	return false
}

// quote writes a string literal. Beyond ASCII, it escapes what is not printable.
func quote(text []rune, printable func(rune) bool) []rune {
	mark := '\''
	if slices.Contains(text, '\'') && !slices.Contains(text, '"') {
		mark = '"'
	}
	out := []rune{mark}
	for _, r := range text {
		switch control := strings.IndexRune("\t\n\r", r); {
		case r == mark || r == '\\':
			out = append(out, '\\', r)
		case control >= 0:
			out = append(out, '\\', rune("tnr"[control]))
		case ' ' <= r && r <= '~' || r > 127 && printable(r):
			out = append(out, r)
		default:
			out = append(out, escape(r)...)
		}
	}
	return append(out, mark)
}

func escape(r rune) []rune {
	format := `\U%08x`
	if r <= 0xFF {
		format = `\x%02x`
	} else if r <= 0xFFFF {
		format = `\u%04x`
	}
	return []rune(fmt.Sprintf(format, r))
}
