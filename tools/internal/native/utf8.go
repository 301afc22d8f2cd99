package native

import (
	"unicode/utf8"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

func (c call) utf8Op(op string) (ir.Value, error) {
	switch op {
	case "encode":
		var out []rune
		for _, b := range []byte(string(c.text(0))) {
			out = append(out, rune(b))
		}
		return ir.StrValue(out), nil
	case "valid":
		return utf8.Valid(c.bytes(0)), nil
	case "decode":
		return ir.StrValue(decode(c.bytes(0), c.args[1].(bool))), nil
	}
	return undefined(op)
}

func (c call) bytes(i int) []byte {
	var out []byte
	for _, r := range c.text(i) {
		out = append(out, byte(r))
	}
	return out
}

// decode replaces or drops each longest run of bytes that starts a character
// and fails to finish it, and each byte that starts none.
func decode(data []byte, replace bool) []rune {
	var out []rune
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			for size < len(data) && !utf8.FullRune(data[:size+1]) {
				size++
			}
			if replace {
				out = append(out, r)
			}
		} else {
			out = append(out, r)
		}
		data = data[size:]
	}
	return out
}
