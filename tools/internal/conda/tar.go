package conda

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// This file reads the tar dialects that conda's tools write: ustar, with PAX
// or GNU long names. It stands in for archive/tar, which imports os/user and so
// would make a plain `go build` link the program against the C library.

const (
	blockSize   = 512
	maxLongName = 1 << 20
)

// A member is one entry of a tar stream.
type member struct {
	name, link        string
	kind              byte
	mode, size, mtime int64
}

// readTar calls visit on each member of r, with its contents.
func readTar(r io.Reader, visit func(m member, contents io.Reader) error) error {
	extended := map[string]string{}
	for {
		var block [blockSize]byte
		if _, err := io.ReadFull(r, block[:]); err != nil || block == [blockSize]byte{} {
			return err
		}
		m, err := parseHeader(block[:])
		if err != nil {
			return err
		}
		contents := &io.LimitedReader{R: r, N: m.size}
		if strings.IndexByte("xgLK", m.kind) >= 0 {
			err = readExtension(m, contents, extended)
		} else {
			if name, ok := extended["path"]; ok {
				m.name = name
			}
			if link, ok := extended["linkpath"]; ok {
				m.link = link
			}
			if seconds, err := strconv.ParseFloat(extended["mtime"], 64); err == nil {
				m.mtime = int64(seconds)
			}
			clear(extended)
			err = visit(m, contents)
		}
		if err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, r, contents.N+-m.size&(blockSize-1)); err != nil {
			return err
		}
	}
}

func cString(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}

func parseHeader(block []byte) (m member, err error) {
	octal := func(from, to int) int64 {
		n, bad := strconv.ParseUint("0"+strings.TrimSpace(cString(block[from:to])), 8, 62)
		if bad != nil {
			err = fmt.Errorf("a tar header is damaged: %w", bad)
		}
		return int64(n)
	}
	m = member{
		name: cString(block[:100]), mode: octal(100, 108), size: octal(124, 136), mtime: octal(136, 148),
		kind: max(block[156], '0'), link: cString(block[157:257]),
	}
	if prefix := cString(block[345:500]); prefix != "" && string(block[257:263]) == "ustar\x00" {
		m.name = prefix + "/" + m.name
	}
	return m, err
}

// readExtension records what a PAX or GNU header says of the next member.
func readExtension(m member, contents io.Reader, extended map[string]string) error {
	if m.size > maxLongName {
		return errors.New("an extended tar header is too long")
	}
	data, err := io.ReadAll(contents)
	switch m.kind {
	case 'L':
		extended["path"] = cString(data)
	case 'K':
		extended["linkpath"] = cString(data)
	case 'x':
		// Each record is "LENGTH KEY=VALUE\n", and LENGTH counts all of it.
		for text := string(data); text != ""; {
			digits, _, _ := strings.Cut(text, " ")
			n, bad := strconv.Atoi(digits)
			if bad != nil || n < len(digits)+2 || n > len(text) {
				return errors.New("an extended tar header is damaged")
			}
			key, value, _ := strings.Cut(text[len(digits)+1:n-1], "=")
			extended[key], text = value, text[n:]
		}
	}
	return err
}
