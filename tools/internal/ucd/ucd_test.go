package ucd

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

var update = flag.Bool("update", false, "rewrite tables/ from the interpreters on PATH")

//go:embed generate.py
var generator string

func TestTablesAreCurrent(t *testing.T) {
	for minor := Oldest; minor <= Newest; minor++ {
		python := fmt.Sprintf("python3.%d", minor)
		t.Run(python, func(t *testing.T) {
			t.Parallel()
			want, err := exec.CommandContext(t.Context(), python, "-I", "-c", generator).Output()
			if err != nil {
				t.Fatal(err)
			}
			if *update {
				if err := os.WriteFile(fileName(minor), want, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if For(minor).text != "\n"+string(want) {
				t.Errorf("%s is stale: run go generate", fileName(minor))
			}
		})
	}
}

func TestVersionsDiffer(t *testing.T) {
	const kawiOne, garayCapitalA = 0x11F51, 0x10D50 // new in Unicode 15 and 16
	for _, c := range []struct {
		minor, digit int
		version      string
		lower        rune
	}{
		{11, -1, "14.0.0", garayCapitalA},
		{12, 1, "15.0.0", garayCapitalA},
		{13, 1, "15.1.0", garayCapitalA},
		{14, 1, "16.0.0", 0x10D70},
	} {
		u := For(c.minor)
		got := fmt.Sprint(u.Version(), u.DecimalValue(kawiOne), u.Append(nil, Lower, garayCapitalA))
		if want := fmt.Sprint(c.version, c.digit, []rune{c.lower}); got != want {
			t.Errorf("3.%d: got %s, want %s", c.minor, got, want)
		}
	}
}
