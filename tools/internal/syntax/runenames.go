package syntax

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/rangetable"
	"golang.org/x/text/unicode/runenames"
)

//go:embed name_aliases.txt
var nameAliases string

var runesByName struct {
	once  sync.Once
	table map[string]rune
}

// runeNamed returns the character that `\N{name}` stands for.
func runeNamed(name string) (rune, bool) {
	if hex, ok := strings.CutPrefix(name, "CJK UNIFIED IDEOGRAPH-"); ok {
		n, err := strconv.ParseUint(hex, 16, 20)
		return rune(n), err == nil && len(hex) <= 5 && hex == strings.ToUpper(hex) &&
			strings.HasPrefix(runenames.Name(rune(n)), "<CJK Ideograph")
	}
	if !isASCII(name) {
		return 0, false
	}
	runesByName.once.Do(func() { runesByName.table = nameTable() })
	if !strings.HasPrefix(strings.ToUpper(name), hangulPrefix) { // these alone are case-sensitive
		name = strings.ToUpper(name)
	}
	r, ok := runesByName.table[name]
	return r, ok
}

const hangulPrefix = "HANGUL SYLLABLE "

func nameTable() map[string]rune {
	table := make(map[string]rune, 50_000)
	for _, category := range []*unicode.RangeTable{unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cf} {
		rangetable.Visit(category, func(r rune) {
			if name := runenames.Name(r); name != "" && name[0] != '<' {
				table[name] = r
			}
		})
	}
	for line := range strings.Lines(nameAliases) {
		hex, alias, _ := strings.Cut(strings.TrimSpace(line), ";")
		if n, err := strconv.ParseUint(hex, 16, 21); err == nil {
			table[alias] = rune(n)
		}
	}
	for n := 1; n <= 256; n++ {
		table["VS"+strconv.Itoa(n)] = table["VARIATION SELECTOR-"+strconv.Itoa(n)]
	}
	syllable := rune(0xAC00)
	for lead := range strings.SplitSeq("G,GG,N,D,DD,R,M,B,BB,S,SS,,J,JJ,C,K,T,P,H", ",") {
		for vowel := range strings.SplitSeq("A,AE,YA,YAE,EO,E,YEO,YE,O,WA,WAE,OE,YO,U,WEO,WE,WI,YU,EU,YI,I", ",") {
			for tail := range strings.SplitSeq(",G,GG,GS,N,NJ,NH,D,L,LG,LM,LB,LS,LT,LP,LH,M,B,BS,S,SS,NG,J,C,K,T,P,H", ",") {
				table[hangulPrefix+lead+vowel+tail] = syllable
				syllable++
			}
		}
	}
	return table
}
