// Package ucd holds the Unicode tables of each supported CPython, which differ
// from each other and from Go's.
//
// The files under tables/ are the output of generate.py. A line is one table,
// and is decoded when first used. A set lists the distances between the code
// points at which membership flips. A mapping lists, for each code point that it
// changes, the distance from the one before and the offsets of its image.
package ucd

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:generate go test -run TestTablesAreCurrent -update

// The minor versions of Python 3 that have tables.
const (
	Oldest = 11
	Newest = 14
)

// Property names a set of code points.
type Property string

// The properties, as the str methods of similar names see single characters.
const (
	Alpha         Property = "alpha"
	Decimal       Property = "decimal"
	Digit         Property = "digit"
	Numeric       Property = "numeric"
	Space         Property = "space"
	Lowercase     Property = "lowercase"
	Uppercase     Property = "uppercase"
	Cased         Property = "cased"
	CaseIgnorable Property = "ignorable"
	Printable     Property = "printable"
	NameStart     Property = "start"
	NameContinue  Property = "continue"
)

// Mapping names a map from code points to short strings.
type Mapping string

// The mappings.
const (
	Lower    Mapping = "lower"
	Upper    Mapping = "upper"
	Title    Mapping = "title"
	Casefold Mapping = "casefold"
	// Variants gives the other lowercase letters that re.IGNORECASE equates with one.
	Variants Mapping = "variants"
)

//go:embed tables/*.txt
var files embed.FS

// Tables is the Unicode database of one CPython. It is safe for concurrent use.
type Tables struct {
	read    sync.Once
	text    string
	decoded sync.Map // Property to []rune; Mapping to map[rune][]rune
}

var versions [Newest - Oldest + 1]Tables

// For returns the tables of Python 3.minor, which is from Oldest to Newest.
func For(minor int) *Tables {
	t := &versions[minor-Oldest]
	t.read.Do(func() {
		data, err := files.ReadFile(fileName(minor))
		if err != nil {
			panic(err)
		}
		t.text = "\n" + string(data)
	})
	return t
}

func fileName(minor int) string { return fmt.Sprintf("tables/3.%d.txt", minor) }

// Version returns the version of Unicode, such as "15.0.0".
func (t *Tables) Version() string { return t.line("unicode") }

func (t *Tables) line(name string) string {
	_, rest, _ := strings.Cut(t.text, "\n"+name+" ")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

func numbers(text, sep string) []rune {
	var out []rune
	for field := range strings.SplitSeq(text, sep) {
		n, err := strconv.ParseInt(field, 10, 32)
		if err != nil {
			panic(err)
		}
		out = append(out, rune(n))
	}
	return out
}

// run returns the first code point of the run of members of p that holds c.
func (t *Tables) run(p Property, c rune) (first rune, ok bool) {
	cached, ok := t.decoded.Load(p)
	if !ok {
		edges := numbers(t.line(string(p)), " ")
		for i := 1; i < len(edges); i++ {
			edges[i] += edges[i-1]
		}
		cached, _ = t.decoded.LoadOrStore(p, edges)
	}
	edges := cached.([]rune)
	if passed, _ := slices.BinarySearch(edges, c+1); passed%2 == 1 {
		return edges[passed-1], true
	}
	return 0, false
}

// Is reports whether c has the property p.
func (t *Tables) Is(p Property, c rune) bool {
	_, ok := t.run(p, c)
	return ok
}

// DecimalValue returns the value of the decimal digit c, or -1 if it is none.
// Unicode keeps each script's digits together, from zero to nine.
func (t *Tables) DecimalValue(c rune) int {
	if zero, ok := t.run(Decimal, c); ok {
		return int(c-zero) % 10
	}
	return -1
}

// Changes returns the image of each code point that m changes. The result is
// shared, so it must not be changed.
func (t *Tables) Changes(m Mapping) map[rune][]rune {
	cached, ok := t.decoded.Load(m)
	if !ok {
		images := map[rune][]rune{}
		var c rune
		for entry := range strings.SplitSeq(t.line(string(m)), " ") {
			fields := numbers(entry, ",")
			c += fields[0]
			for _, offset := range fields[1:] {
				images[c] = append(images[c], c+offset)
			}
		}
		cached, _ = t.decoded.LoadOrStore(m, images)
	}
	return cached.(map[rune][]rune)
}

// Append appends the image of c under m to text.
func (t *Tables) Append(text []rune, m Mapping, c rune) []rune {
	if image, ok := t.Changes(m)[c]; ok {
		return append(text, image...)
	}
	return append(text, c)
}
