package native

import (
	"unicode/utf8"

	"github.com/veripy/rules_veripy/tools/internal/ir"
)

// repairUTF8 decodes, and replaces or drops each longest run of bytes that starts a character
// and fails to finish it, and each byte that starts none.
func (c call) repairUTF8() ir.Value {
	var data []byte
	for _, r := range c.text(0) {
		data = append(data, byte(r))
	}
	var out []rune
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			for size < len(data) && !utf8.FullRune(data[:size+1]) {
				size++
			}
			if c.args[1].(bool) {
				out = append(out, r)
			}
		} else {
			out = append(out, r)
		}
		data = data[size:]
	}
	return ir.StrValue(out)
}
