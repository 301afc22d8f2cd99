package syntax

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const byteOrderMark = "\xef\xbb\xbf"

// decode turns the bytes of a file into text as CPython does (PEP 263).
func decode(src []byte) string {
	src, marked := bytes.CutPrefix(src, []byte(byteOrderMark))
	text := normalise(string(src[:min(len(src), MaxFileSize+1)]))
	if name, line := codingLine(text); name != "" && !isSpelling(name, "utf-8") {
		if marked {
			fail(Pos{line, 1}, CodeEncoding, "the file starts with a UTF-8 byte order mark but declares the encoding %s", name)
		}
		text = transcode(text, name, line)
	}
	return checkUTF8(text)
}

// normalise makes every line end "\n", and refuses what no encoding allows.
func normalise(text string) string {
	if len(text) > MaxFileSize {
		fail(Pos{1, 1}, CodeLimit, "the file is larger than %d MiB", MaxFileSize>>20)
	}
	text = unixLineEnds(text)
	if i := strings.IndexByte(text, 0); i >= 0 {
		fail(posAt(text, i), CodeEncoding, "source code cannot contain null bytes; if the file is UTF-16, save it as UTF-8")
	}
	return text
}

func unixLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// decodeLeniently is decode, but for a file that it refuses gives a best effort.
func decodeLeniently(src []byte) (text string) {
	if catch(func() { text = decode(src) }) != nil {
		text = string([]rune(unixLineEnds(strings.TrimPrefix(string(src), byteOrderMark))))
	}
	return text
}

// DisplayLines returns what Module.Lines would hold, even for a file that does
// not parse. A byte that cannot be decoded becomes U+FFFD.
func DisplayLines(src []byte) []string { return splitLines(decodeLeniently(src)) }

func checkUTF8(text string) string {
	if !utf8.ValidString(text) {
		for i, r := range text {
			if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
				fail(posAt(text, i), CodeEncoding, "byte %#x is not valid UTF-8; save the file as UTF-8 or declare its encoding", text[i])
			}
		}
	}
	return text
}

func posAt(text string, off int) Pos {
	before := text[:off]
	return Pos{1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])}
}

// codingLine returns the encoding that one of the first two lines declares, and that line.
func codingLine(text string) (name string, number int) {
	for number = 1; number <= 2; number++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if line = strings.TrimLeft(line, " \t\f"); line != "" && line[0] != '#' {
			break
		}
		for found := true; found; {
			if _, line, found = strings.Cut(line, "coding"); line == "" || line[0] != ':' && line[0] != '=' {
				continue
			}
			rest, n := strings.TrimLeft(line[1:], " \t"), 0
			for n < len(rest) && (isNameByte(rest[n]) && rest[n] < utf8.RuneSelf || rest[n] == '-' || rest[n] == '.') {
				n++
			}
			if n > 0 {
				return strings.ToLower(strings.ReplaceAll(rest[:n], "_", "-")), number
			}
		}
	}
	return "", 0
}

// isSpelling reports whether name is encoding, perhaps with a suffix such as Emacs's "-unix".
func isSpelling(name, encoding string) bool {
	return name == encoding || strings.HasPrefix(name, encoding+"-")
}

// transcode decodes text from the named encoding. Only encodings whose tables
// are tested to equal CPython's are read.
func transcode(text, name string, line int) string {
	if name == "utf8" || name == "utf" || name == "u8" {
		return text
	}
	ascii := name == "ascii" || name == "us-ascii"
	table := singleByteEncoding(name)
	if table == nil && !ascii {
		fail(Pos{line, 1}, CodeEncoding, "the encoding %s is not supported; save the file as UTF-8", name)
	}
	var b strings.Builder
	for i := range len(text) {
		r := rune(text[i])
		switch {
		case r < utf8.RuneSelf:
		case ascii:
			r = utf8.RuneError
		case r >= 0xA0 || !strings.HasPrefix(table.String(), "ISO"): // the ISO tables omit the C1 controls
			r = table.DecodeByte(text[i])
		}
		if r == utf8.RuneError {
			fail(posAt(b.String(), b.Len()), CodeEncoding, "byte %#x is not valid in the encoding %s", text[i], name)
		}
		b.WriteRune(r)
	}
	return b.String()
}

func singleByteEncoding(name string) *charmap.Charmap {
	if isSpelling(name, "latin-1") || isSpelling(name, "iso-8859-1") || isSpelling(name, "iso-latin-1") {
		return charmap.ISO8859_1
	}
	switch strings.NewReplacer("iso-8859-", "iso8859-", "windows-", "cp").Replace(name) {
	case "latin1", "latin", "l1", "iso8859-1":
		return charmap.ISO8859_1
	case "latin2", "iso8859-2":
		return charmap.ISO8859_2
	case "latin9", "iso8859-15":
		return charmap.ISO8859_15
	case "iso8859-3":
		return charmap.ISO8859_3
	case "iso8859-4":
		return charmap.ISO8859_4
	case "iso8859-5":
		return charmap.ISO8859_5
	case "iso8859-6":
		return charmap.ISO8859_6
	case "iso8859-7":
		return charmap.ISO8859_7
	case "iso8859-8":
		return charmap.ISO8859_8
	case "iso8859-9":
		return charmap.ISO8859_9
	case "iso8859-10":
		return charmap.ISO8859_10
	case "iso8859-13":
		return charmap.ISO8859_13
	case "iso8859-14":
		return charmap.ISO8859_14
	case "iso8859-16":
		return charmap.ISO8859_16
	case "cp1250":
		return charmap.Windows1250
	case "cp1251":
		return charmap.Windows1251
	case "cp1252":
		return charmap.Windows1252
	case "cp1253":
		return charmap.Windows1253
	case "cp1254":
		return charmap.Windows1254
	case "cp1256":
		return charmap.Windows1256
	case "cp1257":
		return charmap.Windows1257
	case "cp1258":
		return charmap.Windows1258
	case "cp437":
		return charmap.CodePage437
	case "cp850":
		return charmap.CodePage850
	case "cp852":
		return charmap.CodePage852
	case "cp866":
		return charmap.CodePage866
	case "koi8-r":
		return charmap.KOI8R
	case "mac-roman", "macroman":
		return charmap.Macintosh
	}
	return nil
}

// Encode returns the bytes that an editor would save for text: UTF-8, unless a
// coding line says otherwise. A character that the encoding lacks is an *Error.
func Encode(text string) ([]byte, error) {
	lines := unixLineEnds(text)
	name, _ := codingLine(lines)
	table := singleByteEncoding(name)
	if table == nil {
		return []byte(text), nil // Parse refuses it, if the encoding is not UTF-8
	}
	data := make([]byte, 0, len(text))
	for i, r := range text {
		b, ok := table.EncodeRune(r)
		if !ok {
			before := unixLineEnds(text[:i])
			return nil, &Error{posAt(before, len(before)), CodeEncoding, fmt.Sprintf("the encoding %s has no %U", name, r)}
		}
		data = append(data, b)
	}
	return data, nil
}
